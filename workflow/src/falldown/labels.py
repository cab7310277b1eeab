"""Class labels of any type: which are missing, which is positive, and which column is whose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from falldown.arrays import Booleans, Floats, Integers, as_array
from falldown.errors import InputError, listed
from falldown.names import class_key as class_key
from falldown.names import class_named_by
from falldown.names import match_names as match_names
from falldown.names import normalised as normalised

# Pairs of classes that say for themselves which is positive: the first.
CONVENTIONS = (
    (1.0, 0.0),
    (1.0, -1.0),
    ("yes", "no"),
    ("y", "n"),
    ("t", "f"),
    ("positive", "negative"),
    ("pos", "neg"),
)
# "none" and "-" are real classes in some data, so only the plain marks count.
MARKS = ("", "nan", "nat", "#n/a", "<na>", "null", "?")
MARKS_OR_CLASSES = ("na", "n/a")  # North America, or "not applicable"


def is_missing(label: object, classes: Sequence[str] = ()) -> bool:
    """Whether a label is a mark for a missing one, and none of the known `classes`."""
    text = normalised(label)
    return (
        label is None
        or text in MARKS
        or (text in MARKS_OR_CLASSES and text not in map(normalised, classes))
    )


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class as an index into `names`, which are spelt as the user first spelt them.

    In `partial` labels, a row whose label has not come yet has the index -1.
    """

    codes: Integers
    names: tuple[str, ...]
    as_given: tuple[Integers, Sequence[object]] | None = None

    @classmethod
    def from_codes(
        cls,
        codes: Integers,
        spellings: Sequence[object],
        *,
        partial: bool = False,
        classes: Sequence[str] | None = None,
    ) -> "Labels":
        """Merge the spellings that mean the same class.

        NA is a class if it is among the known `classes` or, without those, if it stands beside a
        single other word.
        """
        if classes is None:
            others = {class_key(one) for one in spellings if not is_missing(one)}
            usual = any(others <= set(pair) for pair in CONVENTIONS)
            alone = len(others) == 1 and isinstance(next(iter(others)), str) and not usual
            classes = [one for one in spellings if isinstance(one, str)] if alone else ()
        keys = [None if is_missing(one, classes) else class_key(one) for one in spellings]
        if None in keys and not partial:
            absent = np.isin(codes, [code for code, key in enumerate(keys) if key is None])
            raise InputError(f"the label at index {absent.argmax()} is missing")
        names: dict[float | str | None, str] = {}
        for key, spelling in zip(keys, spellings, strict=True):
            if key is not None:
                name = str(spelling).strip()
                if re.fullmatch(r"-?\d\.\d{18}e[+-]\d\d", name):  # as savetxt writes every number
                    name = str(key).removesuffix(".0")
                names.setdefault(key, name)
        position, merged = {key: index for index, key in enumerate(names)}, codes
        if len(names) < len(spellings):
            merged = np.array([position.get(key, -1) for key in keys])[codes]
        return cls(merged, tuple(names.values()), (codes, spellings))

    @classmethod
    def of(
        cls, labels: Any, *, partial: bool = False, classes: Sequence[str] | None = None
    ) -> "Labels":
        """Read a list, array or pandas column. `classes` are those that a reference knows."""
        if isinstance(labels, Labels):
            if classes is None or labels.as_given is None:
                return labels
            return cls.from_codes(*labels.as_given, partial=partial, classes=classes)
        return cls.from_codes(*_factorised(labels), partial=partial, classes=classes)

    @property
    def keys(self) -> list[float | str]:
        return [class_key(name) for name in self.names]

    def rows_of(self, name: object) -> Booleans:
        """Which rows are of the named class."""
        key = class_key(name)
        if key not in self.keys:
            return np.zeros(self.codes.size, bool)
        return self.codes == self.keys.index(key)

    def columns(self, names: Sequence[str], table: Floats) -> list[int]:
        """Each class's score column: by name, or else in the order of `predict_proba`.

        That order is the classes' sorted one, and 10 sorts before 2 if the model saw them as text.
        Only the scores can tell which it was, and they must do so plainly.
        """
        numbered = all(re.fullmatch(rf"(.*\[)?{i}\]?", name) for i, name in enumerate(names))
        if not numbered and (places := match_names(self.names, names)):
            return places
        keys, orders = self.keys, []
        counts_from_0 = set(keys) <= set(range(len(names)))
        if counts_from_0:
            # These hold even if the rows lack some class.
            as_text = sorted(range(len(names)), key=str)
            orders += [[int(key) for key in keys], [as_text.index(int(key)) for key in keys]]
        if len(keys) == len(names) and (numbered or counts_from_0):
            as_numbers = [keys] if all(isinstance(key, float) for key in keys) else []
            orders += [
                np.argsort(np.argsort(values)).tolist() for values in (*as_numbers, self.names)
            ]
        if not orders:
            raise InputError(
                f"cannot match the labels {listed(self.names)} to the score columns "
                f"{listed(names)}: "
                "end each column's name in its class, as in p_cat, or number the classes from 0"
            )
        predicted = table.argmax(axis=1)
        right = {tuple(o): np.count_nonzero(np.take(o, self.codes) == predicted) for o in orders}
        best, *others = sorted(right, key=lambda order: -right[order])
        if others and right[best] - right[others[0]] <= 3 * np.sqrt(right[best]):
            raise InputError(
                "the labels sort differently as text and as numbers: end each column's "
                "name in its class, as in p_10"
            )
        return list(best)

    def positive_class(self, named: object = None, column: object = None) -> str:
        """The class that the user names, else that which the score column names, else 1 or yes."""
        keys = self.keys
        if named is not None:
            if class_key(named) in keys:
                return self.names[keys.index(class_key(named))]
            if len(keys) == 1:
                return str(named)
            raise InputError(f"no label is {str(named)!r}; the labels are {listed(self.names)}")
        if (found := class_named_by(column, self.names)) or (found := self.by_convention()):
            return found
        raise InputError(
            f"cannot tell which class is positive among {listed(sorted(self.names))}: "
            "name the one that high scores mean (--positive, or `positive` in Python and "
            "in a config)"
        )

    def by_convention(self) -> str | None:
        keys = self.keys
        for positive, negative in CONVENTIONS:
            if set(keys) <= {positive, negative}:
                absent = "1" if positive == 1 else str(positive)
                return self.names[keys.index(positive)] if positive in keys else absent
        return None

    def positive_or_rarer(self, named: object = None) -> str:
        """For data whose scores we compute ourselves, which no choice can turn upside down."""
        counts = np.bincount(self.codes)
        if named is None and not self.by_convention() and counts.size == 2 and np.ptp(counts):
            return self.names[int(counts.argmin())]
        return self.positive_class(named)


