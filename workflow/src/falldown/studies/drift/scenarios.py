"""The grid's scenarios: a classifier, the population that it knows, and a changed one.

References and batches are drawn from these populations with replacement, so a scenario's true
fall is known exactly, and one without a shift has none at all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from falldown.arrays import Booleans, Floats
from falldown.studies.classifiers import CUTOFF, Entry, fit, scores_of, some_rows
from falldown.studies.data.game_rows import load_rows
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.data.uci import read_uci
from falldown.studies.drift.grading import confusion
from falldown.studies.encoding import encode
from falldown.studies.seeds import generator

POPULATION_ROWS = 30_000
STRETCHES = 20  # of a game: even ones train, odd ones are held out
NO_SHIFT = "no shift"


@dataclass(frozen=True, eq=False)
class Population:
    scores: Floats
    labels: Booleans
    weights: Floats | None = None

    def mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.weights))

    @property
    def accuracy(self) -> float:
        return self.mean((self.scores >= CUTOFF) == self.labels)

    @property
    def matrix(self) -> Floats:
        return confusion(self.scores, self.labels, CUTOFF, self.weights)

    def draw(self, rng: np.random.Generator, rows: int) -> tuple[Floats, Booleans]:
        chances = None if self.weights is None else self.weights / self.weights.sum()
        drawn = rng.choice(self.scores.size, rows, p=chances)
        return self.scores[drawn], self.labels[drawn]


@dataclass(frozen=True, eq=False)
class Scenario:
    data_set: str
    classifier: str
    kind: str
    shift: str
    before: Population
    after: Population


Shift = tuple[str, str, np.ndarray, Booleans, Floats | None]  # kind, name, rows, labels, weights


def gaussians(
    *,
    seed: int,
    classifiers: Sequence[Entry],
    training_rows: int,
    separations: Sequence[float],
    **shape: Any,
) -> Iterator[Scenario]:
    rng = generator(seed, "drift", "gaussians")
    training = two_gaussians(rng, training_rows, separations[0], **shape)
    known = two_gaussians(rng, POPULATION_ROWS, separations[0], **shape)
    moves = {f"the paper's set {n}": t for n, t in enumerate(separations[1:], start=2)}
    moves |= {f"separation x {k}": k * separations[0] for k in (0.9, 1.25, 1.5)}
    shifts = list(_table_shifts(*known, rng))
    for name, separation in moves.items():
        moved = two_gaussians(rng, POPULATION_ROWS, separation, **shape)
        shifts.append(("centres move", name, *moved, None))
    yield from _scenarios("gaussians", classifiers, training, known, shifts, seed)


def uci(
    *,
    seed: int,
    classifiers: Sequence[Entry],
    training_rows: int,
    data_sets: Sequence[str],
    uci_source: str,
    downloads: str,
) -> Iterator[Scenario]:
    for name in data_sets:
        data, rng = read_uci(name, uci_source, Path(downloads)), generator(seed, "drift", name)
        by_class = np.lexsort((rng.random(data.positive.size), data.positive))
        training, held_out = by_class[0::2], by_class[1::2]
        training = training[some_rows(training.size, training_rows, rng)]
        rows = encode(data.attributes, training)
        known = rows[held_out], data.positive[held_out]
        shifts = list(_table_shifts(*known, rng))
        taught = rows[training], data.positive[training]
        yield from _scenarios(name, classifiers, taught, known, shifts, seed)


def games(
    *,
    seed: int,
    classifiers: Sequence[Entry],
    training_rows: int,
    row_files: Sequence[Path],
    attributes: Sequence[str],
    midfielders: str,
) -> Iterator[Scenario]:
    """Every cell of the cross-application, with held-out stretches as the reference."""
    taught: dict[str, tuple[np.ndarray, Booleans]] = {}
    known: dict[str, tuple[np.ndarray, Booleans]] = {}
    for path in row_files:
        team = load_rows(path, attributes, midfielders)
        rng = generator(seed, "drift", team.name)
        held_out = team.frames * STRETCHES // (team.frames[-1] + 1) % 2 == 1
        for store, part, most in (
            (taught, ~held_out, training_rows),
            (known, held_out, POPULATION_ROWS),
        ):
            rows = np.flatnonzero(part)[some_rows(part.sum(), most, rng)]
            store[team.name] = team.attributes[rows], team.offensive[rows]
    for name in taught:
        shifts: list[Shift] = [
            (NO_SHIFT if other == name else "another team or game", other, *rows, None)
            for other, rows in known.items()
        ]
        yield from _scenarios(name, classifiers, taught[name], known[name], shifts, seed)


def _scenarios(
    name: str,
    classifiers: Sequence[Entry],
    training: tuple[np.ndarray, Booleans],
    known: tuple[np.ndarray, Booleans],
    shifts: Sequence[Shift],
    seed: int,
) -> Iterator[Scenario]:
    for entry in classifiers:
        model = fit(entry, *training, generator(seed, "drift", name, entry["name"]))
        before = Population(scores_of(model, known[0]), known[1])
        for kind, shift, rows, labels, weights in shifts:
            scores = before.scores if rows is known[0] else scores_of(model, rows)
            after = Population(scores, labels, weights)
            yield Scenario(name, entry["name"], kind, shift, before, after)


def _table_shifts(rows: Floats, labels: Booleans, rng: np.random.Generator) -> Iterator[Shift]:
    """What can happen to any table. Each column shift hits two telling columns and an idle one."""
    spread = rows.std(axis=0)
    yield NO_SHIFT, NO_SHIFT, rows, labels, None
    yield "slight noise", "slight noise", rng.normal(rows, 0.02 * spread), labels, None
    for factor in (0.5, 2, 8):
        yield "prior", f"odds x {factor}", rows, labels, np.where(labels, float(factor), 1.0)

    varying = np.flatnonzero(spread > 0)
    contrast = np.abs(rows[labels].mean(axis=0) - rows[~labels].mean(axis=0))
    ranked = varying[np.argsort(-contrast[varying] / spread[varying], kind="stable")]
    for column in dict.fromkeys([*ranked[:2], ranked[-1]]):
        normal = ndtri(rankdata(rows[:, column]) / (len(rows) + 1))
        for direction, sign in (("high", 1), ("low", -1)):
            weights = np.exp(sign * normal)
            yield "covariate", f"more rows {direction} in column {column}", rows, labels, weights
        for change, factor in (("times 10", 10), ("zeroed", 0)):
            broken = rows.copy()
            broken[:, column] *= factor
            yield "broken preprocessing", f"column {column} {change}", broken, labels, None
