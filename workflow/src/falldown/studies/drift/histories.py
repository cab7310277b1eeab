"""Histories: a classifier, its reference, and the batches that really came afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from falldown.arrays import Floats, Integers
from falldown.errors import InputError
from falldown.studies.classifiers import CUTOFF, Entry, fit, scores_of, some_rows
from falldown.studies.data.game_rows import load_rows
from falldown.studies.data.installed import KNOWN_BEFORE_DEPARTURE, read_flights, read_wines
from falldown.studies.data.own_history import read_history
from falldown.studies.drift.grading import FEWEST_ROWS, RARE_LIMITS, USUAL_LIMITS, Limits
from falldown.studies.encoding import encode
from falldown.studies.seeds import generator

KNOWN_SHARE = 0.3
STRETCHES = 24  # of the known part: every third is the reference, and the rest train
NO_FAULT = "no fault"
RARE_CUTOFF = 0.2
FAULTS = {
    "delay zeroed": lambda delay: 0 * delay,
    "delay capped at 90": lambda delay: np.minimum(delay, 90),
    "delay halved": lambda delay: delay / 2,
}


class Scored(NamedTuple):
    scores: Floats  # one column for two classes, else one for each class
    labels: Integers


@dataclass(frozen=True, eq=False)
class Batch:
    number: int
    rows: Scored
    previous: Scored | None
    fault: str = NO_FAULT


@dataclass(frozen=True, eq=False)
class History:
    data_set: str
    classifier: str
    cutoff: float | None
    training_scores: Floats
    reference: Scored
    batches: Sequence[Batch]
    times: np.ndarray | None = None  # of the reference's rows, which are in time order anyway
    limits: Limits = USUAL_LIMITS


def split(rows: int, batches: int) -> tuple[Integers, Integers, list[Integers]]:
    """The places of the training rows, of the reference and of each batch."""
    known = np.arange(int(KNOWN_SHARE * rows))
    held_out = known * STRETCHES // known.size % 3 == 2
    return known[~held_out], known[held_out], np.array_split(np.arange(known.size, rows), batches)


def rows_needed(batches: int) -> int:
    return FEWEST_ROWS * max(batches, STRETCHES)


def from_table(
    name: str,
    attributes: pd.DataFrame,
    labels: Any,
    *,
    seed: int,
    classifiers: Sequence[Entry],
    most_rows: int,
    batches: int,
) -> Iterator[History]:
    """A history for each classifier, from a table in time order."""
    kept = some_rows(len(attributes), most_rows, generator(seed, "history", name))
    if kept.size < (needed := rows_needed(batches)):
        raise InputError(f"{name!r} has {kept.size} rows, and a history needs {needed}")
    labels = np.asarray(labels, dtype=int)[kept]
    training, held_out, later = split(kept.size, batches)
    rows, classes = encode(attributes.iloc[kept], training), labels.max() + 1
    for entry in classifiers:
        rng = generator(seed, "history", name, entry["name"])
        # Numbered afresh, since some classes may first appear after training.
        taught, codes = np.unique(labels[training], return_inverse=True)
        model = fit(entry, rows[training], codes, rng)
        scores = np.zeros((kept.size, classes))
        scores[:, taught] = model.predict_proba(rows)
        scores, cutoff = (scores[:, 1], CUTOFF) if classes == 2 else (scores, None)
        parts = [Scored(scores[part], labels[part]) for part in later]
        found = [Batch(i, part, parts[i - 1] if i else None) for i, part in enumerate(parts)]
        reference = Scored(scores[held_out], labels[held_out])
        yield History(name, entry["name"], cutoff, scores[training], reference, found)


def rare_flights(
    flights: pd.DataFrame, *, seed: int, classifier: Entry, most_rows: int, day_step: int
) -> History:
    """Will a flight that has just left arrive over two hours late? Each day is a batch."""
    rng = generator(seed, "history", "rare flights")
    training, held_out = (
        part[some_rows(part.size, most_rows, rng)]
        for part in (np.flatnonzero(flights.month.between(*span)) for span in ((1, 3), (4, 5)))
    )
    rows = encode(flights[["dep_delay", *KNOWN_BEFORE_DEPARTURE]], training)
    labels = (flights.arr_delay > 120).to_numpy(int)
    model = fit(classifier, rows[training], labels[training], rng)

    def scored(parts: Sequence[Integers], fault: str = NO_FAULT) -> list[Scored]:
        if not parts:
            return []
        seen = rows[np.concatenate(parts)]
        if fault != NO_FAULT:
            seen[:, 0] = FAULTS[fault](seen[:, 0])
        scores = np.split(scores_of(model, seen), np.cumsum([part.size for part in parts])[:-1])
        return [Scored(some, labels[part]) for some, part in zip(scores, parts, strict=True)]

    days = [day for day in flights.groupby("date").indices.values() if flights.month[day[0]] > 5]
    numbers = list(range(1, len(days), day_step))  # the first day only lends its labels
    previous = dict(zip(numbers, scored([days[n - 1] for n in numbers]), strict=True))
    # A fault starts on its day, so the labels of the day before cannot show it.
    telling = [n for n in numbers if labels[days[n]].sum() >= FEWEST_ROWS]
    batches = [
        Batch(n, part, previous[n], fault)
        for fault, chosen in {NO_FAULT: numbers, **dict.fromkeys(FAULTS, telling)}.items()
        for n, part in zip(chosen, scored([days[n] for n in chosen], fault), strict=True)
    ]
    taught, reference = scored([training, held_out])
    names, times = ("rare flights", classifier["name"]), flights.date.to_numpy()[held_out]
    return History(*names, RARE_CUTOFF, taught.scores, reference, batches, times, RARE_LIMITS)


def flights(*, day_step: int, **settings: Any) -> Iterator[History]:
    table = read_flights()
    sizes = {"seed": settings["seed"], "most_rows": settings["most_rows"], "day_step": day_step}
    yield rare_flights(table, classifier=settings["classifiers"][0], **sizes)
    before, late = table[KNOWN_BEFORE_DEPARTURE], table.arr_delay
    yield from from_table("common flights", before, late > 0, **settings)
    departed = before.assign(dep_delay=table.dep_delay)
    lateness = np.digitize(late, [0, 15, 60], right=True)
    yield from from_table("four-class flights", departed, lateness, **settings)


def wine(**settings: Any) -> Iterator[History]:
    """Is the wine poor? The classifier learns on white wines, and in the end meets red ones."""
    table = read_wines()
    yield from from_table("wine", table.drop(columns="quality"), table.quality <= 5, **settings)


def games(
    *, row_files: Sequence[Path], attributes: Sequence[str], midfielders: str, **settings: Any
) -> Iterator[History]:
    """Each game's left team, followed by its right team. A game that is too short is left out."""
    for sides in zip(row_files[0::2], row_files[1::2], strict=True):
        teams = [load_rows(path, attributes, midfielders) for path in sides]
        table = pd.DataFrame(np.concatenate([team.attributes for team in teams]), dtype=float)
        offensive = np.concatenate([team.offensive for team in teams])
        rarer = offensive if offensive.mean() <= 0.5 else ~offensive
        if len(table) >= rows_needed(settings["batches"]):
            yield from from_table(teams[0].name, table, rarer, **settings)


def own(
    *, own_files: Sequence[Path], entry: Mapping[str, Any], **settings: Any
) -> Iterator[History]:
    yield from from_table(entry["name"], *read_history(own_files[0], entry), **settings)
