"""All that a verdict needs to know of a batch, as counts that can be added up part by part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.profile import Profile, watched_columns

MOST_HELD = 200_000  # distinct scores
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Summary:
    """Profiles count any numbers, so they serve for the numbers of cells too."""

    columns: list[Profile]  # the scores, with the top score last
    cells: Profile | None = None  # with many classes: predicted class x steps + step
    outcomes: Profile | None = None  # of labelled rows: cell x (classes + 1) + true class

    @classmethod
    def of(cls, table: Floats, edges: Floats | None = None) -> "Summary":
        """`edges` part the steps of the top score."""
        columns = watched_columns(table)
        profiles = list(map(Profile.of, columns))
        if len(columns) == 1:
            return cls(profiles)
        scored = ~np.isnan(columns[-1])
        cells = class_cells(table, np.empty(0) if edges is None else edges)
        return cls(profiles, Profile.of(cells[scored].astype(float)))

    @classmethod
    def pooled(cls, parts: Sequence["Summary"]) -> "Summary":
        if len(parts) == 1:
            return parts[0]

        def together(profiles: list[Profile | None]) -> Profile | None:
            present = [profile for profile in profiles if profile]
            return Profile.pooled(present) if present else None

        columns = zip(*(part.columns for part in parts), strict=True)
        return cls(
            list(map(Profile.pooled, columns)),
            together([part.cells for part in parts]),
            together([part.outcomes for part in parts]),
        )

    @property
    def labelled(self) -> int:
        return self.outcomes.size if self.outcomes else 0

    @property
    def distinct(self) -> int:
        """The distinct scores of all columns, which is what the summary takes of memory."""
        return sum([profile.values.size for profile in self.columns])


def in_parts(batches: Iterable[T], distinct: Callable[[T], int]) -> Iterator[list[T]]:
    """Lists of batches to judge together: many small ones, or a single large one."""
    part, held = [], 0
    for batch in batches:
        part.append(batch)
        if (held := held + distinct(batch)) >= MOST_HELD:
            yield part
            part, held = [], 0
    if part:
        yield part


def class_cells(table: Floats, edges: Floats) -> Integers:
    return table.argmax(axis=1) * (edges.size + 1) + edges.searchsorted(table.max(axis=1), "right")


def counted(codes: Profile, size: int) -> Floats:
    """How often each whole number below `size` occurs."""
    return np.bincount(codes.values.astype(int), codes.counts, size).astype(float)
