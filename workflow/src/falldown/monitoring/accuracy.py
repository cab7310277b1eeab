"""What a labelled reference says about the accuracy of a batch that has no labels."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.profile import Profile

ASSUMPTIONS = {
    "accuracy": "The estimated accuracy assumes that each score is as often right as it was.",
    "max_loss": "The most lost (Koksma's bound) assumes the same.",
    "min_error": "The least error assumes that the share of positives has not changed.",
}


@dataclass(frozen=True, eq=False)
class Calibration:
    """How often the classifier was right, in steps of the score."""

    edges: Floats  # step i + 1 begins at edges[i]
    rows: Integers
    right: Integers
    cutoff: float | None = None  # None when the score is the top one of several classes

    @classmethod
    def fit(cls, profile: Profile, hits: Profile, cutoff: float | None) -> "Calibration":
        """Find the steps by isotonic regression, on each side of the cut-off.

        `hits` holds the scores of the positive rows or, with no cut-off, of the rows judged right.
        """
        from scipy.optimize import isotonic_regression  # slow to import, and only needed here

        values = profile.values
        hit_counts = np.zeros_like(profile.counts)
        hit_counts[values.searchsorted(hits.values)] = hits.counts
        starts = isotonic_regression(hit_counts / profile.counts, weights=profile.counts).blocks
        first_positive = 0 if cutoff is None else int(values.searchsorted(cutoff))
        starts = np.union1d(starts, [first_positive])[:-1]
        rows = np.add.reduceat(profile.counts, starts)
        step_hits = np.add.reduceat(hit_counts, starts)
        edges = values[starts[1:] - 1] / 2 + values[starts[1:]] / 2
        edges = np.where(edges > values[starts[1:] - 1], edges, values[starts[1:]])
        right = np.where(starts >= first_positive, step_hits, rows - step_hits)
        if cutoff is not None:
            edges[starts[1:] == first_positive] = cutoff
        return cls(edges, rows, right, cutoff)

    @cached_property
    def accuracy(self) -> float:
        return float(self.right.sum() / self.rows.sum())

    @cached_property
    def variation(self) -> float:
        """The total rise and fall of the chance of being right, along the score."""
        return float(np.abs(np.diff(self.right / self.rows)).sum())


@dataclass(frozen=True)
class AccuracyEstimate:
    """An estimate and two bounds, each with room for sampling error. See ASSUMPTIONS."""

    accuracy: float
    accuracy_low: float
    accuracy_high: float
    max_loss: float
    min_error: float | None  # None for several classes


def estimate_accuracy(
    calibration: Calibration, reference: Profile, batch: Profile, *, ks_d: float, alpha: float
) -> AccuracyEstimate:
    """Weigh each step's accuracy by the batch's share of rows in it."""
    rows, right = calibration.rows, calibration.right
    shares = np.diff(batch.count_below(calibration.edges), prepend=0, append=batch.size)
    shares = shares / batch.size
    accuracy = float(shares @ (right / rows))

    # Both the reference's labels and the batch's unseen ones are samples. The added half counts
    # keep a step that had no error from claiming certainty.
    z = -NormalDist().inv_cdf(alpha / 2)
    smoothed = (right + 0.5) / (rows + 1)
    variance = (smoothed * (1 - smoothed)) @ (shares**2 / rows + shares / batch.size)
    bias = abs(_without_steps(calibration, reference, batch) - accuracy)
    margin = z * math.sqrt(variance) + 0.5 / batch.size + bias

    return AccuracyEstimate(
        accuracy=accuracy,
        accuracy_low=max(0.0, accuracy - margin),
        accuracy_high=min(1.0, accuracy + margin),
        max_loss=min(calibration.accuracy, ks_d * calibration.variation + margin),
        min_error=_least_error(calibration, reference, batch, z),
    )


def _without_steps(calibration: Calibration, reference: Profile, batch: Profile) -> float:
    """The estimate with lines between the steps' middles. It differs if a batch crowds one end."""
    ends = calibration.rows.cumsum()
    above = np.nextafter(batch.values, np.inf)
    ranks = (reference.count_below(batch.values) + reference.count_below(above)) / 2
    cutoff = -np.inf if calibration.cutoff is None else calibration.cutoff
    right = calibration.right / calibration.rows
    hit = np.where(ends > reference.count_below(cutoff), right, 1 - right)
    hit = np.interp(ranks, ends - calibration.rows / 2, hit)
    return float(np.average(np.where(batch.values >= cutoff, hit, 1 - hit), weights=batch.counts))


def class_shares(
    calibration: Calibration, reference: Profile, batch: Profile
) -> tuple[float, float, float]:
    """The share that is positive in the reference, predicted so there, and predicted so now."""
    cutoff, rows, right = calibration.cutoff, calibration.rows, calibration.right
    assert cutoff is not None
    below = reference.count_below(cutoff)
    positives = np.where(rows.cumsum() <= below, rows - right, right).sum()
    now = 1 - batch.count_below(cutoff) / batch.size
    return float(positives / reference.size), float(1 - below / reference.size), float(now)


def _least_error(
    calibration: Calibration, reference: Profile, batch: Profile, z: float
) -> float | None:
    """Predicting a share q positive when a share p is positive is wrong for at least |p - q|."""
    if calibration.cutoff is None:
        return None
    prior, _, predicted = class_shares(calibration, reference, batch)
    margin = z * math.sqrt(prior * (1 - prior) * (1 / reference.size + 1 / batch.size))
    return max(0.0, abs(predicted - prior) - margin)
