"""The paper's synthetic data: two Gaussian classes in the unit cube."""

import numpy as np

from falldown.arrays import Booleans, Floats


def two_gaussians(
    rng: np.random.Generator,
    rows: int,
    separation: float,
    *,
    dimensions: int,
    deviation: float,
    middle: float = 0,
) -> tuple[Floats, Booleans]:
    """Equal classes, each `separation` deviations from a point on the cube's diagonal.

    That point is `middle` deviations from the cube's centre. A negative separation means that the
    classes have crossed.
    """
    labels = rng.permutation(rows) < rows // 2
    offsets = (middle + np.where(labels, 1, -1) * separation) * deviation / np.sqrt(dimensions)
    points = rng.normal(0.5 + offsets[:, None], deviation, size=(rows, dimensions))
    return points.clip(0, 1), labels
