"""Is one classifier better than another, on one test set or over the folds of one data set?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import Integers, aligned, require_same_length
from falldown.display import Displayed
from falldown.errors import InputError, listed, naming
from falldown.evaluation import advice
from falldown.evaluation.evaluate import evaluate
from falldown.evaluation.folds import USUAL_FOLDS, t_interval
from falldown.evaluation.many_classes import ManyClasses
from falldown.evaluation.pairs import COMPARED, Pair, Result, on_one_test_set, over_folds
from falldown.evaluation.summary import Evaluation
from falldown.labels import Labels


@dataclass(frozen=True, eq=False, repr=False)
class ClassifierComparison(Displayed):
    """Which classifier is best, by which measure, and whether beyond chance.

    Attributes
    ----------
    summary
        The answer, in a sentence.
    best, clear
        The leader's name, and whether it beats every other beyond chance.
    measure, why
        What it was judged by, and the reason for that choice.
    cautions
        Sentences on the assumptions.
    evaluations
        Each classifier's `Evaluation`, or `ManyClasses`.
    pairs
        A `Pair` for each two classifiers and each measure. `to_frame` makes a table of them.

    Examples
    --------
    >>> compare_classifiers([0, 0, 1, 1], {"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}).best
    'a'
    """

    summary: str
    best: str
    clear: bool
    measure: str
    why: str
    cautions: list[str]
    evaluations: dict[str, Any]
    pairs: list[Pair]

    def _headline(self) -> dict[str, Any]:
        return {"summary": self.summary}

    def _records(self) -> Any:
        return list(map(vars, self.pairs))


def compare_classifiers(
    labels: ArrayLike | Labels,
    scores: Mapping[str, ArrayLike],
    *,
    positive: object = None,
    cutoff: float | Mapping[str, float] | None = None,
    confidence: float = defaults.CONFIDENCE,
    measure: str | None = None,
    important: str | None = None,
    folds: ArrayLike | Labels | None = None,
    repeats: ArrayLike | Labels | int | None = None,
    measures: Sequence[str] = COMPARED,
) -> ClassifierComparison:
    """Compare classifiers that scored the same rows.

    Parameters
    ----------
    labels : array-like
        The true class of each row.
    scores : dict or data frame
        Each classifier's scores by name: a column or, for many classes, a table.
    positive, confidence
        As for `evaluate`.
    cutoff : float or dict, optional
        One for all, or one for each classifier by name. Giving one says that it is fixed.
    measure : str, optional
        What to judge by, such as "auc" or "f_score". By default it is chosen from the data.
    important : "both" or "positive", optional
        Whether both classes matter equally. It guides that choice.
    folds : array-like, optional
        Each row's fold, if the scores come from cross-validation.
    repeats : array-like or int, optional
        Each row's repeat of the cross-validation or, if all folds have different names, how many.
    measures : list of str, optional
        Those to test the pairs in, beside the one to judge by. By default all; fewer are faster.

    Returns
    -------
    ClassifierComparison

    Examples
    --------
    >>> labels, noise = np.arange(200) % 2, np.random.default_rng(0).normal(size=(2, 200))
    >>> scores = {"sharp": 3 * labels + noise[0], "dull": labels + noise[1]}
    >>> result = compare_classifiers(labels, scores)
    >>> result.best, result.measure, result.clear
    ('sharp', 'auc', True)
    """
    if not hasattr(scores, "items") or not len(list(scores)):
        raise InputError(
            "give each classifier's scores by name, as in {'forest': ..., 'bayes': ...}"
        )
    columns = {str(name): aligned(column, labels) for name, column in scores.items()}
    classes, folds, repeats = Labels.of(labels), aligned(folds, labels), aligned(repeats, labels)
    cutoffs = dict(cutoff) if isinstance(cutoff, Mapping) else dict.fromkeys(columns, cutoff)
    if unknown := cutoffs.keys() - columns.keys():
        raise InputError(
            f"a cut-off is for {listed(unknown)}, but the classifiers are {listed(columns)}"
        )
    results: dict[str, Result] = {}
    for name, column in columns.items():
        with naming(name):
            results[name] = evaluate(
                classes, column, positive=positive, cutoff=cutoffs.get(name), confidence=confidence
            )
    if len(set(map(type, results.values()))) > 1:
        raise InputError("some classifiers have one column of scores and others many")
    positives = {one.roc.positive for one in results.values() if isinstance(one, Evaluation)}
    if len(positives) > 1:
        raise InputError(
            f"the columns are named for different classes: {listed(sorted(positives))}"
        )
    chosen, why = advice.choose_measure(
        results, measure, important, cutoff_given=cutoff is not None
    )
    if unknown := set(measures) - set(COMPARED):
        raise InputError(
            f"the measures must be among {listed(COMPARED, len(COMPARED))}, not {listed(unknown)}"
        )
    tested = [name for name in COMPARED if name in (chosen, *measures)]
    cautions = list(advice.cautions(results, chosen))
    values = {name: result.row()[chosen] for name, result in results.items()}
    if folds is None:
        if repeats is not None:
            raise InputError("repeats need the folds too")
        testable = advice.rarest_class(results) > 0
        pairs = list(on_one_test_set(results, tested, confidence)) if testable else []
    else:
        parts, each = _folds(folds, repeats, classes.codes.size)
        by_fold = {
            name: [_on_rows(result, rows).row() for rows in parts]
            for name, result in results.items()
        }
        pairs = list(over_folds(by_fold, tested, each, confidence))
        # The test is of the mean over the folds. Pooling their rows may put another in the lead.
        means = {name: np.mean([row[chosen] for row in rows]) for name, rows in by_fold.items()}
        if np.isfinite(list(means.values())).all():
            values = means
        cautions = [*_fold_cautions(by_fold, chosen, len(parts) // each), *cautions[:-1]]
        if repeats is None:
            cautions.append(
                "Each row is taken to appear once. If the cross-validation was repeated, say so "
                "(--repeat, or repeats=), or the intervals are too narrow."
            )
        if len(parts) > each:  # the same rows again are no more evidence
            results = {
                name: _on_rows(result, np.concatenate(parts[:each]))
                for name, result in results.items()
            }
    best, clear, summary = advice.conclude(values, pairs, chosen, confidence, results)
    return ClassifierComparison(summary, best, clear, chosen, why, cautions, results, pairs)


def _folds(folds: Any, repeats: Any, rows: int) -> tuple[list[Integers], int]:
    """Each fold's rows, repeat by repeat, and the folds in one repeat."""
    with naming("folds"):
        fold = Labels.of(folds).codes.astype(int)
    require_same_length("folds", fold.size, rows)
    count = int(repeats) if isinstance(repeats, int | np.integer) else 1
    if repeats is not None and not isinstance(repeats, int | np.integer):
        with naming("repeats"):
            repeat = Labels.of(repeats).codes.astype(int)
        require_same_length("repeats", repeat.size, rows)
        fold, count = repeat * (fold.max() + 1) + fold, np.unique(repeat).size
    order = fold.argsort(kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(fold[order])) + 1)
    if repeats is None and len(parts) > USUAL_FOLDS:
        raise InputError(
            f"{len(parts)} folds may be repeats: say how many (--repeat, or repeats=), even if 1"
        )
    if count < 1 or len(parts) % count or len(parts) < 2 * count:
        raise InputError(f"{len(parts)} folds are not {count} repeats of two or more folds each")
    return parts, len(parts) // count


def _on_rows(result: Result, rows: Integers) -> Result:
    if isinstance(result, ManyClasses):
        table = np.column_stack([one.scores[rows] for one in result.by_class.values()])
        return ManyClasses.of(result.classes[rows], table, list(result.by_class), result.confidence)
    arrays = result.is_positive[rows], result.scores[rows], result.predicted[rows]
    return Evaluation.of(
        *arrays, positive=result.roc.positive, cutoff=result.cutoff, confidence=result.confidence
    )


def _fold_cautions(
    by_fold: Mapping[str, list[dict[str, float]]], measure: str, repeats: int
) -> list[str]:
    defined = all(np.isfinite(row[measure]) for rows in by_fold.values() for row in rows)
    found = [
        "The answer gives means over the folds. The pairs are compared fold by fold, by Nadeau "
        "and Bengio's corrected t interval."
        if defined
        else "The measure is undefined in some fold, so the answer pools the folds' rows. "
        "Use fewer folds, and stratify them."
    ]
    if repeats > 1:
        found.append("Each classifier's own measures and intervals are those of the first repeat.")
    if not defined:
        return found
    for a, b in combinations(by_fold, 2):
        differences = [x[measure] - y[measure] for x, y in zip(by_fold[a], by_fold[b], strict=True)]
        if t_interval(differences, corrected=False).looks_normal is False:
            found.append(
                f"The differences of {a} and {b} do not look normal, which the t interval assumes."
            )
    return found
