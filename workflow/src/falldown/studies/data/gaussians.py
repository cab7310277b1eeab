"""The paper's synthetic data: two Gaussian classes in the unit cube."""

import numpy as np

from falldown.arrays import Booleans, Floats


def two_gaussians(
    rng: np.random.Generator, rows: int, separation: float, *, dimensions: int, deviation: float
) -> tuple[Floats, Booleans]:
    """Equal classes, each `separation` deviations from the cube's middle along its diagonal.

    A negative separation means that the centres have crossed.
    """
    labels = rng.permutation(rows) < rows // 2
    offsets = np.where(labels, 1, -1) * separation * deviation / np.sqrt(dimensions)
    points = rng.normal(0.5 + offsets[:, None], deviation, size=(rows, dimensions))
    return points.clip(0, 1), labels
