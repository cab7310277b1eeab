"""A classifier of many classes: each class against the rest, and the mean over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from falldown import defaults
from falldown.arrays import Booleans, Floats, Integers
from falldown.evaluation.bootstrap import Bootstrap
from falldown.evaluation.summary import Evaluation, Measured
from falldown.evaluation.tango import Interval

AVERAGED = (*(name for name in defaults.RANKED_BY if name != "accuracy"), "cauc")


@dataclass(frozen=True, eq=False, repr=False)
class ManyClasses(Measured):
    """Accuracy is over all rows. Other measures are means over the classes that have rows.

    Attributes
    ----------
    by_class
        Each class's `Evaluation` against the rest. The class with the top score is predicted.

    Examples
    --------
    >>> from falldown import evaluate
    >>> result = evaluate([0, 1, 2], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.6, 0.3]])
    >>> result.by_class["2"].confusion.sensitivity, round(result.row()["accuracy"], 2)
    (0.0, 0.67)
    """

    by_class: dict[str, Evaluation]
    classes: Integers  # each row's true one
    right: Booleans
    confidence: float

    @classmethod
    def of(
        cls, classes: Integers, table: Floats, names: Sequence[str], confidence: float
    ) -> "ManyClasses":
        predicted = table.argmax(axis=1)
        by_class = {
            name: Evaluation.of(
                classes == k,
                table[:, k],
                predicted == k,
                positive=name,
                cutoff=np.nan,
                confidence=confidence,
            )
            for k, name in enumerate(names)
        }
        return cls(by_class, classes, predicted == classes, confidence)

    @property
    def present(self) -> list[Evaluation]:
        return [one for one in self.by_class.values() if one.has_both_classes]

    def row(self, prevalence: float | None = None) -> dict[str, Any]:
        """The means by name. One that a class lacks is the mean over the other classes."""
        rows = [one.row() for one in self.present]
        return {"accuracy": float(self.right.mean())} | {
            n: float(_mean([r[n] for r in rows])) for n in AVERAGED
        }

    def resampled(self, bootstrap: Bootstrap, rng: np.random.Generator) -> dict[str, Floats]:
        each = [one.resampled(bootstrap, rng) for one in self.present]
        return {name: _mean([draws[name] for draws in each]) for name in AVERAGED}

    def intervals(self, prevalence: float | None = None) -> dict[str, Interval]:
        """The wider of the bootstrap's interval and the classes' own, joined as if independent."""
        return self._intervals

    @cached_property
    def _intervals(self) -> dict[str, Interval]:
        from falldown.evaluation.intervals import proportion

        bootstrap = Bootstrap.of(
            self.classes, [one.scores for one in self.present] or [self.right.astype(float)]
        )
        draws, means = self.resampled(bootstrap, np.random.default_rng(0)), self.row()
        each = [(one.row(), one.intervals()) for one in self.present]
        found = {"accuracy": proportion(int(self.right.sum()), self.right.size, self.confidence)}
        for name in AVERAGED:
            defined = [(row[name], ends[name]) for row, ends in each if np.isfinite(row[name])]
            ends = np.array(
                [[value - interval.low, interval.high - value] for value, interval in defined]
            ).reshape(-1, 2)
            joined = np.sqrt((ends**2).sum(axis=0)) / (len(ends) or np.nan)
            # The bootstrap may not reach further than the classes' own intervals could.
            widest = ends.sum(axis=0) / (len(ends) or np.nan)
            below, above = np.fmin(
                np.fmax(joined, bootstrap.margin(np.atleast_1d(draws[name]), self.confidence)),
                widest,
            )
            found[name] = Interval(float(means[name] - below), float(means[name] + above))
        return found


def _mean(values: Sequence[Any]) -> Floats:
    """Over the first axis, without what is undefined."""
    table = np.array(values, float)
    defined = ~np.isnan(table)
    with np.errstate(invalid="ignore"):
        return np.where(defined, table, 0).sum(axis=0) / defined.sum(axis=0)
