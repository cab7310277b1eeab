"""Two faster ways to do what sorting and binary search would. The results are the same."""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers

SLOT_BITS = 12
PROBED_SCORES = 256
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


def mostly_tied(scores: Floats) -> bool:
    """Whether there are many scores, and a few of them taken at even steps mostly repeat."""
    if scores.size < 16 * PROBED_SCORES:
        return False
    probe = np.sort(scores[:: scores.size // PROBED_SCORES])
    return bool(2 * np.count_nonzero(probe[1:] == probe[:-1]) > probe.size)


def count_by_hash(scores: Floats) -> tuple[Floats, Integers, Floats]:
    """Count tied scores in a hash table, without sorting them.

    Gives each slot's score and count, and then the scores that found their slot taken or are NaN.
    """
    hashed = scores.view(np.uint64) * SCRAMBLE
    hashed >>= np.uint64(64 - SLOT_BITS)
    slots = hashed.view(np.int64)
    owners = np.zeros(1 << SLOT_BITS)
    owners[slots] = scores
    displaced = np.flatnonzero(owners.take(slots) != scores)
    counts = np.bincount(slots, minlength=owners.size)
    np.subtract.at(counts, slots[displaced], 1)
    used = np.flatnonzero(counts > 0)
    return owners[used], counts[used], scores[displaced]


@dataclass(frozen=True, eq=False)
class Guide:
    """Where each of many equal steps begins in a long sorted array, so searches start close."""

    values: Floats  # followed by infinities, as room for the longest search
    starts: Integers
    low: float
    high: float
    halvings: int

    @classmethod
    def of(cls, values: Floats) -> "Guide | None":
        """None where the values are too crowded in places for equal steps to help."""
        low, high = float(values[0]), float(values[-1])
        if not 1e-200 < high - low < 1e200:
            return None
        counts = np.bincount(_steps(values, low, high, values.size), minlength=values.size)
        halvings = int(counts.max()).bit_length()
        if halvings > 10:
            return None
        padded = np.append(values, np.full(1 << halvings, np.inf))
        return cls(padded, counts.cumsum() - counts, low, high, halvings)

    def search(self, keys: Floats) -> Integers:
        """How many values are below each key."""
        steps = _steps(keys.clip(self.low, self.high), self.low, self.high, self.starts.size)
        places = self.starts.take(steps)
        for power in reversed(range(self.halvings)):
            stride = 1 << power
            places += (self.values[stride - 1 :].take(places) < keys) * stride
        return places


def _steps(values: Floats, low: float, high: float, count: int) -> Integers:
    return ((values - low) * ((count - 1) / (high - low))).astype(np.int64)
