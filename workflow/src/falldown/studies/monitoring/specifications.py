"""The RoboCup experiment under every combination of the choices that the paper leaves unsaid."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from falldown.errors import naming
from falldown.studies.classifiers import fit, tree_entry
from falldown.studies.data.game_rows import Stored, choose_rows, read_rows
from falldown.studies.monitoring.cell_analysis import CHOICES, tree_size
from falldown.studies.monitoring.cross_application import cell_names
from falldown.studies.monitoring.leaves import cut, leaf_counts, tree_cells
from falldown.studies.monitoring.specification_summary import describe
from falldown.studies.seeds import generator

COUNTERS = {"cumulative": ["actions"], "recent": ["recent_actions"], "none": []}
OPEN_GROUPS = ("actions", "recent_actions", "team", "shirt")


def run(
    *,
    training_files: Sequence[Path],
    test_files: Sequence[Path],
    seed: int,
    attributes: Sequence[str],
    frames: int,
    depths: Sequence[int | None],
    **options: Sequence[str],
) -> dict[str, pd.DataFrame]:
    """One game's trees in each specification whose attributes all the logs can give."""
    sets = {path: read_rows(path, frames) for path in test_files}
    training, tests = [sets[path] for path in training_files], list(sets.values())
    rows: list[dict[str, Any]] = []
    for values in product(*options.values()):
        choices = dict(zip(options, values, strict=True))
        groups = _groups(choices, attributes)
        if groups and all(group in stored for group in groups for stored in tests):
            rows += _cells(training, tests, choices, groups, depths, seed)
    return {"specifications": pd.DataFrame(rows)}


def held_out(
    *,
    specifications: pd.DataFrame,
    printed: pd.DataFrame,
    fallen_below: float,
    known_files: Sequence[Path],
    new_files: Sequence[Path],
    seed: int,
    attributes: Sequence[str],
    frames: int,
) -> dict[str, pd.DataFrame]:
    """The closest specification and the default one, on the cells that a new game is part of."""
    known, new = ([read_rows(path, frames) for path in files] for files in (known_files, new_files))
    summaries = [
        {"role": "printed", "games": "the paper's"} | describe(printed, printed, fallen_below)
    ]
    cells = [pd.DataFrame(columns=["role"])]
    for chosen in specifications.dropna(subset="role").to_dict("records"):
        summaries.append(chosen | {"games": "seen"})
        choices = {key: chosen[key] for key in CHOICES if key != "tree"}
        groups = _groups(choices, attributes)
        depth = None if chosen["tree"] == tree_size(None) else int(chosen["tree"].split()[-1])
        if new and all(group in stored for group in groups for stored in new):
            found = pd.DataFrame(
                row
                for training, tests in ((known, new), (new, known + new))
                for row in _cells(training, tests, choices, groups, [depth], seed)
            )
            cells.append(found.assign(role=chosen["role"]))
            summaries.append(
                chosen | {"games": "held out"} | describe(found, printed, fallen_below)
            )
    return {"held_out": pd.DataFrame(summaries), "held_out_cells": pd.concat(cells)}


def _groups(choices: Mapping[str, str], attributes: Sequence[str]) -> list[str]:
    settled = [group for group in attributes if group not in OPEN_GROUPS]
    optional = {"team": choices["team_attributes"], "shirt": choices["shirt_number"]}
    added = [group for group, choice in optional.items() if choice == "with"]
    return [*settled, *added, *COUNTERS[choices["counters"]]]


def _cells(
    training: Sequence[Stored],
    tests: Sequence[Stored],
    choices: Mapping[str, str],
    groups: Sequence[str],
    depths: Sequence[int | None],
    seed: int,
) -> Iterator[dict[str, Any]]:
    """Each tree is grown once, in full, and then cut back to every depth."""
    test_rows = [choose_rows(stored, groups, choices["midfielders"]) for stored in tests]
    for stored in training:
        train = choose_rows(stored, groups, choices["midfielders"])
        rng = generator(seed, "specifications", train.name)
        with naming(train.name):
            model = fit(tree_entry({}), train.attributes, train.offensive, rng)
        counts = [
            leaf_counts(model, rows.attributes, rows.offensive) for rows in [train, *test_rows]
        ]
        for depth in depths:
            merged = cut(model, depth, np.array(counts))
            for test, cell in zip(test_rows, tree_cells(merged[0], merged[1:]), strict=True):
                yield {**choices, "tree": tree_size(depth), **cell_names(train, test), **cell}
