"""Everything that the talk measures, for one column of scores."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from falldown import defaults
from falldown.evaluation.confusion import Confusion
from falldown.evaluation.roc import ConfidentRoc, Curve, confident_part, labelled_scores
from falldown.evaluation.tango import Interval, tango_interval
from falldown.labels import Labels, choose_cutoff


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The whole curve, and the confusion matrix at one cut-off with its Tango interval.

    Attributes
    ----------
    roc
        A `ConfidentRoc`.
    cutoff
        The score from which a row is predicted positive.
    confusion
        The `Confusion` at that cut-off.
    tango
        The `Interval` for its false negatives less false positives, as a share of the rows.

    Examples
    --------
    >>> evaluate([0, 1], [0.2, 0.9]).confusion.accuracy
    1.0
    """

    roc: ConfidentRoc
    cutoff: float
    confusion: Confusion
    tango: Interval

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
        return row


def evaluate(
    labels: ArrayLike | Labels,
    scores: ArrayLike,
    *,
    positive: object = None,
    cutoff: float | None = None,
    confidence: float = defaults.CONFIDENCE,
) -> Evaluation:
    """Evaluate scores against labels. A score of at least `cutoff` predicts the positive class.

    Parameters
    ----------
    labels, scores : array-like
        The true class and the score of each row.
    positive : optional
        The class that high scores mean. By default 1, true or yes, or else the rarer class.
    cutoff : float, optional
        By default 0.5 for probabilities.
    confidence : float
        The level of the interval.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> result = evaluate(["ok", "ill", "ok"], [0.2, 0.9, 0.6])
    >>> result.roc.positive, result.roc.auc, result.confusion.specificity
    ('ill', 1.0, 0.5)
    """
    is_positive, column, name = labelled_scores(labels, scores, positive)
    roc = confident_part(Curve.of(is_positive, column), name, confidence)
    cutoff = choose_cutoff(cutoff, column, roc.curve.positives)
    matrix = Confusion.of(is_positive, column >= cutoff)
    tango = tango_interval(matrix.fn, matrix.fp, column.size, confidence)
    return Evaluation(roc, cutoff, matrix, tango)
