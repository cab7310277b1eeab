"""What repeating a cross-validation does to the plain t interval, and to the corrected one.

Two classifiers each learn a cut on an attribute of their own. The attributes are equally good, so
the true difference is 0.
"""

import numpy as np
import pandas as pd

from falldown.evaluation.folds import critical_t, standard_error
from falldown.studies.evaluation.coverage import SEPARATION, fold_accuracies
from falldown.studies.seeds import generator

ROWS, FOLDS, REPEATS = 200, 10, 10


def run(*, seed: int, confidence: float, trials: int) -> dict[str, pd.DataFrame]:
    rng, labels = generator(seed, "repeated folds"), np.arange(ROWS) < ROWS // 2
    attributes = rng.normal(SEPARATION * labels, size=(2, trials, ROWS))
    repeats = []
    for _ in range(REPEATS):
        # Shuffling within each class deals the rows into new stratified folds.
        order = np.concatenate(
            [rng.permutation(np.flatnonzero(side)) for side in (labels, ~labels)]
        )
        first, second = fold_accuracies(attributes[..., order], labels, FOLDS)
        repeats.append(first - second)
    results = []
    for count in (1, REPEATS):
        differences = np.hstack(repeats[:count])
        for method, folds in (("plain", None), ("corrected", FOLDS)):
            margin = critical_t(confidence, count * FOLDS - 1) * standard_error(differences, folds)
            coverage = np.mean(np.abs(differences.mean(axis=1)) <= margin)
            results.append((method, FOLDS, count, trials, confidence, coverage, 2 * margin.mean()))
    columns = ["method", "folds", "repeats", "trials", "nominal", "coverage", "width"]
    return {"repeated_folds": pd.DataFrame(results, columns=columns)}
