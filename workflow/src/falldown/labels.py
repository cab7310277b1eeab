"""Class labels of any type, and the choice of the positive class and of the cut-off."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from falldown.arrays import Booleans, Floats, Integers
from falldown.errors import InputError, listed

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


def normalised(name: object) -> str:
    """A name without what people vary freely: outer spaces, letter case, the form of accents."""
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def class_key(label: object) -> float | str:
    """What identifies a class.

    >>> {class_key(label) for label in (0, 0.0, "0", False, " FALSE ")}
    {0.0}
    """
    text = normalised(label)
    try:
        number = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def is_missing(label: object) -> bool:
    # "none" and "-" are real classes in some data, so only the plain marks count.
    return label is None or normalised(label) in (
        "",
        "nan",
        "na",
        "n/a",
        "#n/a",
        "<na>",
        "null",
        "?",
    )


def match_names(endings: Sequence[object], names: Sequence[object]) -> list[int] | None:
    """For each ending, which name ends in it. None unless that is exactly one name for each.

    >>> match_names(["spam", "not_spam"], ["p_not_spam", "P(spam)"])
    [1, 0]
    >>> match_names([0, 1], ["p1", "p0"])
    [1, 0]
    """

    def fit(ending: object, name: object) -> int:
        key, text = class_key(ending), normalised(ending)
        if key == class_key(name):
            return len(normalised(name)) + 1
        pattern = rf"(?<![^\W_]){re.escape(text)}\W*$"
        if isinstance(key, float):
            pattern += rf"|(?<![\d-]){re.escape(f'{key:g}')}\W*$"
        return len(text) if re.search(pattern, normalised(name)) else 0

    fits = np.array([[fit(ending, name) for name in names] for ending in endings])
    best = (fits > 0) & (fits == fits.max(axis=0))  # a name goes to its longest ending
    if (best.sum(axis=1) == 1).all() and (best.sum(axis=0) <= 1).all():
        return best.argmax(axis=1).tolist()
    return None


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class as an index into `names`, which are spelt as the user first spelt them.

    In `partial` labels, a row whose label has not come yet has the index -1.
    """

    codes: Integers
    names: tuple[str, ...]

    @classmethod
    def from_codes(
        cls, codes: Integers, spellings: Sequence[object], *, partial: bool = False
    ) -> "Labels":
        """Merge the spellings that mean the same class."""
        keys = [None if is_missing(spelling) else class_key(spelling) for spelling in spellings]
        if None in keys and not partial:
            absent = np.isin(codes, [code for code, key in enumerate(keys) if key is None])
            raise InputError(f"the label at index {absent.argmax()} is missing")
        names: dict[float | str | None, str] = {}
        for key, spelling in zip(keys, spellings, strict=True):
            if key is not None:
                names.setdefault(key, str(spelling).strip())
        if len(names) < len(spellings):
            position = {key: index for index, key in enumerate(names)}
            codes = np.array([position.get(key, -1) for key in keys])[codes]
        return cls(codes, tuple(names.values()))

    @classmethod
    def of(cls, labels: Any, *, partial: bool = False) -> "Labels":
        """Read a list, array or pandas column."""
        if isinstance(labels, Labels):
            return labels
        column = np.asarray(labels)
        if column.ndim == 2 and column.shape[1] == 1:
            column = column[:, 0]
        if column.ndim != 1:
            raise InputError(f"labels must be one column, but their shape is {column.shape}")
        if column.dtype.kind in "biuf" and column.size:
            # Two numbers are the usual case, and need no sorting.
            low, high = column.min(), column.max()
            is_high = column == high
            if low < high and (is_high | (column == low)).all():
                return cls.from_codes(is_high.view(np.int8), [low, high])
            spellings, codes = np.unique(column, return_inverse=True)
            return cls.from_codes(codes, spellings.tolist(), partial=partial)
        seen: dict[object, int] = {}
        in_order = [seen.setdefault(label, len(seen)) for label in column.tolist()]
        return cls.from_codes(np.array(in_order, dtype=np.int64), list(seen), partial=partial)

    @property
    def keys(self) -> list[float | str]:
        return [class_key(name) for name in self.names]

    def rows_of(self, name: object) -> Booleans:
        """Which rows are of the named class."""
        key = class_key(name)
        if key not in self.keys:
            return np.zeros(self.codes.size, bool)
        return self.codes == self.keys.index(key)

    def columns(self, names: Sequence[str]) -> Integers:
        """Each row's class as one of the named score columns: by name, or else counting from 0."""
        if places := match_names(self.names, names):
            return np.array(places)[self.codes]
        if set(self.keys) <= set(range(len(names))):
            return np.array(self.keys, dtype=int)[self.codes]
        raise InputError(
            f"cannot match the labels {listed(self.names)} to the score columns {listed(names)}: "
            "end each column's name in its class, as in p_cat, or number the classes from 0"
        )

    def positive_class(
        self, named: object = None, *, guess: bool = True, scores: Floats | None = None
    ) -> str:
        """The class that is named; else 1, true or yes; else, as a guess, the rarer one.

        With `scores`, the class that scores higher on average takes the rarer one's place.
        """
        keys = self.keys
        if named is not None:
            if class_key(named) in keys:
                return self.names[keys.index(class_key(named))]
            if len(keys) == 1:
                return str(named)
            raise InputError(f"no label is {str(named)!r}; the labels are {listed(self.names)}")
        for positive, negative in CONVENTIONS:
            if set(keys) <= {positive, negative}:
                absent = "1" if positive == 1 else str(positive)
                return self.names[keys.index(positive)] if positive in keys else absent
        if guess and len(keys) == 2:
            counts = np.bincount(self.codes)
            merit = -counts if scores is None else np.bincount(self.codes, scores) / counts
            if merit[0] != merit[1]:
                return self.names[int(merit.argmax())]
        raise InputError(
            f"cannot tell which class is positive among {listed(sorted(self.names))}: "
            "name it (--positive, or `positive` in Python and in a config)"
        )


def usual_cutoff(scores: Floats) -> float | None:
    """0.5 for probabilities. Other scores have none."""
    return 0.5 if scores.min() >= 0 and scores.max() <= 1 else None


def choose_cutoff(cutoff: float | None, scores: Floats, positives: int | None = None) -> float:
    """The score from which a row is predicted positive.

    The default is 0.5 for probabilities. Other scores are cut where most nearly as many rows
    are predicted positive as are positive.
    """
    if cutoff is not None:
        if not math.isfinite(cutoff):
            raise InputError(f"the cut-off must be a finite number, not {cutoff}")
        return float(cutoff)
    if usual := usual_cutoff(scores):
        return usual
    if not positives:
        raise InputError(
            f"scores from {scores.min():g} to {scores.max():g} are not probabilities: "
            "give the cut-off (--cutoff, or cutoff= in Python)"
        )
    cut = np.partition(scores, -positives)[-positives]
    above = scores[scores > cut]  # with ties, the next score up may come nearer
    if above.size and positives - above.size < np.count_nonzero(scores >= cut) - positives:
        return float(above.min())
    return float(cut)
