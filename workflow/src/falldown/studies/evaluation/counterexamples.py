"""Slides 11 to 14. Their tables are lost; these are reconstructed to fit what the text says."""

import pandas as pd

from falldown.evaluation.confusion import Confusion
from falldown.evaluation.folds import t_interval

MATRICES = {
    (11, "left"): Confusion(200, 300, 100, 400),
    (11, "right"): Confusion(400, 100, 300, 200),
    (12, "left"): Confusion(200, 300, 100, 400),
    (12, "right"): Confusion(200, 300, 100, 0),
    (13, "left"): Confusion(200, 300, 10, 4_000),
    (13, "right"): Confusion(500, 300, 1_000, 400_000),
}
FOLD_DIFFERENCES = {"1": [5.0, -5.0] * 5, "2": [15.0] + [-5 / 3] * 9}


def run(*, confidence: float) -> dict[str, pd.DataFrame]:
    matrices = [
        {"slide": slide, "side": side, **vars(matrix), **matrix.measures()}
        for (slide, side), matrix in MATRICES.items()
    ]
    folds = [
        {"classifier": name, "fold": fold, "difference": difference, **vars(interval)}
        for name, differences in FOLD_DIFFERENCES.items()
        for interval in [t_interval(differences, confidence)]
        for fold, difference in enumerate(differences, start=1)
    ]
    return {
        "counterexamples": pd.DataFrame(matrices).assign(origin="reconstructed"),
        "fold_counterexample": pd.DataFrame(folds).assign(origin="reconstructed"),
    }
