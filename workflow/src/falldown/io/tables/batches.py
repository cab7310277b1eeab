"""Count a table's scores into batches as they stream by, so that memory holds no rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from falldown.arrays import Floats, run_starts
from falldown.errors import InputError, naming
from falldown.io.tables.block import Block
from falldown.labels import normalised
from falldown.monitoring.profile import Profile, watched_columns

MOST_BATCHES = 100_000
MOST_DISTINCT_SCORES = 100_000_000
MOST_WAITING = 2_000_000  # scores held before they are counted
NO_NAME = "(empty)"
TIME_OF_DAY = r"[T ,]+\d{1,2}:\d\d.*$"

Batch = tuple[str, list[Profile]]  # its name, and a profile for each watched column


class Tally:
    """One batch's scores so far."""

    def __init__(self, columns: int) -> None:
        self.waiting = [np.empty((0, columns))]
        self.counted: list[list[Profile]] = []

    def count(self) -> None:
        table, self.waiting = np.concatenate(self.waiting), [np.empty_like(self.waiting[0])]
        self.counted.append([Profile.of(column) for column in watched_columns(table)])
        # Tied scores pool into next to nothing. Others are pooled once, at the end.
        if 2 * self.counted[-1][-1].values.size < len(table):
            while len(self.counted) > 1 and self._distinct(-2) <= 2 * self._distinct(-1):
                self.counted[-2:] = [_pooled(self.counted[-2:])]

    def _distinct(self, part: int) -> int:
        return sum(profile.values.size for profile in self.counted[part])

    def distinct(self) -> int:
        return sum(map(self._distinct, range(len(self.counted))))

    def profiles(self) -> list[Profile]:
        if len(self.waiting) > 1 or not self.counted:
            self.count()
        return _pooled(self.counted)


def _pooled(parts: Sequence[Sequence[Profile]]) -> list[Profile]:
    return [Profile.pooled(column) for column in zip(*parts, strict=True)]


class Tallies:
    """Several batches' tallies, which share one allowance of waiting scores."""

    def __init__(self, columns: int) -> None:
        self.by_name: dict[str, Tally] = defaultdict(lambda: Tally(columns))
        self.waiting = 0

    def add(self, name: str, scores: Floats) -> None:
        self.by_name[name].waiting.append(scores)
        self.waiting += scores.size
        if self.waiting > MOST_WAITING:
            self.waiting = 0
            for tally in self.by_name.values():
                if len(tally.waiting) > 1:
                    tally.count()
            if sum(tally.distinct() for tally in self.by_name.values()) > MOST_DISTINCT_SCORES:
                raise InputError(
                    f"has more than the limit of {MOST_DISTINCT_SCORES:,} distinct scores"
                )

    def take(self, name: str) -> list[Profile]:
        profiles = self.by_name[name].profiles()
        del self.by_name[name]
        return profiles


def _scores(block: Block, columns: Sequence[str]) -> Floats:
    return np.column_stack([block.numbers(name) for name in columns])


def _require_few(batches: int, advice: str) -> None:
    if batches > MOST_BATCHES:
        raise InputError(f"splits into more than the limit of {MOST_BATCHES:,} batches: {advice}")


def one_batch(blocks: Iterable[Block], columns: Sequence[str]) -> list[Profile]:
    tallies = Tallies(len(columns))
    for block in blocks:
        tallies.add("", _scores(block, columns))
    return tallies.take("")


def batches_of_size(blocks: Iterable[Block], columns: Sequence[str], size: int) -> Iterator[Batch]:
    """Consecutive rows. The last batch has what is left."""
    tallies, rows = Tallies(len(columns)), 0
    for block in blocks:
        _require_few(-(-(rows + len(block)) // size), "raise --batch-size")
        ends = range(size - rows % size, len(block), size)
        for part in np.split(_scores(block, columns), ends):
            tallies.add("", part)
            rows += len(part)
            if rows % size == 0:
                yield f"rows {rows - size + 1}-{rows}", tallies.take("")
    if rows % size:
        yield f"rows {rows - rows % size + 1}-{rows}", tallies.take("")


def batches_by_column(
    blocks: Iterable[Block],
    columns: Sequence[str],
    by: str,
    *,
    period: str | None,
    date_format: str | None,
) -> Iterator[Batch]:
    """A batch for each value of `by`, as they first appear, or for each period, in time order."""
    tallies = Tallies(len(columns))
    for block in blocks:
        codes, names = block.texts(by, cut=TIME_OF_DAY if period else None)
        _require_few(len(tallies.by_name.keys() | names), "for times, add --period")
        order = codes.astype(np.min_scalar_type(len(names))).argsort(kind="stable")
        groups = np.split(_scores(block, columns)[order], run_starts(codes[order])[1:-1])
        for name, part in zip(names, groups, strict=True):
            tallies.add(name or NO_NAME, part)

    # Values that differ only in letter case or the form of accents are one batch.
    keys = {value: normalised(value) for value in tallies.by_name}
    if period and (dates := [value for value in keys if value != NO_NAME]):
        from falldown.io.tables.dates import period_names  # imports pandas

        with naming(f"column {by!r}"):
            keys |= dict(zip(dates, period_names(dates, period, date_format), strict=True))
    members = defaultdict(list)
    for value, key in keys.items():
        members[key].append(value)
    for key in sorted(members, key=lambda key: (key == NO_NAME, key)) if period else members:
        parts = {value: tallies.take(value) for value in members[key]}
        commonest = max(parts, key=lambda value: parts[value][-1].size)
        yield key if period else commonest, _pooled(list(parts.values()))
