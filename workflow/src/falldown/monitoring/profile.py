"""Score profiles: distinct scores with their counts.

This is the paper's leaf compression. A tree's million scores shrink to one entry a leaf, and
nothing that a rank test needs is lost, whatever the scores are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from falldown.arrays import Floats, Integers, run_starts
from falldown.errors import InputError
from falldown.monitoring.search import Guide

TOP_SCORE = "top score"


@dataclass(frozen=True, eq=False)
class Profile:
    """Distinct scores in rising order, how often each occurs, and how many rows had none.

    >>> profile = Profile.of(np.array([0.8, 0.2, np.nan, 0.8]))
    >>> profile.values, profile.counts, profile.missing
    (array([0.2, 0.8]), array([1, 2]), 1)
    """

    values: Floats
    counts: Integers
    missing: int = 0
    size: int = field(init=False)  # the number of scores, without the missing ones

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", int(np.add.reduce(self.counts)))

    @classmethod
    def of(cls, scores: Floats) -> "Profile":
        ordered = scores.copy()
        ordered.sort()
        known = int(ordered.searchsorted(np.nan))  # NaN sorts last
        if known and (ordered[0] == -np.inf or ordered[known - 1] == np.inf):
            raise InputError(f"the score at index {np.isinf(scores).argmax()} is infinite")
        return cls._of_sorted_rows(ordered[:known], scores.size - known)

    @classmethod
    def _of_sorted_rows(cls, scores: Floats, missing: int) -> "Profile":
        starts = run_starts(scores)
        return cls(scores.take(starts[:-1]), starts[1:] - starts[:-1], missing)

    @classmethod
    def from_sorted(cls, values: Floats, counts: Integers, missing: int = 0) -> "Profile":
        """From rising values that may repeat."""
        starts = run_starts(values)[:-1]
        return cls(values[starts], np.add.reduceat(counts, starts), missing)

    @classmethod
    def pooled(cls, profiles: Sequence["Profile"]) -> "Profile":
        """The profile of several samples taken together."""
        if len(profiles) == 1:
            return profiles[0]
        values = np.concatenate([profile.values for profile in profiles])
        missing = sum(profile.missing for profile in profiles)
        if sum(profile.size for profile in profiles) < 2 * values.size:
            # With few ties, it is quicker to sort the rows than to carry the counts along.
            repeats = [p.values.repeat(p.counts - 1) for p in profiles if p.has_ties]
            values = np.concatenate([values, *repeats]) if repeats else values
            values.sort()
            return cls._of_sorted_rows(values, missing)
        counts = np.concatenate([profile.counts for profile in profiles])
        order = values.argsort(kind="stable")
        return cls.from_sorted(values[order], counts[order], missing)

    @property
    def has_ties(self) -> bool:
        return self.size > self.values.size

    @cached_property
    def cumulative(self) -> Integers:
        """Entry i counts the scores below values[i]. One more entry counts them all."""
        return np.append(0, self.counts.cumsum()) if self.has_ties else np.arange(self.size + 1)

    @cached_property
    def cubed_counts(self) -> float:
        """The sum that Wilcoxon's tie correction needs. As integers it would overflow."""
        if not self.has_ties:
            return float(self.size)
        counts = self.counts.astype(float)
        return float((counts * counts * counts).sum())

    @cached_property
    def largest_tie(self) -> float:
        """The share of the commonest score, or 0 if no score repeats."""
        return int(self.counts.max()) / self.size if self.has_ties else 0.0

    @cached_property
    def _guide(self) -> Guide | None:
        return Guide.of(self.values)

    def places(self, scores: Floats) -> Integers:
        """How many of the distinct scores are below each of the given ones."""
        # A guide pays when a long reference meets one short batch after another.
        if scores.size >= 500 and scores.shape[-1] <= self.values.size // 10 and self._guide:
            return self._guide.search(scores)
        return self.values.searchsorted(scores)

    def count_first(self, places: Integers) -> Integers:
        """How many rows the lowest so many distinct scores have between them."""
        return self.cumulative.take(places) if self.has_ties else places

    def count_below(self, scores: Floats | float) -> Integers:
        return self.cumulative[self.values.searchsorted(scores)]

    def count_up_to(self, scores: Floats) -> Integers:
        return self.cumulative[self.values.searchsorted(scores, "right")]

    def require_scores(self, name: str) -> None:
        if self.size == 0:
            cause = f"all {self.missing:,} are missing" if self.missing else "there are no rows"
            raise InputError(f"the {name} has no usable scores: {cause}")


def watched_columns(scores: Floats) -> list[Floats]:
    """The columns to test. With one for each class, the top score joins them, as the last."""
    if scores.ndim == 1:
        return [scores]
    if scores.ndim != 2 or scores.shape[1] == 0:
        raise InputError(f"scores must be a column or a table, but their shape is {scores.shape}")
    columns = list(scores.T)
    return columns if len(columns) == 1 else [*columns, scores.max(axis=1)]
