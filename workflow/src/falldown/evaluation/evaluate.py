"""From users' labels and scores to an evaluation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import as_complete_column, as_floats, require_same_length
from falldown.errors import InputError
from falldown.evaluation.many_classes import ManyClasses
from falldown.evaluation.roc import labelled_scores
from falldown.evaluation.summary import Evaluation
from falldown.labels import Labels, choose_cutoff


def evaluate(
    labels: ArrayLike | Labels,
    scores: ArrayLike,
    *,
    positive: object = None,
    cutoff: float | None = None,
    confidence: float = defaults.CONFIDENCE,
    names: Sequence[str] | None = None,
) -> Any:
    """Evaluate scores against labels. A score of at least `cutoff` predicts the positive class.

    Parameters
    ----------
    labels : array-like
        The true class of each row.
    scores : array-like
        One column, or a table with a column for each class.
    positive : optional
        The class that high scores mean. By default 1, true or yes, or else the rarer class.
    cutoff : float, optional
        By default 0.5 for probabilities.
    confidence : float
        The level of the intervals.
    names : list of str, optional
        The class of each column, if the table does not say.

    Returns
    -------
    Evaluation, or ManyClasses for more than two columns

    Examples
    --------
    >>> result = evaluate(["ok", "ill", "ok"], [0.2, 0.9, 0.6], positive="ill")
    >>> result.roc.auc, result.confusion.specificity
    (1.0, 0.5)
    """
    table, classes = as_floats(scores), Labels.of(labels)
    if table.ndim == 2 and table.shape[1] > 1:
        given = getattr(scores, "columns", None) if names is None else names
        columns = list(map(str, range(table.shape[1]) if given is None else given))
        as_complete_column(table.sum(axis=1))
        require_same_length("labels", classes.codes.size, len(table))
        true = classes.columns(columns)
        if table.shape[1] > 2:
            if positive is not None or cutoff is not None:
                raise InputError("a positive class and a cut-off are for two classes")
            places = Labels(np.arange(len(classes.names)), classes.names).columns(columns)
            spelt = dict(zip(places.tolist(), classes.names, strict=True))
            return ManyClasses.of(
                true, table, [spelt.get(k, name) for k, name in enumerate(columns)], confidence
            )
        positive = classes.positive_class(positive)
        rows = classes.rows_of(positive)
        scores = table[:, true[rows.argmax()] if rows.any() else 1 - true[0]]
    is_positive, column, name = labelled_scores(classes, scores, positive)
    cutoff = choose_cutoff(cutoff, column, int(is_positive.sum()))
    return Evaluation.of(
        is_positive, column, column >= cutoff, positive=name, cutoff=cutoff, confidence=confidence
    )
