"""Dependent rows: stretches of a game against that game's first half."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from falldown.reference.reference import Reference
from falldown.studies.classifiers import accuracy, fit, scores_of, some_rows, tree_entry
from falldown.studies.data.game_rows import load_rows
from falldown.studies.seeds import generator

STRETCHES_A_HALF = 8


def run(
    *,
    row_files: Sequence[Path],
    seed: int,
    alpha: float,
    tolerance: float,
    training_rows: int,
    attributes: Sequence[str],
    midfielders: str,
    tree: Mapping[str, Any],
) -> dict[str, pd.DataFrame]:
    """A tree watches a team that it was not trained on. Then the team plays on, or is replaced."""
    teams = [load_rows(path, attributes, midfielders) for path in row_files]
    rows = []
    for train in teams:
        rng = generator(seed, "stretches", train.name)
        used = some_rows(train.offensive.size, training_rows, rng)
        model = fit(tree_entry(tree), train.attributes[used], train.offensive[used], rng)
        halves = {
            team.name: list(
                zip(
                    np.array_split(scores_of(model, team.attributes), 2),
                    np.array_split(team.offensive, 2),
                    strict=True,
                )
            )
            for team in teams
            if team is not train
        }
        for name, (first, _) in halves.items():
            references = {
                "independent": Reference.from_scores(first[0]),
                "ordered": Reference.from_scores(first[0], times=np.arange(first[0].size)),
            }
            usual = accuracy(*first)
            for other, (_, second) in halves.items():
                parts = (np.array_split(array, STRETCHES_A_HALF) for array in second)
                for scores, labels in zip(*parts, strict=True):
                    verdicts = {
                        key: reference.check(scores, alpha=alpha, tolerance=tolerance).verdict
                        for key, reference in references.items()
                    }
                    fall = usual - accuracy(scores, labels)
                    names = {"train": train.name, "test": name, "other": other}
                    rows.append({**names, "same_game": other == name, "fall": fall, **verdicts})
    return {"stretches": pd.DataFrame(rows)}
