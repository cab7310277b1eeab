"""A reference: what a classifier's scores look like when all is well."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import Floats, Integers, as_floats, require_same_length
from falldown.datasets.reference_file import read_reference, write_reference
from falldown.errors import InputError, listed
from falldown.files import FilePath
from falldown.labels import Labels, choose_cutoff, class_key, folded
from falldown.monitoring.accuracy import Calibration
from falldown.monitoring.order import measure_variation
from falldown.monitoring.profile import TOP_SCORE, Profile, watched_columns
from falldown.monitoring.verdict import Baseline, Check, Rule, judge


@dataclass(frozen=True, eq=False)
class Reference:
    """Build one from held-out or out-of-fold scores, then check batches against it.

    Scores of the training rows will not do: a forest is surer of those than of any new row.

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
        """Summarise one column of scores, or a table with a column for each class.

        `labels` add estimates of accuracy to every check. `ordered` says that the rows are in time
        order, and `times` puts them in it; either widens the threshold to the rows' own variation.
        """
        table = as_floats(scores)
        columns = watched_columns(table)
        profiles = [Profile.of(column) for column in columns]
        profiles[-1].require_scores("reference")
        names = _column_names(getattr(scores, "columns", None) if names is None else names, columns)

        in_order = columns if times is None else [c[_time_order(times, c.size)] for c in columns]
        classes = None if labels is None else Labels.of(labels)
        if classes is not None:
            require_same_length("labels", classes.codes.size, len(table))
        use_order = times is not None or (ordered and not _sorted_by_class(classes, table))
        baselines = tuple(
            Baseline(name, profile, measure_variation(column) if use_order else ())
            for name, profile, column in zip(names, profiles, in_order, strict=True)
        )
        if classes is None:
            return cls(baselines)

        scored = ~np.isnan(columns[-1])
        if len(columns) > 1:
            hits = _class_columns(classes, names[:-1]) == table.argmax(axis=1)
            name = cutoff = None
        else:
            filled = np.nan_to_num(columns[0], nan=float(np.nanmean(columns[0])))
            name = classes.positive_class(positive, scores=filled)
            hits = classes.rows_of(name)
            cutoff = choose_cutoff(cutoff, columns[0][scored], int((hits & scored).sum()))
        hit_scores = Profile.of(columns[-1][hits])
        return cls(baselines, Calibration.fit(profiles[-1], hit_scores, cutoff), name)

    @classmethod
    def from_estimator(
        cls, estimator: Any, rows: Any, labels: ArrayLike, *, cv: Any = 10, ordered: bool = False
    ) -> "Reference":
        """Build a labelled reference from a scikit-learn classifier's out-of-fold scores.

        Check `predict_proba(batch)[:, 1]` against it or, past two classes, all of `predict_proba`.
        Rows are shuffled into `cv` folds unless `ordered`; `cv` may also be a splitter.
        """
        from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict

        if not hasattr(estimator, "predict_proba"):
            raise InputError(
                "the estimator has no predict_proba; wrap it in CalibratedClassifierCV"
            )
        classes = np.unique(np.asarray(labels))
        if isinstance(cv, int):
            in_time = ordered and not _sorted_by_class(Labels.of(labels), None)
            cv = KFold(cv) if in_time else StratifiedKFold(cv, shuffle=True, random_state=0)
        scores = cross_val_predict(estimator, rows, labels, cv=cv, method="predict_proba")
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
        return cls(*read_reference(path))

    def save(self, path: FilePath) -> None:
        write_reference(path, self.baselines, self.calibration, self.positive)

    @property
    def columns(self) -> list[str]:
        """The names of the score columns that a batch must have."""
        return [baseline.name for baseline in self.baselines[:-1] or self.baselines]

    def column_order(self, names: Sequence[object]) -> list[int]:
        """Where each of our columns is among `names`: by name if they are ours, else by place."""
        if len(names) != len(self.columns):
            raise InputError(
                f"the reference has the score columns {listed(self.columns)}, "
                f"but the batch has {len(names)}"
            )
        ours, theirs = list(map(folded, self.columns)), list(map(folded, names))
        if sorted(ours) == sorted(theirs):
            return [theirs.index(name) for name in ours]
        return list(range(len(names)))

    def check(
        self,
        batch_scores: ArrayLike,
        *,
        alpha: float = defaults.ALPHA,
        tolerance: float = defaults.TOLERANCE,
        allowed_loss: float | None = defaults.ALLOWED_LOSS,
        batches: int = 1,
    ) -> Check:
        """Judge a batch. NaN is a missing score.

        Without drift, the chance of any verdict but stable in `batches` checks is at most `alpha`.
        A significant shift is an alarm if D is beyond `tolerance`. A labelled reference of two
        classes also wants a sign of harm, such as an estimated loss above `allowed_loss`, unless
        that is None.
        """
        table = as_floats(batch_scores)
        if table.ndim == 2:
            names = getattr(batch_scores, "columns", [""] * table.shape[1])
            table = table[:, self.column_order(list(names))]
        elif table.ndim == 1:
            self.column_order([""])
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
    if len(set(map(folded, names))) != count:
        raise InputError(f"{count} score columns need {count} different names: {listed(names)}")
    return [*map(str, names), TOP_SCORE][: len(watched)]


