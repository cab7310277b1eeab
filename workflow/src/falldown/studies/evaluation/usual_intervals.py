"""The textbook intervals that ours are compared with."""

import math

import numpy as np

from falldown.arrays import Floats
from falldown.evaluation.confusion import Confusion
from falldown.evaluation.tango import Interval, critical_z


def wald(value: float, variance: float, confidence: float) -> Interval:
    """The estimate, plus or minus z standard errors."""
    margin = critical_z(confidence) * math.sqrt(variance)
    return Interval(value - margin, value + margin)


def wald_intervals(matrix: Confusion, confidence: float) -> dict[str, Interval]:
    """By the delta method, on the logarithms of ratios. A count of 0 may leave one undefined."""
    tp, fn, fp, tn = np.array([matrix.tp, matrix.fn, matrix.fp, matrix.tn], float)

    def of_share(hits: float, misses: float) -> float:
        return hits * misses / (hits + misses) ** 3

    with np.errstate(all="ignore"):
        variances = {
            "accuracy": of_share(tp + tn, fn + fp),
            "sensitivity": of_share(tp, fn),
            "specificity": of_share(tn, fp),
            "precision": of_share(tp, fp),
            "f_score": of_share(tp, fn + fp) * (2 - matrix.f_score) ** 4 / 4,
            "youden": of_share(tp, fn) + of_share(tn, fp),
            "discriminant_power": 3 / math.pi**2 * (1 / tp + 1 / fn + 1 / fp + 1 / tn),
        }
        found = {n: wald(getattr(matrix, n), v, confidence) for n, v in variances.items()}
        for name, a, b in (("lr_positive", tp, fp), ("lr_negative", fn, tn)):
            variance = 1 / a - 1 / (tp + fn) + 1 / b - 1 / (fp + tn)
            ends = wald(np.log(getattr(matrix, name)), variance, confidence)
            found[name] = Interval(np.exp(ends.low), np.exp(ends.high))
    return found


def percentile(draws: Floats, confidence: float) -> Interval:
    """The middle of the resampled values."""
    ordered = np.sort(draws[~np.isnan(draws)])
    if not ordered.size:
        return Interval(math.nan, math.nan)
    tail = int(ordered.size * (1 - confidence) / 2)
    return Interval(ordered[tail], ordered[-1 - tail])
