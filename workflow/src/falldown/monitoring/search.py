"""Binary search with a head start. It finds the same places as `searchsorted`, only sooner."""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Guide:
    """Where each of many equal steps begins in a long sorted array, so searches start close."""

    values: Floats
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
        return cls(values, counts.cumsum() - counts, low, high, halvings)

    def search(self, keys: Floats) -> Integers:
        """How many values are below each key."""
        steps = _steps(keys.clip(self.low, self.high), self.low, self.high, self.starts.size)
        places = self.starts.take(steps)
        for power in reversed(range(self.halvings)):
            stride = 1 << power
            places += (self.values[stride - 1 :].take(places, mode="clip") < keys) * stride
        return np.minimum(places, self.values.size)  # a key above them all runs past the end


def _steps(values: Floats, low: float, high: float, count: int) -> Integers:
    return ((values - low) * ((count - 1) / (high - low))).astype(np.int64)
