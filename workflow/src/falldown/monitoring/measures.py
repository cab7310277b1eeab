"""The measures that the monitor watches, from a confusion matrix's diagonal and margins."""

from dataclasses import dataclass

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
        return cls(predicted, right, right + (predicted - right) @ mistakes)

    def each(self, name: str) -> Floats:
        """A measure for each class against the rest. NaN where it is undefined."""
        predicted, right, actual = self.predicted, self.right, self.actual
        rows = predicted.sum(axis=-1, keepdims=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            if name == "recall":
                return right / actual
            if name == "precision":
                return right / predicted
            if name == "f_score":
                return 2 * right / (predicted + actual)
            return right / actual - (predicted - right) / (rows - actual)

    def measure(self, name: str, classes: Booleans) -> Floats:
        """Accuracy is over all rows. The others are means over the chosen classes.

        >>> totals = Totals(np.array([700, 300]), np.array([400, 200]), np.array([500, 500]))
        >>> names, positive = ("accuracy", "recall", "youden"), np.array([False, True])
        >>> [round(float(totals.measure(name, positive)), 2) for name in names]
        [0.6, 0.4, 0.2]
        """
        if name == "accuracy":
            return self.right.sum(axis=-1) / self.predicted.sum(axis=-1)
        return mean_of(self.each(name), classes)


def mean_of(values: Floats, chosen: Booleans) -> Floats:
    """Over those of the chosen classes that have a value."""
    chosen = chosen & np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(chosen, values, 0).sum(axis=-1) / chosen.sum(axis=-1)
