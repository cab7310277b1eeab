"""The measures that the monitor watches, from a confusion matrix's diagonal and margins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from falldown.arrays import Booleans, Floats


@dataclass(frozen=True, eq=False)
class Totals:
    """The last axis is the class. A first one, if any, holds random draws of what may be true."""

    predicted: Floats  # rows predicted to be of each class
    right: Floats  # those of them that are
    actual: Floats  # rows that truly are of each class

    @classmethod
    def of(cls, predicted: Floats, right: Floats, mistakes: Floats) -> "Totals":
        actual = right + (predicted - right) @ mistakes
        # NumPy sums over a few classes much faster when each class's draws lie together.
        return cls(*map(np.asfortranarray, (predicted, right, actual)))

    @cached_property
    def each(self) -> dict[str, Floats]:
        """The measures of each class against the rest. NaN where one is undefined."""
        predicted, right, actual = self.predicted, self.right, self.actual
        rows = predicted.sum(axis=-1, keepdims=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            recall = right / actual
            measures = {
                "recall": recall,
                "precision": right / predicted,
                "f_score": 2 * right / (predicted + actual),
                "youden": recall - (predicted - right) / (rows - actual),
            }
        return {name: np.where(np.isinf(v), np.nan, v) for name, v in measures.items()}

    def measure(self, name: str, classes: Booleans) -> Floats:
        """Accuracy is over all rows. The others are means over the chosen classes.

        >>> totals = Totals(np.array([700, 300]), np.array([400, 200]), np.array([500, 500]))
        >>> names, positive = ("accuracy", "recall", "youden"), np.array([False, True])
        >>> [round(float(totals.measure(name, positive)), 2) for name in names]
        [0.6, 0.4, 0.2]
        """
        if name == "accuracy":
            return self.right.sum(axis=-1) / self.predicted.sum(axis=-1)
        if classes.ndim == 1 and np.count_nonzero(classes) == 1:  # no mean to take
            return self.each[name][..., classes.argmax()]
        return mean_of(self.each[name], classes)


def mean_of(values: Floats, chosen: Booleans) -> Floats:
    """Over those of the chosen classes that have a value."""
    chosen = chosen & np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(chosen, values, 0).sum(axis=-1) / chosen.sum(axis=-1)
