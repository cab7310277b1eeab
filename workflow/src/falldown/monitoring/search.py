"""Binary search with a head start. It finds the same places as `searchsorted`, only sooner."""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Guide:
    """Where each of many equal steps begins in a long sorted array, so searches start close."""

    values: Floats
    starts: np.ndarray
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
        return cls(values, (counts.cumsum() - counts).astype(np.uint32), low, high, halvings)

    def search(self, keys: Floats) -> Integers:
        """How many values are below each key."""
        flat = keys.ravel()
        steps = _steps(flat.clip(self.low, self.high), self.low, self.high, self.starts.size)
        places = self.starts.take(steps).astype(np.int64)
        # Most steps hold a value or none. Only the keys in fuller ones need the binary search.
        places += self.values.take(places, mode="clip") < flat
        further = np.flatnonzero(self.values.take(places, mode="clip") < flat)
        found, sought = places.take(further), flat.take(further)
        for power in reversed(range(self.halvings)):
            stride = 1 << power
            found += (self.values[stride - 1 :].take(found, mode="clip") < sought) * stride
        places[further] = np.minimum(found, self.values.size)  # a key may be above them all
        return places.reshape(keys.shape)


def _steps(values: Floats, low: float, high: float, count: int) -> Integers:
    return ((values - low) * ((count - 1) / (high - low))).astype(np.int64)
