"""All that a reference knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from falldown import defaults
from falldown.arrays import Booleans, Floats, Integers
from falldown.display import Displayed
from falldown.monitoring.calibration import Calibration, Cells
from falldown.monitoring.measures import Totals
from falldown.monitoring.order import Variation
from falldown.monitoring.profile import Profile
from falldown.monitoring.summary import Summary, class_cells, counted


@dataclass(frozen=True, eq=False)
class Baseline:
    """One score column of a reference."""

    name: str
    profile: Profile
    variation: tuple[Variation, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Known(Displayed):
    baselines: tuple[Baseline, ...]
    calibration: Calibration | None = None
    positive: str | None = None
    cutoff: float | None = None  # of a single column; None if it is not known
    classes: tuple[str, ...] = ()  # its labels; with a column for each class, in the columns' order
    predicted: Integers | None = None  # with many columns, the rows predicted as each class
    # Failures that its own stretches show, each with the largest batch that they excuse.
    seasonal: Mapping[str, float] = field(default_factory=dict)
    label_column: str | None = None
    version: int = 2  # of the format that it was first saved in

    @property
    def top(self) -> Profile:
        """The one column, or the top score. It lacks a score wherever any column does."""
        return self.baselines[-1].profile

    @property
    def class_count(self) -> int:
        return max(2, len(self.baselines) - 1)

    @cached_property
    def class_names(self) -> list[str]:
        """For messages."""
        if len(self.baselines) > 1:
            return [repr(baseline.name) for baseline in self.baselines[:-1]]
        return ["the negative class", "the positive class"]

    @cached_property
    def cells(self) -> Cells:
        assert self.calibration is not None
        return Cells.of(self.calibration, self.top, self.class_count)

    @cached_property
    def edges(self) -> Floats:
        """Where one cell's scores end and the next one's begin."""
        if self.calibration is None:
            return np.empty(0)
        edges, cutoff = self.calibration.edges, self.calibration.cutoff
        return edges if cutoff is None else np.union1d(edges, [cutoff])

    @property
    def knows_classes(self) -> bool:
        """Format 1 kept nothing by class for many classes."""
        return len(self.baselines) == 1 or self.predicted is not None

    @cached_property
    def estimated_totals(self) -> Totals:
        """As a batch with the reference's own scores would have them estimated."""
        return self.cells.expected(self.cells.rows)

    @cached_property
    def totals(self) -> Totals:
        """As the reference's labels had them."""
        by_class = self.calibration.by_class if self.calibration else None
        if by_class is None:
            return self.estimated_totals
        matrix = by_class.confusion.astype(float)
        return Totals(matrix.sum(axis=1), matrix.diagonal(), matrix.sum(axis=0))

    @cached_property
    def measures(self) -> dict[str, float]:
        """The reference's own accuracy, recall and so on. Empty without labels."""
        if self.calibration is None:
            return {}
        names = defaults.MEASURES if self.knows_classes else ("accuracy",)
        return {n: float(self.totals.measure(n, self.reported(self.totals))) for n in names}

    def reported(self, totals: Totals) -> Booleans:
        """The classes that measures are of: the positive one, or all that have rows."""
        if len(self.baselines) == 1:
            return np.array([False, True])
        return (
            np.array(self.classes) == self.positive
            if self.positive in self.classes
            else totals.actual >= 0.5
        )

    def cell_of(self, table: Floats) -> Integers:
        if len(self.baselines) > 1:
            return class_cells(table, self.edges)
        return self.edges.searchsorted(table.ravel(), "right")

    def rows_in_cells(self, batch: Summary) -> Floats:
        if batch.cells:
            return counted(batch.cells, self.class_count * (self.edges.size + 1))
        scores = batch.columns[-1]
        return np.diff(np.concatenate([[0], scores.count_below(self.edges), [scores.size]])).astype(
            float
        )

    @cached_property
    def usual_predictions(self) -> Floats | None:
        """None for scores without a cut-off."""
        if len(self.baselines) > 1:
            return None if self.predicted is None else self.predicted.astype(float)
        return (
            None if self.cutoff is None else np.array(self.predictions(Summary([self.top])), float)
        )

    def predictions(self, batch: Summary) -> Sequence[float]:
        """The rows predicted as each class."""
        if batch.cells:
            return self.rows_in_cells(batch).reshape(self.class_count, -1).sum(axis=1).tolist()
        assert self.cutoff is not None
        scores = batch.columns[-1]
        positive = int(np.add.reduce(scores.counts[scores.values.searchsorted(self.cutoff) :]))
        return scores.size - positive, positive

    def _headline(self) -> dict[str, Any]:
        return {"rows": self.top.size, "classes": self.class_count, **self.measures}

    def _records(self) -> Any:
        return [self._headline()]
