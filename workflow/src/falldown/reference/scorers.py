"""The talk's measures as scorers for scikit-learn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from falldown import defaults
from falldown.errors import InputError, listed
from falldown.evaluation.names import LOWER_IS_BETTER
from falldown.evaluation.summary import Evaluation

NAMES = (*defaults.RANKED_BY, "recall", "fp_rate", "cauc", "aved", "confident_tpr")


@dataclass(frozen=True)
class Scorer:
    measure: str
    positive: object
    confidence: float

    def __call__(self, estimator: Any, rows: Any, labels: Any) -> float:
        classes, truth = list(estimator.classes_), np.asarray(labels).ravel()
        method = next(
            (m for m in ("predict_proba", "decision_function") if hasattr(estimator, m)), None
        )
        if method is None:
            raise InputError(f"{type(estimator).__name__} gives no scores")
        table, predicted = (
            np.asarray(getattr(estimator, method)(rows), float),
            estimator.predict(rows),
        )
        if table.ndim == 1:
            table = np.column_stack([-table, table])
        if self.positive is not None and self.positive not in classes:
            raise InputError(f"no class is {self.positive!r}; the classes are {listed(classes)}")

        def of_class(k: int) -> Evaluation:
            arrays = truth == classes[k], table[:, k], predicted == classes[k]
            return Evaluation.of(
                *arrays, positive=str(classes[k]), cutoff=np.nan, confidence=self.confidence
            )

        if self.positive is not None or len(classes) == 2:
            value = of_class(1 if self.positive is None else classes.index(self.positive)).row()[
                self.measure
            ]
        elif self.measure == "accuracy":
            value = np.mean(predicted == truth)
        else:
            value = np.nanmean(
                [of_class(k).row()[self.measure] for k, name in enumerate(classes) if name in truth]
            )
        return -abs(float(value)) if self.measure in LOWER_IS_BETTER else float(value)


def scorer(
    measure: str, *, positive: object = None, confidence: float = defaults.CONFIDENCE
) -> Scorer:
    """A scorer for `cross_validate`, `GridSearchCV` and the like, to pass as `scoring=`.

    Rows are classified by the estimator's own `predict`. With many classes the score is the mean
    of each against the rest. Where lower is better, it is negated, as scikit-learn expects.

    Parameters
    ----------
    measure : str
        Such as "youden", "break_even_recall" or "cauc". Beware that CAUC favours middling models.
    positive : optional
        The positive class. By default the second of the estimator's two, as in scikit-learn.
    confidence : float
        The level of Tango's interval, for the measures of the confident segment.

    Returns
    -------
    function of an estimator, rows and labels

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.naive_bayes import GaussianNB
    >>> rows, labels = np.arange(40)[:, None], np.arange(40) >= 20
    >>> rows = rows + 100 * labels[:, None]
    >>> cross_val_score(GaussianNB(), rows, labels, scoring=scorer("youden"), cv=2)
    array([1., 1.])
    """
    if measure not in NAMES:
        raise InputError(f"the measure must be one of {listed(NAMES, len(NAMES))}, not {measure!r}")
    return Scorer(measure, positive, confidence)
