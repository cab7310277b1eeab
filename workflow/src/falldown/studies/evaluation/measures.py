"""From scores to the talk's measures, curves and bands."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from falldown.evaluation.bands import roc_band
from falldown.evaluation.confusion import Confusion, compare_tests
from falldown.evaluation.roc import ConfidentRoc, confident_roc
from falldown.studies.data.catalogue import WITHDRAWN
from falldown.studies.evaluation.definitions import claims_by_definition
from falldown.studies.evaluation.readings import measure
from falldown.studies.seeds import generator, random_state

BAND_POINTS = np.linspace(0, 1, 201)


def run(
    *,
    score_files: Sequence[Path],
    data_sets: pd.DataFrame,
    seed: int,
    confidence: float,
    prevalence: float,
    band_resamples: int,
) -> dict[str, pd.DataFrame]:
    rows, curves, bands = [], [], []
    for key, run in _runs(score_files, seed):
        rows.append(
            key | measure(run, generator(seed, "ties", *key.values()), confidence, prevalence)
        )
        if key["seed"] == 0 and key["classifier"] not in ("random", "perfect"):
            labels, scores = run.label, run.score
            curves.append(
                _curve_table(confident_roc(labels, scores, confidence=confidence)).assign(**key)
            )
            state = random_state(generator(seed, "band", *key.values()))
            band = roc_band(
                labels, scores, confidence=confidence, resamples=band_resamples, seed=state
            )
            low, high = band.edges(BAND_POINTS)
            edges = {"fpr": BAND_POINTS, "low": low, "high": high, "tpr_shift": band.tpr_shift}
            bands.append(pd.DataFrame({**key, **edges}))

    everything = pd.DataFrame(rows)
    withdrawn = data_sets.data_set[data_sets.status == WITHDRAWN]
    is_baseline = everything.classifier.isin(["random", "perfect"])

    def current(table: pd.DataFrame) -> pd.DataFrame:
        return table[~table.data_set.isin(withdrawn)]

    measures = current(everything[~is_baseline])
    return {
        "data_sets": data_sets,
        "confident_roc": measures,
        "baselines": current(everything[is_baseline]),
        "withdrawn_spectf": everything[~is_baseline & everything.data_set.isin(withdrawn)],
        "curves": current(pd.concat(curves)),
        "bands": current(pd.concat(bands)),
        "likelihood_comparisons": _likelihood_comparisons(measures),
        "definitions": claims_by_definition(everything[~is_baseline], data_sets),
    }


def _runs(score_files: Sequence[Path], seed: int) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Every classifier's scores, and beside them random ones and a perfect ranking."""
    for path in score_files:
        for (name, number), run in pd.read_parquet(path).groupby(["data_set", "seed"], sort=False):
            found = dict(list(run.groupby("classifier", sort=False)))
            any_run = next(iter(found.values()))
            noise = generator(seed, "baseline", name, number).random(len(any_run))
            for baseline, scores in {
                "random": noise,
                "perfect": (any_run.label + noise) / 2,
            }.items():
                found[baseline] = any_run.assign(score=scores, predicted=scores > 0.5, cutoff=0.5)
            for classifier, part in found.items():
                yield {"data_set": name, "classifier": classifier, "seed": number}, part


def _curve_table(roc: ConfidentRoc) -> pd.DataFrame:
    curve = roc.curve
    points = {"fpr": curve.fpr, "tpr": curve.tpr, "fn": curve.fn, "fp": curve.fp}
    return pd.DataFrame(points | {"confident": roc.is_confident})


def _likelihood_comparisons(measures: pd.DataFrame) -> pd.DataFrame:
    """Each pair of classifiers, by accuracy and by the slides' rule."""
    rows = []
    for (name, number), run in measures.groupby(["data_set", "seed"], sort=False):
        matrices = {r.classifier: Confusion(r.tp, r.fn, r.fp, r.tn) for r in run.itertuples()}
        for (first, a), (second, b) in combinations(matrices.items(), 2):
            leads = a.accuracy - b.accuracy, a.youden - b.youden
            rows.append((name, number, first, second, *leads, compare_tests(a, b, confidence=None)))
    keys = ["data_set", "seed", "classifier", "other"]
    return pd.DataFrame(rows, columns=[*keys, "accuracy_lead", "youden_lead", "by_likelihood"])
