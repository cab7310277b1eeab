"""A reference: what a classifier's scores look like when all is well."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import Floats, as_floats, require_same_length
from falldown.errors import InputError, listed
from falldown.io.files import FilePath
from falldown.io.reference_file import read_reference, write_reference
from falldown.labels import Labels, choose_cutoff, match_names, normalised
from falldown.monitoring.accuracy import Calibration
from falldown.monitoring.order import (
    Variation,
    grouped_by_class,
    looks_sorted,
    measure_variation,
    time_order,
)
from falldown.monitoring.profile import TOP_SCORE, Profile, watched_columns
from falldown.monitoring.verdict import Baseline, Check, Rule, judge


@dataclass(frozen=True, eq=False)
class Reference:
    """What a classifier's scores look like when all is well, to check batches against.

    Build one with `from_scores` or `from_estimator`. Scores of the training rows will not do: a
    forest is surer of those than of any new row.

    Attributes
    ----------
    columns
        The names of the score columns.
    positive
        With labels and one column, the class that high scores mean.

    Examples
    --------
    >>> reference = Reference.from_scores([0.1] * 500 + [0.9] * 500)
    >>> reference.check([0.1] * 250 + [0.9] * 250).verdict
    'stable'
    >>> reference.check([0.1] * 350 + [0.9] * 150).verdict
    'alarm'
    """

    baselines: tuple[Baseline, ...]
    calibration: Calibration | None = None
    positive: str | None = None

    @classmethod
    def from_scores(
        cls,
        scores: ArrayLike,
        labels: ArrayLike | Labels | None = None,
        *,
        ordered: bool = False,
        times: ArrayLike | None = None,
        positive: object = None,
        cutoff: float | None = None,
        names: Sequence[str] | None = None,
    ) -> "Reference":
        """Summarise held-out scores.

        Parameters
        ----------
        scores : array-like
            One column, or a table with a column for each class.
        labels : array-like, optional
            The true classes. They add estimates of accuracy to every check.
        ordered : bool
            The rows are in time order. The threshold then allows for their own variation.
        times : array-like, optional
            The same, for rows that these put in order.
        positive : optional
            The class that high scores mean.
        cutoff : float, optional
            The score from which that class is predicted; 0.5 for probabilities.
        names : list of str, optional
            The columns' names, if the table has none.

        Returns
        -------
        Reference

        Examples
        --------
        >>> Reference.from_scores([0.1, 0.9], [0, 1]).positive
        '1'
        """
        table = as_floats(scores)
        columns = watched_columns(table)
        profiles = [Profile.of(column) for column in columns]
        profiles[-1].require_scores("reference")
        names = _column_names(getattr(scores, "columns", None) if names is None else names, columns)

        classes = None if labels is None else Labels.of(labels)
        if classes is not None:
            require_same_length("labels", classes.codes.size, len(table))

        variations: list[tuple[Variation, ...]] = [()] * len(columns)
        if times is not None:
            order = time_order(times, len(table))
            variations = [measure_variation(column[order]) for column in columns]
        elif ordered:
            grouped = classes is not None and grouped_by_class(classes.codes)
            if not grouped and not any(map(looks_sorted, columns)):
                variations = list(map(measure_variation, columns))
        baselines = tuple(map(Baseline, names, profiles, variations))
        if classes is None:
            return cls(baselines)
        return cls(baselines, *_calibrate(table, baselines, classes, positive, cutoff))

    @classmethod
    def from_estimator(
        cls, estimator: Any, rows: Any, labels: ArrayLike, *, cv: Any = 10, ordered: bool = False
    ) -> "Reference":
        """Build a labelled reference from a scikit-learn classifier's out-of-fold scores.

        Check `predict_proba(batch)[:, 1]` against it or, past two classes, all of `predict_proba`.
        A single tree is refused, since every fold's tree has other scores: it needs held-out rows.

        Parameters
        ----------
        estimator : classifier
            It must have `predict_proba`.
        rows, labels : array-like
            Its training data.
        cv : int or splitter
            The folds.
        ordered : bool
            The rows are in time order, and are not shuffled.

        Returns
        -------
        Reference

        Examples
        --------
        >>> from sklearn.datasets import make_classification
        >>> from sklearn.linear_model import LogisticRegression
        >>> Reference.from_estimator(LogisticRegression(), *make_classification()).columns
        ['score']
        """
        from falldown.reference.out_of_fold import out_of_fold_scores  # imports scikit-learn

        classes, codes = np.unique(np.asarray(labels), return_inverse=True)
        ordered = ordered and not grouped_by_class(codes)
        scores = out_of_fold_scores(estimator, rows, labels, cv, in_time=ordered)
        if classes.size == 2:
            return cls.from_scores(scores[:, 1], labels, ordered=ordered, positive=classes[1])
        return cls.from_scores(scores, labels, ordered=ordered, names=list(map(str, classes)))

    @classmethod
    def from_profiles(cls, profiles: Sequence[Profile], names: Sequence[str]) -> "Reference":
        """From scores that were counted while they streamed by."""
        profiles[-1].require_scores("reference")
        return cls(tuple(map(Baseline, _column_names(names, profiles), profiles)))

    @classmethod
    def load(cls, path: FilePath) -> "Reference":
        """Open a saved reference.

        Parameters
        ----------
        path : str or Path
            A file that `save` or `falldown reference` wrote.

        Returns
        -------
        Reference

        Examples
        --------
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> path = f"{folder.name}/reference.json"
        >>> Reference.from_scores([0.1, 0.9]).save(path)
        >>> Reference.load(path).columns
        ['score']
        """
        return cls(*read_reference(path))

    def save(self, path: FilePath) -> None:
        """Write the reference as JSON, whole or not at all.

        Parameters
        ----------
        path : str or Path
            Where to.

        Examples
        --------
        >>> import tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> path = f"{folder.name}/reference.json"
        >>> Reference.from_scores([0.1, 0.9]).save(path)
        """
        write_reference(path, self.baselines, self.calibration, self.positive)

    @property
    def columns(self) -> list[str]:
        """The names of the score columns that a batch must have."""
        return [baseline.name for baseline in self.baselines[:-1] or self.baselines]

    def column_order(self, names: Sequence[object]) -> list[int]:
        """Where each of our columns is among `names`: by name if they are ours, else by place."""
        self._require_columns(len(names))
        if list(names) == self.columns:  # matching tries every pair, which is slow for many classes
            return list(range(len(names)))
        if theirs := match_names(names, self.columns):
            return np.argsort(theirs).tolist()
        return match_names(self.columns, names) or list(range(len(names)))

    def _require_columns(self, count: int) -> None:
        if count != len(self.columns):
            raise InputError(
                f"the reference has the score columns {listed(self.columns)}, "
                f"but the batch has {count}"
            )

    def check(
        self,
        batch_scores: ArrayLike,
        *,
        alpha: float = defaults.ALPHA,
        tolerance: float = defaults.TOLERANCE,
        allowed_loss: float | None = defaults.ALLOWED_LOSS,
        batches: int = 1,
    ) -> Check:
        """Judge a batch.

        Parameters
        ----------
        batch_scores : array-like
            Shaped like the reference's scores. NaN is a missing score.
        alpha, batches : float, int
            Without drift, the chance of any verdict but stable in so many checks is at most alpha.
        tolerance : float
            A significant shift is an alarm if D is beyond this.
        allowed_loss : float or None
            A labelled reference of two classes also wants a sign of harm, such as an estimated
            loss above this. None turns that off.

        Returns
        -------
        Check

        Examples
        --------
        >>> Reference.from_scores([0.1, 0.9] * 500).check([0.1, 0.9] * 100).verdict
        'stable'
        """
        table = as_floats(batch_scores)
        if table.ndim == 2 and hasattr(batch_scores, "columns"):
            table = table[:, self.column_order(list(batch_scores.columns))]
        elif table.ndim == 2 or len(self.baselines) > 1:
            self._require_columns(table.shape[1] if table.ndim == 2 else 1)
        profiles = [Profile.of(column) for column in watched_columns(table)]
        return self.check_profiles(profiles, Rule(alpha, tolerance, allowed_loss, batches))

    def check_profiles(self, profiles: Sequence[Profile], rule: Rule) -> Check:
        """Judge a batch that has been counted already, one profile for each baseline."""
        profiles[-1].require_scores("batch")
        return judge(self.baselines, profiles, self.calibration, rule)


def _column_names(names: Any, watched: Sequence[object]) -> list[str]:
    count = max(1, len(watched) - 1)
    if names is None:
        names = ["score"] if count == 1 else range(count)
    if len(set(map(normalised, names))) != count:
        raise InputError(f"{count} score columns need {count} different names: {listed(names)}")
    return [*map(str, names), TOP_SCORE][: len(watched)]


def _calibrate(
    table: Floats,
    baselines: Sequence[Baseline],
    classes: Labels,
    positive: object,
    cutoff: float | None,
) -> tuple[Calibration, str | None]:
    """How often the scores were right and, for a single column, which class is positive."""
    scores, name = watched_columns(table)[-1], None
    scored = ~np.isnan(scores)
    if len(baselines) == 1:
        filled = np.where(scored, scores, scores[scored].mean())
        name = classes.positive_class(positive, scores=filled)
        hits = classes.rows_of(name)
        cutoff = choose_cutoff(cutoff, scores[scored], int((hits & scored).sum()))
        means = [scores[scored & side].mean() for side in (hits, ~hits) if (scored & side).any()]
        suspect, chance = positive is None and means[0] < means[-1], 0.5
        advice = f"the scores are low for {name!r}: name their class (--positive, or positive=)"
    elif positive is not None or cutoff is not None:
        raise InputError("a positive class and a cut-off are for a single column of scores")
    else:
        hits = classes.columns([baseline.name for baseline in baselines[:-1]]) == table.argmax(1)
        suspect, chance = True, 1 / table.shape[1]
        advice = "check that each score column belongs to the class that its name or place says"
    calibration = Calibration.fit(baselines[-1].profile, Profile.of(scores[hits]), cutoff)
    if suspect and calibration.accuracy < chance - 2 / np.sqrt(scored.sum()):
        raise InputError(f"an accuracy of {calibration.accuracy:.1%} is far below chance; {advice}")
    return calibration, name