def _time_order(times: ArrayLike, rows: int) -> Integers:
    """Rows of the same time are shuffled, since their order in the file means nothing."""
    stamps = np.asarray(times)
    require_same_length("times", len(stamps), rows)
    if stamps.dtype.kind not in "iufM":
        try:
            stamps = np.array([getattr(t, "asm8", t) for t in stamps.tolist()], "datetime64[us]")
        except (TypeError, ValueError):
            raise InputError("times must be numbers, dates, or text like 2024-01-31") from None
    if np.isnan(stamps).any():
        raise InputError(f"the time at index {np.isnan(stamps).argmax()} is missing")
    shuffled = np.random.default_rng(0).permutation(rows)
    return shuffled[stamps[shuffled].argsort(kind="stable")]


def _sorted_by_class(classes: Labels | None, table: Floats | None) -> bool:
    """Whether each class stands in one run, by the labels or by the columns' predictions."""
    if classes is not None and len(classes.names) > 1:
        return bool(np.count_nonzero(np.diff(classes.codes)) < len(classes.names))
    if table is None or table.ndim == 1 or table.shape[1] < 3:
        return False
    # Without labels: sorted classes each lead the predictions for one stretch, and only one.
    parts = np.array_split(table.argmax(axis=1), min(len(table), 4 * table.shape[1]))
    leaders = np.array([np.bincount(part).argmax() for part in parts])
    return bool(1 < np.count_nonzero(np.diff(leaders)) < np.unique(leaders).size)


def _class_columns(classes: Labels, names: Sequence[str]) -> Integers:
    """Each row's true class as a column: `cat` belongs to `cat` or `p_cat`, and 2 to the third."""

    def column_of(label: str) -> int | None:
        exact = [i for i, name in enumerate(names) if class_key(name) == class_key(label)]
        key = class_key(label)
        endings = tuple(mark + (f"{key:g}" if isinstance(key, float) else key) for mark in "_ .:")
        found = exact or [i for i, name in enumerate(names) if folded(name).endswith(endings)]
        return found[0] if len(found) == 1 else None

    columns = [column_of(label) for label in classes.names]
    if None not in columns:
        return np.array(columns)[classes.codes]
    if set(classes.keys) <= set(range(len(names))):
        return np.array(classes.keys, dtype=int)[classes.codes]
    raise InputError(
        f"cannot match the labels {listed(classes.names)} to the score columns {listed(names)}: "
        "end each column's name in its class, as in p_cat, or number the classes from 0"
    )
