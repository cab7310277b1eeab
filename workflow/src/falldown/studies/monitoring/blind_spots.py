"""What the paper says in prose about the synthetic setting: what is seen, and what is not."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from falldown.monitoring.comparison import compare
from falldown.studies.classifiers import Entry, accuracy, fit, scores_of, tree_entry
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.monitoring.synthetic import cells, data_sets, trained
from falldown.studies.seeds import generator

BATCHES_A_SEED = 10


def run(
    *,
    seed: int,
    seeds: int,
    alpha: float,
    batch_rows: int,
    classifiers: Sequence[Entry],
    tree: Mapping[str, Any],
    **data: Any,
) -> dict[str, pd.DataFrame]:
    others = [
        {"classifier": entry["name"], "seed": number, **row}
        for number in range(seeds)
        for sets in [data_sets(seed, number, **data)]
        for entry in classifiers
        for row in cells(trained(entry, sets, seed, number), sets)
    ]
    changes = [
        {"seed": number, **row}
        for number in range(seeds)
        for row in _changes(generator(seed, "blind", number), tree, batch_rows, alpha, **data)
    ]
    return {"other_classifiers": pd.DataFrame(others), "blind_spots": pd.DataFrame(changes)}


def _changes(
    rng: np.random.Generator,
    tree: Mapping[str, Any],
    batch_rows: int,
    alpha: float,
    rows: int,
    separations: Sequence[float],
    **shape: Any,
) -> Iterator[dict[str, Any]]:
    """Test the scores, and each variable alone, against held-out rows."""
    training, held_out = (two_gaussians(rng, rows, separations[0], **shape) for _ in range(2))
    model = fit(tree_entry(tree), *training, rng)
    reference, reference_scores = held_out[0], scores_of(model, held_out[0])
    dimensions = shape["dimensions"]
    for _ in range(BATCHES_A_SEED):
        points, labels = two_gaussians(rng, batch_rows, separations[0], **shape)
        # Each variable is symmetric about 0.5, so mirroring leaves its own distribution as it is.
        mirrored = np.where(np.arange(dimensions) < dimensions // 2, 1 - points, points)
        batches = {
            "nothing": (points, labels),
            "half the variables mirrored": (mirrored, labels),
            "labels swapped": (points, ~labels),
        }
        for change, (batch, truth) in batches.items():
            scores = scores_of(model, batch)
            on_scores = compare(reference_scores, scores)
            least_p = min(compare(a, b).ks_p for a, b in zip(reference.T, batch.T, strict=True))
            yield {
                "change": change,
                "accuracy": accuracy(scores, truth),
                "ks_d": on_scores.ks_d,
                "scores_flag": on_scores.ks_p <= alpha,
                "variables_flag": least_p <= alpha / dimensions,
            }
