"""Draw batches from every scenario, and put each through all the methods."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from falldown.arrays import Booleans, Floats
from falldown.reference.reference import Reference
from falldown.studies.classifiers import CUTOFF, accuracy
from falldown.studies.drift import scenarios
from falldown.studies.drift.grading import USUAL_LIMITS, losses
from falldown.studies.drift.rivals import (
    average_thresholded_confidence,
    binned_distances,
    confidence,
)
from falldown.studies.seeds import generator, random_state

SOURCES = {"gaussians": scenarios.gaussians, "games": scenarios.games, "uci": scenarios.uci}
SAME_PRIOR = 0.05  # a change within this part of the rarer class's share counts as none
KEPT = ("verdict", "p_value", "ks_d", "accuracy_low", "accuracy_high", "max_loss", "min_error")


@dataclass(frozen=True, eq=False)
class Case:
    about: dict[str, Any]
    known: tuple[Floats, Booleans]  # the reference's scores and labels
    references: tuple[Reference, Reference]  # with its labels, and without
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
    references: dict[tuple[str, str], list] = {}
    for scenario in found:
        before, after = scenario.before, scenario.after
        model = scenario.data_set, scenario.classifier
        if model not in references:
            rng = generator(seed, "reference", *model)
            drawn = [before.draw(rng, reference_rows) for _ in range(repeats)]
            references = {model: [(known, _references(*known)) for known in drawn]}
        # A shift is in one half with all its classifiers, sizes and repeats.
        half = generator(seed, "half", scenario.data_set, scenario.shift).choice(["choice", "test"])
        prior = before.mean(before.labels)
        prior_change = (after.mean(after.labels) - prior) / min(prior, 1 - prior)
        about = {
            **{key: getattr(scenario, key) for key in ("data_set", "classifier", "kind", "shift")},
            "half": str(half),
            "fall": before.accuracy - after.accuracy,
            "grade": USUAL_LIMITS.grade(losses(before.matrix, after.matrix)),
            "same_prior": abs(prior_change) <= SAME_PRIOR,
        }
        for repeat, (known, both) in enumerate(references[model]):
            for rows in batch_rows:
                batch = after.draw(generator(seed, *model, scenario.shift, repeat, rows), rows)
                yield Case({**about, "repeat": repeat, "batch_rows": rows}, known, both, batch)


def _references(scores: Floats, labels: Booleans) -> tuple[Reference, Reference]:
    build = partial(Reference.from_scores, scores, cutoff=CUTOFF)
    return build(labels), build()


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
            row |= _audit(case, labels, alpha, random_state(generator(seed, *case.about.values())))
        rows.append(row)
    return {source: pd.DataFrame(rows) if rows else pd.DataFrame(columns=["source"])}


def _measure(case: Case, alpha: float, tolerance: float) -> dict[str, Any]:
    (before, before_labels), (scores, labels) = case.known, case.batch
    check, unlabelled = (
        one.check(scores, alpha=alpha, tolerance=tolerance) for one in case.references
    )
    return {
        "reference_accuracy": accuracy(before, before_labels),
        "accuracy": accuracy(scores, labels),
        **{name: getattr(check, name) for name in KEPT},
        "unlabelled_verdict": unlabelled.verdict,
        "wilcoxon": abs(check.wilcoxon_u / (before.size * scores.size) - 0.5),
        **binned_distances(before, scores),
        "cbpe": check.accuracy,
        "atc": average_thresholded_confidence(before, before_labels, scores),
        "mean_confidence": confidence(scores).mean(),
    }


def _audit(case: Case, most: int, alpha: float, seed: int) -> dict[str, Any]:
    scores, labels = case.batch
    check = case.references[0].audit(scores, labels.__getitem__, most=most, seed=seed, alpha=alpha)
    kept = ("verdict", "labelled", "accuracy_low", "accuracy_high")
    return {f"audit_{name}": getattr(check, name) for name in kept}
