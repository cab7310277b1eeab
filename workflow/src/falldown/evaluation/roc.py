"""The ROC curve, its confident points, and the measures CAUC and AveD."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from falldown.arrays import (
    Booleans,
    Floats,
    Integers,
    as_complete_column,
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
        ordered = np.sort(scores)
        starts = run_starts(ordered)
        distinct = ordered if starts.size > ordered.size else ordered[starts[:-1]]
        positives = np.sort(scores.compress(is_positive))
        at_each = np.bincount(distinct.searchsorted(positives), minlength=distinct.size + 1)
        tp = at_each[::-1].cumsum()
        return cls(np.append(np.inf, distinct[::-1]), tp, scores.size - starts[::-1] - tp)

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
        doubled = (self.fp[right] - self.fp[left]) @ (self.tp[right] + self.tp[left])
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
    confidence: float = 0.95,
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
    window = np.arange(*(curve.tp + curve.fp).searchsorted(ends))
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
