"""Many batches' profiles as the rows of one table.

A NumPy call takes about as long for ten scores as for a thousand. So small batches of the same
shape are tested together, and a single batch is a stack with one row.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from falldown.arrays import Booleans, Floats, Integers
from falldown.monitoring.profile import Profile

# Larger stacks would no longer fit in the processor's cache.
MOST_SCORES, MOST_ROWS = 50_000, 500


@dataclass(frozen=True, eq=False)
class Stack:
    """Profiles that have as many scores as each other, and as many distinct ones.

    >>> stack = Stack.of([Profile.of(np.array(s)) for s in ([0.1, 0.1, 0.6], [0.2, 0.7, 0.7])])
    >>> stack.count_below(np.array([0.5]))
    array([[2],
           [1]])
    """

    numbers: Sequence[int]  # for each row, the place of its batch in the caller's list
    size: int
    values: Floats
    counts: Integers
    cumulative: Integers  # for each row, as a profile has it

    @classmethod
    def of(cls, profiles: Sequence[Profile], numbers: Sequence[int] = (0,)) -> "Stack":
        first = profiles[0]
        if len(profiles) == 1:  # which may be too long to copy
            return cls(
                numbers, first.size, first.values[None], first.counts[None], first.cumulative[None]
            )
        values = np.array([profile.values for profile in profiles])
        if not first.has_ties:
            alike = (
                np.broadcast_to(a, (len(values), a.size)) for a in (first.counts, first.cumulative)
            )
            return cls(numbers, first.size, values, *alike)
        counts = np.array([profile.counts for profile in profiles])
        cumulative = np.zeros((len(counts), first.counts.size + 1), np.int64)
        counts.cumsum(axis=1, out=cumulative[:, 1:])
        return cls(numbers, first.size, values, counts, cumulative)

    @property
    def has_ties(self) -> bool:
        return self.size > self.values.shape[1]

    def where(self, chosen: Booleans) -> "Stack":
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen)
        numbers = [self.numbers[row] for row in rows.tolist()]
        return Stack(
            numbers, self.size, self.values[rows], self.counts[rows], self.cumulative[rows]
        )

    def count_below(self, scores: Floats) -> Integers:
        """For each batch, an array of the shape of `scores`."""
        rows = zip(self.values, self.cumulative, strict=True)
        return np.array([counts[values.searchsorted(scores)] for values, counts in rows])


def stacked(profiles: Sequence[Profile]) -> Iterator[Stack]:
    """Every profile is in one of the stacks, which knows it by its place in the list."""
    alike = defaultdict(list)
    for number, profile in enumerate(profiles):
        alike[profile.values.size, profile.size].append(number)
    for (distinct, _), numbers in alike.items():
        most = min(max(MOST_SCORES // distinct, 1), MOST_ROWS)
        for start in range(0, len(numbers), most):
            part = numbers[start : start + most]
            yield Stack.of([profiles[number] for number in part], part)
