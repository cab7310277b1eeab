"""The ROC curve, its confident points, and the measures CAUC and AveD."""

import math
from bisect import bisect
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import (
    Booleans,
    Floats,
    Integers,
    as_complete_column,
    on_two_cores,
    require_same_length,
    run_starts,
)
from falldown.evaluation.tango import critical_z, holds_zero
from falldown.labels import Labels


@dataclass(frozen=True, eq=False)
class Curve:
    """The origin, then one point for each distinct score, from the highest down."""

    thresholds: Floats  # a row is predicted positive when its score is at least this
    tp: Integers
    fp: Integers

    @classmethod
    def of(cls, is_positive: Booleans, scores: Floats) -> "Curve":
        """Count by sorting values, which is several times faster than sorting rows."""
        ordered = np.append(scores, np.inf)  # the origin's threshold
        on_two_cores(np.ndarray.sort, *np.array_split(ordered, 2))
        ordered.sort(kind="stable")  # merges the two sorted halves
        starts = run_starts(ordered)
        distinct = ordered if starts.size > ordered.size else ordered[starts[:-1]]
        positives = np.sort(scores.compress(is_positive))
        at_each = np.bincount(distinct.searchsorted(positives), minlength=distinct.size)
        # Both running totals reuse their arrays' memory.
        tp = np.cumsum(at_each[::-1], out=at_each[::-1])
        fp = np.subtract(scores.size, starts[-2::-1], out=starts[-2::-1])
        fp -= tp
        return cls(distinct[::-1], tp, fp)

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

    @cached_property
    def tpr(self) -> Floats:
        return self.tp / (self.positives or math.nan)

    @cached_property
    def fpr(self) -> Floats:
        return self.fp / (self.negatives or math.nan)

    def area(self, left: Integers | slice, right: Integers | slice) -> float:
        """The sum of the trapezoids from each left point to its right one."""
        widths = self.fp[right] - self.fp[left]
        doubled = widths @ self.tp[right] + widths @ self.tp[left]
        return float(doubled) / (2 * self.positives * self.negatives or math.nan)


@dataclass(frozen=True, eq=False)
class ConfidentRoc:
    """What is undefined is NaN: AveD with no confident point, everything with one class only."""

    auc: float
    cauc: float  # the area under segments whose two ends are confident
    aved: float  # the mean of (b - c) / n over the confident points
    absolute_aved: float  # the mean of |b - c| / n
    confident_tpr: float  # their mean true-positive rate
    confident_points: int
    curve: Curve
    confident: Integers  # the confident points, as indices into the curve
    positive: str

    @property
    def is_confident(self) -> Booleans:
        """For each point of the curve."""
        flags = np.zeros(self.curve.tp.size, bool)
        flags[self.confident] = True
        return flags

    @property
    def confident_thresholds(self) -> Floats:
        return self.curve.thresholds[self.confident]


def labelled_scores(
    labels: ArrayLike | Labels, scores: ArrayLike, positive: object
) -> tuple[Booleans, Floats, str]:
    """Check both, and give which rows are positive, their scores, and the positive class."""
    column, classes = as_complete_column(scores), Labels.of(labels)
    require_same_length("labels", classes.codes.size, column.size)
    name = classes.positive_class(positive)
    return classes.rows_of(name), column, name


def confident_roc(
    labels: ArrayLike | Labels,
    scores: ArrayLike,
    *,
    positive: object = None,
    confidence: float = defaults.CONFIDENCE,
) -> ConfidentRoc:
    """Find the points at which false negatives (b) and false positives (c) are in balance.

    A point is confident when Tango's interval for (b - c) / n holds 0.

    >>> result = confident_roc([0, 1, 0, 1], [0.2, 0.5, 0.5, 0.9])
    >>> result.auc, result.confident_points, result.aved
    (0.875, 4, 0.0)
    """
    is_positive, column, name = labelled_scores(labels, scores, positive)
    return confident_part(Curve.of(is_positive, column), name, confidence)


def confident_part(curve: Curve, positive: str, confidence: float) -> ConfidentRoc:
    n = curve.positives + curve.negatives
    # b - c is the positives minus the predicted positives, so only a narrow window can qualify.
    reach = math.ceil(critical_z(confidence) * math.sqrt(n)) + 1
    ends = curve.positives - reach, curve.positives + reach
    points = range(curve.tp.size)
    first, last = (bisect(points, end, key=lambda i: curve.tp[i] + curve.fp[i]) for end in ends)
    window = np.arange(first, last)
    b, c = (curve.positives - curve.tp[window]).astype(float), curve.fp[window].astype(float)
    holds = holds_zero(b, c, confidence) & (min(curve.positives, curve.negatives) > 0)
    confident, difference = window[holds], (b - c)[holds] / n
    left = confident[:-1][np.diff(confident) == 1]

    def mean(values: Floats) -> float:
        return float(values.mean()) if values.size else math.nan

    return ConfidentRoc(
        auc=curve.area(slice(None, -1), slice(1, None)),
        cauc=curve.area(left, left + 1),
        aved=mean(difference),
        absolute_aved=mean(np.abs(difference)),
        confident_tpr=mean(curve.tp[confident] / max(curve.positives, 1)),
        confident_points=confident.size,
        curve=curve,
        confident=confident,
        positive=positive,
    )
