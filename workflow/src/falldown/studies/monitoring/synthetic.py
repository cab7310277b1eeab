"""Table 1.1: a tree learns the first of several Gaussian data sets, and is applied to all."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from falldown.arrays import Booleans, Floats
from falldown.monitoring.profile import Profile
from falldown.studies.classifiers import Entry, fit, scores_of, tree_entry
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.monitoring.cell import cell
from falldown.studies.seeds import generator


def scored_sets(
    entry: Entry, seed: int, run: int, rows: int, separations: Sequence[float], **shape: Any
) -> list[tuple[Floats, Booleans]]:
    """Each data set's scores and labels, in one run."""
    sets = [
        two_gaussians(generator(seed, "synthetic", run, number), rows, separation, **shape)
        for number, separation in enumerate(separations)
    ]
    model = fit(entry, *sets[0], generator(seed, "synthetic", run, entry["name"]))
    return [(scores_of(model, points), labels) for points, labels in sets]


def cells(sets: Sequence[tuple[Floats, Booleans]]) -> Iterator[dict[str, Any]]:
    training = Profile.of(sets[0][0])
    for number, (scores, labels) in enumerate(sets, start=1):
        yield {"data_set": number, **cell(training, scores, labels)}


def run(*, seed: int, seeds: int, tree: Mapping[str, Any], **data: Any) -> dict[str, pd.DataFrame]:
    """The table is the first run, as the paper had one. The other runs give its spread."""
    rows, profiles = [], []
    for number in range(seeds):
        sets = scored_sets(tree_entry(tree), seed, number, **data)
        rows += [{"seed": number, **row} for row in cells(sets)]
        if number == 0:
            profiles = [Profile.of(scores) for scores, _ in sets]
    runs = pd.DataFrame(rows)
    scores = pd.concat(
        pd.DataFrame({"data_set": number, "score": profile.values, "count": profile.counts})
        for number, profile in enumerate(profiles, start=1)
    )
    first = runs[runs.seed == 0].drop(columns="seed")
    return {
        "table_1_1": first.assign(fitted_separation=data["separations"]),
        "runs": runs,
        "score_profiles": scores,
    }
