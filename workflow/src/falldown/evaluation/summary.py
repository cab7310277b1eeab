"""Everything that the talk measures, for one classifier, with intervals."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from falldown.arrays import Booleans, Floats
from falldown.display import Displayed
from falldown.evaluation.bootstrap import Bootstrap, with_made_up_rows
from falldown.evaluation.confusion import Confusion
from falldown.evaluation.delong import Placements
from falldown.evaluation.roc import ConfidentRoc, Curve, confident_part
from falldown.evaluation.tango import Interval, tango_interval

HEADLINE = ("auc", "average_precision", "accuracy", "f_score", "youden")


class Measured(Displayed):
    """Shows the `row` and the `intervals` of one class against another, or of many classes."""

    def row(self, prevalence: float | None = None) -> dict[str, Any]:
        raise NotImplementedError

    def intervals(self, prevalence: float | None = None) -> dict[str, Interval]:
        raise NotImplementedError

    def _headline(self) -> dict[str, Any]:
        return {name: value for name, value in self.row().items() if name in HEADLINE}

    def _records(self) -> Any:
        values, intervals = self.row(), self.intervals()
        return [
            {"measure": n, "value": values[n], **vars(intervals[n])}
            for n in values
            if n in intervals
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Measured):
    """The whole curve, and the confusion matrix at one cut-off with its Tango interval.

    Attributes
    ----------
    roc
        A `ConfidentRoc`. Its `curve` also has the precision at each point.
    cutoff
        The score from which a row is predicted positive. NaN for one of many classes.
    confusion
        The `Confusion` at that cut-off.
    tango
        The `Interval` for its false negatives less false positives, as a share of the rows.

    Examples
    --------
    >>> from falldown import evaluate
    >>> evaluate([0, 1], [0.2, 0.9]).confusion.accuracy
    1.0
    """

    roc: ConfidentRoc
    cutoff: float
    confusion: Confusion
    tango: Interval
    is_positive: Booleans
    scores: Floats
    predicted: Booleans
    confidence: float

    @classmethod
    def of(
        cls,
        is_positive: Booleans,
        scores: Floats,
        predicted: Booleans,
        *,
        positive: str,
        cutoff: float,
        confidence: float,
    ) -> "Evaluation":
        roc = confident_part(Curve.of(is_positive, scores), positive, confidence)
        matrix = Confusion.of(is_positive, predicted)
        tango = tango_interval(matrix.fn, matrix.fp, scores.size, confidence)
        return cls(roc, cutoff, matrix, tango, is_positive, scores, predicted, confidence)

    def row(self, prevalence: float | None = None) -> dict[str, Any]:
        """The numbers by name.

        Parameters
        ----------
        prevalence : float, optional
            Adds the predictive values where this share of cases is positive.

        Returns
        -------
        dict

        Examples
        --------
        >>> from falldown import evaluate
        >>> evaluate([0, 1], [0.2, 0.9]).row()["auc"]
        1.0
        """
        roc, matrix = self.roc, self.confusion
        row = {
            "auc": roc.auc,
            "confident_points": roc.confident_points,
            "cauc": roc.cauc,
            "aved": roc.aved,
            "confident_tpr": roc.confident_tpr,
            "cutoff": self.cutoff,
            **vars(matrix),
            **matrix.measures(),
            "tango_low": self.tango.low,
            "tango_high": self.tango.high,
        }
        if prevalence is not None:
            row["prevalence"] = prevalence
            row["ppv"] = matrix.positive_predictive_value(prevalence)
            row["npv"] = matrix.negative_predictive_value(prevalence)
        return row | {
            name: getattr(roc.curve, name) for name in ("average_precision", "break_even_recall")
        }

    def intervals(self, prevalence: float | None = None) -> dict[str, Interval]:
        """An interval on each measure. docs/evaluation.md names the methods.

        Parameters
        ----------
        prevalence : float, optional
            As for `row`.

        Returns
        -------
        dict of Interval

        Examples
        --------
        >>> from falldown import evaluate
        >>> round(evaluate([0] * 95 + [1] * 5, range(100)).intervals()["sensitivity"].low, 2)
        0.48
        """
        from falldown.evaluation import intervals  # imports SciPy

        return self._curve_intervals | intervals.of_confusion(
            self.confusion, self.confidence, prevalence
        )

    @property
    def has_both_classes(self) -> bool:
        return min(self.roc.curve.positives, self.roc.curve.negatives) > 0

    @cached_property
    def placements(self) -> Placements:
        return Placements.of(self.is_positive, self.scores)

    def resampled(self, bootstrap: Bootstrap, rng: np.random.Generator | None) -> dict[str, Floats]:
        """The measures in each resample. Without `rng`, no rows are made up."""
        draws = bootstrap.of_curve(self.is_positive, self.scores, self.roc.curve, self.confidence)
        draws |= bootstrap.of_confusion(self.is_positive, self.predicted)
        return with_made_up_rows(draws, rng) if rng else draws

    @cached_property
    def _curve_intervals(self) -> dict[str, Interval]:
        from falldown.evaluation.intervals import OF_CURVE, UNDEFINED, of_curve

        if not self.has_both_classes:
            return dict.fromkeys(OF_CURVE, UNDEFINED)
        bootstrap = Bootstrap.of(self.is_positive.astype(int), [self.scores])
        draws = self.resampled(bootstrap, np.random.default_rng(0))
        return of_curve(self.row(), self.placements, bootstrap, draws, self.confidence)
