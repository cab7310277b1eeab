"""A stratified bootstrap whose resamples all classifiers share, so that differences are paired.

A resample says how often each row is drawn. Its ROC curve is then those counts times a table of
which rows pass each threshold: one matrix product for all the resamples.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from falldown.arrays import Booleans, Floats, Integers
from falldown.evaluation.roc import Curve
from falldown.evaluation.tango import critical_z

RESAMPLES = 1000
# Past this many rows, a class is dealt at random into bundles that are drawn whole. That leaves
# the variance as it is, and makes the cost of resampling independent of the rows.
MOST_BUNDLES = 1000
POINTS = 100  # of a long curve, for each of: its whole length, and around its break-even point


@dataclass(frozen=True, eq=False)
class Bootstrap:
    bundles: Integers  # each row's
    drawn: np.ndarray  # (resamples, bundles): how often each comes
    rarest: int  # the rows of the rarest class

    @classmethod
    def of(cls, classes: Integers, scores: Sequence[Floats], seed: int = 0) -> "Bootstrap":
        """`scores` only put the rows in an order of their own, so that theirs does not matter."""
        rng, sizes = np.random.default_rng(seed), np.bincount(classes)
        order = sum(column * np.pi**-i for i, column in enumerate(scores)).argsort()  # type: ignore[union-attr]
        in_order, most = classes[order], max(50, 2 * MOST_BUNDLES // np.count_nonzero(sizes))
        bundles, drawn, first = np.empty(classes.size, int), [], 0
        for code in np.flatnonzero(sizes):
            count = min(int(sizes[code]), int(most), MOST_BUNDLES)
            bundles[order[in_order == code]] = first + rng.permutation(sizes[code]) % count
            picks = (
                rng.integers(0, count, (RESAMPLES, count)) + count * np.arange(RESAMPLES)[:, None]
            )
            drawn.append(np.bincount(picks.ravel(), minlength=picks.size).reshape(RESAMPLES, count))
            first += count
        return cls(bundles, np.hstack(drawn).astype(np.float32), int(sizes[sizes > 0].min()))

    def counts(self, chosen: Booleans, steps: Integers, size: int) -> Floats:
        """In each resample, how many of the chosen rows are at each step."""
        cells = np.bincount(
            self.bundles[chosen] * size + steps[chosen], minlength=self.drawn.shape[1] * size
        )
        table = cells.reshape(-1, size).astype(np.float32)
        used = table.any(axis=1)
        return (self.drawn[:, used] @ table[used]).astype(float)

    def of_confusion(self, is_positive: Booleans, predicted: Booleans) -> dict[str, Floats]:
        (fn, tp), (tn, fp) = (
            self.counts(side, predicted.astype(int), 2).T for side in (is_positive, ~is_positive)
        )
        sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
        a, b, c, d = tp + 0.5, fn + 0.5, fp + 0.5, tn + 0.5  # so that no ratio is infinite
        return {
            "sensitivity": sensitivity,
            "specificity": specificity,
            "fp_rate": 1 - specificity,
            "youden": sensitivity + specificity - 1,
            "precision": tp / np.where(tp + fp > 0, tp + fp, np.nan),
            "f_score": 2 * tp / (2 * tp + fn + fp),
            "lr_positive": a / (a + b) * (c + d) / c,
            "lr_negative": b / (a + b) * (c + d) / d,
            "discriminant_power": np.sqrt(3) / np.pi * np.log(a * d / (b * c)),
        }

    def of_curve(
        self, is_positive: Booleans, scores: Floats, curve: Curve, confidence: float
    ) -> dict[str, Floats]:
        thresholds = curve.thresholds[_telling_points(curve)]  # falling, from the origin's infinity
        steps = thresholds.size - thresholds[::-1].searchsorted(scores, "right")
        tp, fp = (
            self.counts(side, steps, thresholds.size).cumsum(axis=1)
            for side in (is_positive, ~is_positive)
        )
        positives, negatives, predicted = tp[:, -1:], fp[:, -1:], tp + fp
        trapezoids = np.diff(fp) * (tp[:, 1:] + tp[:, :-1]) / (2 * positives * negatives)
        difference = positives - predicted  # false negatives less false positives
        confident = difference**2 <= critical_z(confidence) ** 2 * (positives - tp + fp)
        points = np.where(confident.any(axis=1), confident.sum(axis=1), np.nan)
        passed = np.clip(difference[:, :-1] / np.maximum(np.diff(predicted), 1), 0, 1)
        return {
            "auc": trapezoids.sum(axis=1),
            "average_precision": (
                np.diff(tp) / positives * (tp / np.maximum(predicted, 1))[:, 1:]
            ).sum(axis=1),
            "break_even_recall": (np.diff(tp) / positives * passed).sum(axis=1),
            "cauc": (trapezoids * (confident[:, 1:] & confident[:, :-1])).sum(axis=1),
            "aved": (difference / (positives + negatives) * confident).sum(axis=1) / points,
            "confident_tpr": (tp / positives * confident).sum(axis=1) / points,
        }

    def error(self, values: Floats) -> float:
        """The standard error. Resamples of n rows vary too little, by the factor (n - 1) / n."""
        values = values[~np.isnan(values)]
        if values.size < 2 or self.rarest < 2:
            return np.nan
        return float(values.std() * np.sqrt(self.rarest / (self.rarest - 1)))

    def margin(self, values: Floats, confidence: float) -> float:
        """Student's t times the standard error, with the rarest class's degrees of freedom."""
        from scipy.special import stdtrit

        return float(stdtrit(max(self.rarest - 1, 1), (1 + confidence) / 2)) * self.error(values)


def _telling_points(curve: Curve) -> Integers:
    """Just before and after the positives, and closely around the break-even point."""
    rises = curve.tp.searchsorted(np.linspace(1, curve.positives, POINTS).round())
    reach = 6 * np.sqrt(curve.positives) + 4
    near = (curve.tp + curve.fp).searchsorted(curve.positives + np.linspace(-reach, reach, POINTS))
    return np.unique(
        np.concatenate([[0, curve.tp.size], rises - 1, rises, near]).clip(0, curve.tp.size - 1)
    )
