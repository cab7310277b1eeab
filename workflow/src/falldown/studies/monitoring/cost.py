"""Section 1.2.1: does the method's time grow in proportion to the rows?"""

import sys
import time
import timeit
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

from falldown.arrays import Floats
from falldown.monitoring.comparison import compare
from falldown.studies.classifiers import fit, scores_of, tree_entry
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.seeds import generator

SPAN = 32  # the larger size over the smaller


def run(*, seed: int, tree: Mapping[str, Any], separations: list[float], **shape: Any) -> dict:
    """Time ~ rows^power. The power is rounded, so that every machine gives the same table."""
    rng = generator(seed, "cost")
    points, labels = two_gaussians(rng, 20_000 * SPAN, separations[0], **shape)
    model = fit(tree_entry(tree), points[:10_000], labels[:10_000], rng)

    def by_scores(known: Floats, new: Floats) -> object:
        return compare(scores_of(model, known), scores_of(model, new))

    # The paper's foil, which shows that this measurement can give another answer.
    methods = {
        "scores": (by_scores, 10_000),
        "nearest neighbours": (pairwise_distances_argmin, 600),
    }
    rows = [
        (name, size, size * SPAN, round(growth(name, work, points, size)))
        for name, (work, size) in methods.items()
    ]
    return {"cost": pd.DataFrame(rows, columns=["method", "from_rows", "to_rows", "power"])}


def growth(name: str, work: Callable[[Floats, Floats], object], points: Floats, size: int) -> float:
    def seconds(rows: int, tries: int) -> float:
        halves = points[:rows], points[rows : 2 * rows]
        return min(
            timeit.repeat(lambda: work(*halves), timer=time.process_time, repeat=tries, number=1)
        )

    short, long = seconds(size, 5), seconds(size * SPAN, 1)  # noise matters only in a short time
    print(f"{name}: {short:.4f} s and {long:.4f} s", file=sys.stderr)
    return float(np.log(long / short) / np.log(SPAN))
