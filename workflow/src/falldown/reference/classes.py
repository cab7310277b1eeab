"""Join users' labels to the score columns: which class is which, and which rows were right."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.errors import InputError, listed
from falldown.labels import Labels, choose_cutoff, class_key, match_names
from falldown.monitoring.calibration import ByClass, Calibration
from falldown.monitoring.known import Baseline, Known
from falldown.monitoring.profile import Profile, watched_columns
from falldown.monitoring.summary import class_cells


def calibrate(
    table: Floats,
    baselines: Sequence[Baseline],
    classes: Labels,
    positive: object,
    cutoff: float | None,
) -> tuple[Calibration, str | None]:
    """How often the scores were right and, for a single column, which class is positive."""
    scores, name = watched_columns(table)[-1], None
    scored = ~np.isnan(scores)
    if len(baselines) == 1:
        filled = np.where(scored, scores, scores[scored].mean())
        name = classes.positive_class(positive, scores=filled)
        hits = classes.rows_of(name)
        cutoff = choose_cutoff(cutoff, scores[scored], int((hits & scored).sum()))
        means = [scores[scored & side].mean() for side in (hits, ~hits) if (scored & side).any()]
        suspect, chance = positive is None and means[0] < means[-1], 0.5
        advice = f"the scores are low for {name!r}: name their class (--positive, or positive=)"
    elif positive is not None or cutoff is not None:
        raise InputError("a positive class and a cut-off are for a single column of scores")
    else:
        true = classes.columns([baseline.name for baseline in baselines[:-1]])
        hits = true == table.argmax(axis=1)
        suspect, chance = True, 1 / table.shape[1]
        advice = "check that each score column belongs to the class that its name or place says"
    calibration = Calibration.fit(baselines[-1].profile, Profile.of(scores[hits]), cutoff)
    if suspect and calibration.accuracy < chance - 2 / np.sqrt(scored.sum()):
        raise InputError(f"an accuracy of {calibration.accuracy:.1%} is far below chance; {advice}")
    if len(baselines) > 1:
        calibration = replace(
            calibration, by_class=_by_class(table[scored], true[scored], calibration.edges)
        )
    return calibration, name


def _by_class(table: Floats, true: Integers, edges: Floats) -> ByClass:
    classes, predicted, cells = table.shape[1], table.argmax(axis=1), class_cells(table, edges)

    def count(codes: Integers, columns: int) -> Integers:
        return np.bincount(codes, minlength=classes * columns).reshape(classes, columns)

    steps = edges.size + 1
    return ByClass(
        count(cells, steps),
        count(cells[predicted == true], steps),
        count(predicted * classes + true, classes),
    )


def true_classes(known: Known, labels: Labels) -> Integers:
    """Each row's class as the reference numbers them. Of many, a new class comes after the last."""
    usual = set(map(class_key, known.classes))
    new = [name for name in labels.names if usual and class_key(name) not in usual]
    if len(known.baselines) == 1:
        positive = class_key(known.positive)
        negatives = (usual | set(labels.keys)) - {positive}
        # A mistyped label must not pass for the negative class.
        if len(negatives) > 1 and len(usual) <= 2:
            theirs = listed(known.classes or [known.positive])
            raise InputError(
                f"the labels {listed(new or labels.names)} do not fit the reference's {theirs}"
            )
        return labels.rows_of(known.positive).astype(int)
    columns = [baseline.name for baseline in known.baselines[:-1]]
    if not usual:  # a reference of format 1
        return labels.columns(columns) if labels.names else labels.codes
    if new and len(new) == len(labels.names):
        raise InputError(
            f"the labels {listed(new)} do not fit the reference's {listed(known.classes)}"
        )
    place = _class_columns(known.classes, tuple(columns))
    for name in new:  # it may have a column, though the reference had no row of it
        found = match_names([name], columns)
        place = place | {class_key(name): found[0] if found else len(columns)}
    return np.array([*(place[key] for key in labels.keys), -1])[labels.codes]


@lru_cache(maxsize=1)  # matching tries every pair, which is slow for many classes
def _class_columns(classes: tuple[str, ...], columns: tuple[str, ...]) -> dict[float | str, int]:
    labels = Labels(np.arange(len(classes)), classes)
    return dict(zip(labels.keys, labels.columns(columns).tolist(), strict=True))