def _factorised(labels: Any) -> tuple[Integers, list[object]]:
    column = as_array(labels)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"labels must be one column, but their shape is {column.shape}")
    if column.dtype.kind in "biuf" and column.size:
        # Two numbers are the usual case, and need no sorting.
        low, high = column.min(), column.max()
        is_high = column == high
        if low < high and (is_high | (column == low)).all():
            return is_high.view(np.int8), [low, high]
        spellings, codes = np.unique(column, return_inverse=True)
        return codes, spellings.tolist()
    rows = column.tolist()
    code_of = {label: code for code, label in enumerate(dict.fromkeys(rows))}
    return np.fromiter(map(code_of.__getitem__, rows), np.int64, len(rows)), list(code_of)


def column_names(scores: Any, width: int, given: Sequence[object] | None = None) -> list[str]:
    """The names that are given, else the table's own, else the columns' numbers."""
    names = getattr(scores, "columns", None) if given is None else given
    return list(map(str, range(width) if names is None else names))


def one_column(
    classes: Labels,
    scores: Any,
    table: Floats,
    positive: object,
    names: Sequence[object] | None = None,
) -> tuple[Floats, str]:
    """The positive class and its scores, from one column or from both of a `predict_proba`."""
    width = table.shape[1] if table.ndim == 2 else 1
    if width == 1:
        own = (
            getattr(scores, "name", None)
            if table.ndim == 1
            else next(iter(getattr(scores, "columns", [None])))
        )
        return table.ravel(), classes.positive_class(
            positive, names[0] if names is not None else own
        )
    if width > 2 or len(classes.names) > 2:
        raise InputError(
            "the scores must be one column, or one for each of two classes, but their "
            f"shape is {table.shape}"
        )
    places = classes.columns(column_names(scores, 2, names), table)
    if positive is None and not classes.by_convention():
        positive = classes.names[int(np.argmax(places))]  # the second column's, as in scikit-learn
    name = classes.positive_class(positive)
    is_first = class_key(name) == classes.keys[0]
    return table[:, places[0] if is_first else 1 - places[0]], name
