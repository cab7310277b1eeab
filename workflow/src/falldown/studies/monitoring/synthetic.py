"""Table 1.1: a tree learns the first of several Gaussian data sets, and is applied to all."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from falldown.arrays import Booleans, Floats
from falldown.studies.classifiers import Entry, fit, tree_entry
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.monitoring.cell import Scoring, cell
from falldown.studies.monitoring.cell_analysis import tree_size
from falldown.studies.monitoring.leaves import cut, leaf_counts, tree_cells
from falldown.studies.seeds import generator

Sets = list[tuple[Floats, Booleans]]


def data_sets(
    seed: int,
    run: int,
    *,
    rows: int,
    separations: Sequence[float],
    one_moves: bool = False,
    **shape: Any,
) -> Sets:
    """With `one_moves`, the negative class stays where it was and the other comes all the way."""
    return [
        two_gaussians(
            generator(seed, "synthetic", run, number),
            rows,
            separation,
            middle=separation - separations[0] if one_moves else 0,
            **shape,
        )
        for number, separation in enumerate(separations)
    ]


def trained(entry: Entry, sets: Sets, seed: int, run: int) -> Any:
    return fit(entry, *sets[0], generator(seed, "synthetic", run, entry["name"]))


def cells(model: Any, sets: Sets) -> Iterator[dict[str, Any]]:
    scorings = [Scoring.of(model, *rows) for rows in sets]
    for number, scoring in enumerate(scorings, start=1):
        yield {"data_set": number, **cell(scorings[0], scoring)}


def run(*, seed: int, seeds: int, tree: Mapping[str, Any], **data: Any) -> dict[str, pd.DataFrame]:
    """The table is the first run, as the paper had one. The other runs give its spread."""
    rows, one_centre, profiles = [], [], []
    for number in range(seeds):
        sets = data_sets(seed, number, **data)
        model = trained(tree_entry(tree), sets, seed, number)
        rows += [{"seed": number, **row} for row in cells(model, sets)]
        lopsided = data_sets(seed, number, one_moves=True, **data)
        one_centre += [{"seed": number, **row} for row in cells(model, lopsided)]
        if number == 0:
            profiles = [Scoring.of(model, *rows).scores for rows in sets]
    runs = pd.DataFrame(rows)
    scores = pd.concat(
        pd.DataFrame({"data_set": number, "score": profile.values, "count": profile.counts})
        for number, profile in enumerate(profiles, start=1)
    )
    first = runs[runs.seed == 0].drop(columns="seed")
    return {
        "table_1_1": first.assign(fitted_separation=data["separations"]),
        "runs": runs,
        "one_centre": pd.DataFrame(one_centre),
        "score_profiles": scores,
    }


def specifications(
    *, seed: int, seeds: int, depths: Sequence[int | None], leaves: Sequence[int], **data: Any
) -> dict[str, pd.DataFrame]:
    """The same data under trees of other sizes, which the paper does not state either."""
    rows = []
    deepest = None if None in depths else max(filter(None, depths))
    for number in range(seeds):
        sets = data_sets(seed, number, **data)
        for least in leaves:
            entry = tree_entry({"max_depth": deepest, "min_samples_leaf": least})
            model = trained(entry, sets, seed, number)
            counts = np.array([leaf_counts(model, *labelled) for labelled in sets])
            for depth in depths:
                merged = cut(model, depth, counts)
                about = {"tree": tree_size(depth), "least_leaf": least, "seed": number}
                found = enumerate(tree_cells(merged[0], merged), start=1)
                rows += [{**about, "data_set": place, **row} for place, row in found]
    return {"specification_runs": pd.DataFrame(rows)}
