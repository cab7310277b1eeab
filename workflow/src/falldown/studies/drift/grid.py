"""Draw batches from every scenario, and put each through all the methods."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from falldown.arrays import Booleans, Floats
from falldown.monitoring.audit import draw_sample, stratified_interval
from falldown.monitoring.profile import Profile
from falldown.monitoring.verdict import Rule
from falldown.reference.reference import Reference
from falldown.studies.classifiers import CUTOFF, accuracy
from falldown.studies.drift import scenarios
from falldown.studies.drift.rivals import (
    average_thresholded_confidence,
    binned_distances,
    confidence,
)
from falldown.studies.seeds import generator, random_state

SOURCES = {"gaussians": scenarios.gaussians, "games": scenarios.games, "uci": scenarios.uci}
SAME_PRIOR = 0.05  # a change within this part of the rarer class's share counts as none
ALLOWED_LOSSES = (0.005, 0.01, 0.02, 0.05)  # the candidates for the default
KEPT = ("verdict", "p_value", "ks_d", "accuracy_low", "accuracy_high", "max_loss", "min_error")


@dataclass(frozen=True, eq=False)
class Case:
    about: dict[str, Any]
    known: tuple[Floats, Booleans]  # the reference's scores and labels
    reference: Reference
    batch: tuple[Floats, Booleans]


def cases(
    found: Iterable[scenarios.Scenario],
    *,
    seed: int,
    reference_rows: int,
    batch_rows: Sequence[int],
    repeats: int,
) -> Iterator[Case]:
    """Cases of one classifier and repeat share their reference, as a user's batches would."""
    references: dict[tuple[str, str], list[tuple[tuple[Floats, Booleans], Reference]]] = {}
    for scenario in found:
        before, after = scenario.before, scenario.after
        model = scenario.data_set, scenario.classifier
        if model not in references:
            rng = generator(seed, "reference", *model)
            drawn = [before.draw(rng, reference_rows) for _ in range(repeats)]
            references = {
                model: [(known, Reference.from_scores(*known, cutoff=CUTOFF)) for known in drawn]
            }
        # A shift is in one half with all its classifiers, sizes and repeats.
        half = generator(seed, "half", scenario.data_set, scenario.shift).choice(["choice", "test"])
        prior = before.mean(before.labels)
        prior_change = (after.mean(after.labels) - prior) / min(prior, 1 - prior)
        about = {
            **{key: getattr(scenario, key) for key in ("data_set", "classifier", "kind", "shift")},
            "half": str(half),
            "fall": before.accuracy - after.accuracy,
            "same_prior": abs(prior_change) <= SAME_PRIOR,
        }
        for repeat, (known, reference) in enumerate(references[model]):
            for rows in batch_rows:
                batch = after.draw(generator(seed, *model, scenario.shift, repeat, rows), rows)
                yield Case({**about, "repeat": repeat, "batch_rows": rows}, known, reference, batch)


def run(
    *,
    source: str,
    seed: int,
    alpha: float,
    tolerance: float,
    labels: int,
    reference_rows: int,
    batch_rows: Sequence[int],
    repeats: int,
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    found = SOURCES[source](seed=seed, **settings)  # type: ignore[operator]
    sizes: Any = {"reference_rows": reference_rows, "batch_rows": batch_rows, "repeats": repeats}
    rows = []
    for case in cases(found, seed=seed, **sizes):
        row = {"source": source, **case.about, **_measure(case, alpha, tolerance)}
        if case.about["batch_rows"] == max(batch_rows):
            row |= _audit(*case.batch, labels, 1 - alpha, generator(seed, *case.about.values()))
        rows.append(row)
    return {source: pd.DataFrame(rows) if rows else pd.DataFrame(columns=["source"])}


def _measure(case: Case, alpha: float, tolerance: float) -> dict[str, Any]:
    (before, before_labels), (scores, labels) = case.known, case.batch
    batch = [Profile.of(scores)]
    check = case.reference.check_profiles(batch, Rule(alpha, tolerance))
    others = {
        loss: case.reference.check_profiles(batch, Rule(alpha, tolerance, loss))
        for loss in ALLOWED_LOSSES
    }
    return {
        "reference_accuracy": accuracy(before, before_labels),
        "accuracy": accuracy(scores, labels),
        **{name: getattr(check, name) for name in KEPT},
        **{f"alarm_at_loss_{loss:g}": one.verdict == "alarm" for loss, one in others.items()},
        "wilcoxon": abs(check.wilcoxon_u / (before.size * scores.size) - 0.5),
        **binned_distances(before, scores),
        "cbpe": check.accuracy,
        "atc": average_thresholded_confidence(before, before_labels, scores),
        "mean_confidence": confidence(scores).mean(),
    }


def _audit(
    scores: Floats, labels: Booleans, size: int, level: float, rng: np.random.Generator
) -> dict[str, float]:
    """The stratified sample's interval, and the exact one of a uniform sample as large."""
    sample = draw_sample(scores, size, cutoff=CUTOFF, seed=random_state(rng))
    result = sample.accuracy(labels[sample.rows], confidence=level)
    uniform = rng.choice(scores.size, sample.rows.size, replace=False)
    right = (scores[uniform] >= CUTOFF) == labels[uniform]
    one_stratum = np.zeros(uniform.size, int), np.full(uniform.size, scores.size)
    _, low, high = stratified_interval(right, *one_stratum, level)
    return {
        "stratified_low": result.low,
        "stratified_high": result.high,
        "uniform_low": low,
        "uniform_high": high,
    }
