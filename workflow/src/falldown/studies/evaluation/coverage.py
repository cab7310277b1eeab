"""How often each interval holds the truth, as the minority class shrinks.

Negatives score N(0, 1) and positives N(SEPARATION, 1), so every true rate is known.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr
from scipy.stats import binom

from falldown.arrays import Booleans, Floats
from falldown.evaluation.bands import roc_band
from falldown.evaluation.folds import critical_t, standard_error
from falldown.evaluation.tango import tango_interval
from falldown.studies.seeds import generator, random_state

SEPARATION = 2.0
CUTS = np.concatenate([[np.inf], np.linspace(7, -5, 600), [-np.inf]])

Trial = tuple[bool, float]  # whether the interval held the truth, and its width


def run(
    *,
    seed: int,
    confidence: float,
    folds: int,
    rows: int,
    minority_rows: Sequence[int],
    repeats: int,
    band_repeats: int,
    band_resamples: int,
) -> dict[str, pd.DataFrame]:
    results = []
    for positives in minority_rows:
        rng = generator(seed, "coverage", positives)
        labels = np.arange(rows) < positives
        trials = {
            "t interval": _t(rng, labels, folds, confidence, repeats),
            "ROC band": [
                _band(rng, labels, confidence, band_resamples) for _ in range(band_repeats)
            ],
        }
        exact = tango_coverage(rows, *_best_error_shares(positives / rows), confidence)
        results.append(("Tango", positives, rows, 0, confidence, *exact))  # no repeats are needed
        for method, outcomes in trials.items():
            coverage, width = np.mean(outcomes, axis=0)
            results.append((method, positives, rows, len(outcomes), confidence, coverage, width))
    columns = ["method", "minority_rows", "rows", "repeats", "nominal", "coverage", "width"]
    return {"coverage": pd.DataFrame(results, columns=columns)}


def _scores(rng: np.random.Generator, labels: Booleans) -> Floats:
    return rng.normal(SEPARATION * labels)


def _best_cut(negative_mean: Floats, positive_mean: Floats, share: float) -> Floats:
    """Where the two classes are equally likely."""
    middle = (negative_mean + positive_mean) / 2
    return middle + np.log((1 - share) / share) / (positive_mean - negative_mean)


def _error_shares(cut: Floats, share: float) -> tuple[Floats, Floats]:
    return share * ndtr(cut - SEPARATION), (1 - share) * ndtr(-cut)


def _best_error_shares(share: float) -> tuple[float, float]:
    missed, false = _error_shares(_best_cut(np.array(0), np.array(SEPARATION), share), share)
    return float(missed), float(false)


def tango_coverage(
    rows: int, missed: float, false: float, confidence: float
) -> tuple[float, float]:
    """The exact coverage and mean width, over every count of the two errors that may occur."""
    b, c = np.meshgrid(
        *(np.arange(*np.add(binom.interval(1 - 1e-12, rows, p), [0, 1])) for p in (missed, false))
    )
    b, c = b[b + c <= rows], c[b + c <= rows]
    chances = binom.pmf(b, rows, missed) * binom.pmf(c, rows - b, false / (1 - missed))
    interval = tango_interval(b, c, rows, confidence)
    holds = (interval.low <= missed - false) & (missed - false <= interval.high)
    return float(chances @ holds), float(chances @ (interval.high - interval.low))


def _t(
    rng: np.random.Generator, labels: Booleans, folds: int, confidence: float, repeats: int
) -> list[Trial]:
    """For the true accuracy of a cut learnt from all rows, from stratified folds' accuracies."""
    scores, share = _scores(rng, np.tile(labels, (repeats, 1))), float(labels.mean())
    accuracies = fold_accuracies(scores, labels, folds)
    margin = critical_t(confidence, folds - 1) * standard_error(accuracies, None)
    cut = _best_cut(scores[:, ~labels].mean(axis=1), scores[:, labels].mean(axis=1), share)
    truth = 1 - np.add(*_error_shares(cut, share))
    return list(zip(np.abs(accuracies.mean(axis=1) - truth) <= margin, 2 * margin, strict=True))


def fold_accuracies(scores: Floats, labels: Booleans, folds: int) -> Floats:
    """Of a cut learnt from the other folds. Each row of `scores` is one data set."""
    fold = np.arange(labels.size) % folds
    in_fold = np.eye(folds)[fold]
    training = (members[:, None] * (1 - in_fold) for members in (~labels, labels))
    negative_mean, positive_mean = (scores @ rows / rows.sum(axis=0) for rows in training)
    cuts = _best_cut(negative_mean, positive_mean, float(labels.mean()))
    return ((scores >= cuts[..., fold]) == labels) @ in_fold / in_fold.sum(axis=0)


def _band(rng: np.random.Generator, labels: Booleans, confidence: float, resamples: int) -> Trial:
    """For the whole true ROC curve."""
    scores, seed = _scores(rng, labels), random_state(rng)
    band = roc_band(labels, scores, confidence=confidence, resamples=resamples, seed=seed)
    return band.contains(ndtr(-CUTS), ndtr(SEPARATION - CUTS)), 2 * band.tpr_shift
