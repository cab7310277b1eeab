"""What CAUC measures: the formula that docs/evaluation.md derives, and a simulation to check it."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr

from falldown.evaluation.roc import Curve, confident_roc
from falldown.evaluation.tango import critical_z
from falldown.studies.seeds import generator

POSITIVES, NEGATIVES = 250, 4750
SEPARATIONS = np.arange(0, 11) / 2
TRIALS = 40


def cauc_by_formula(recall: float, share: float, positives: int, negatives: int, z: float) -> float:
    """2 z r sqrt(2 P (1 - r)) (1 - q) / N, for break-even recall r and positives' share q."""
    rows_in_segment = 2 * z * np.sqrt(2 * positives * (1 - recall))
    return float(recall * rows_in_segment * (1 - share) / negatives)


def formula_for(curve: Curve, confidence: float) -> float:
    """The formula with r and q read off a real curve without ties."""
    z, recall, positives = critical_z(confidence), curve.break_even_recall, curve.positives
    reach = max(1, z * np.sqrt(2 * positives * (1 - recall)))
    ends = np.clip([positives - reach, positives + reach], 0, positives + curve.negatives)
    share = np.ptp(np.interp(ends, curve.tp + curve.fp, curve.tp)) / np.ptp(ends)
    return cauc_by_formula(recall, share, positives, curve.negatives, z)


def run(*, seed: int, confidence: float) -> dict[str, pd.DataFrame]:
    """Negatives score N(0, 1) and positives N(separation, 1), so theory gives both r and q."""
    rng, labels = generator(seed, "formula"), np.arange(POSITIVES + NEGATIVES) < POSITIVES
    rows = []
    for separation in SEPARATIONS:
        cut = brentq(_error_difference, -10, 10, args=(separation,))
        recall = ndtr(separation - cut)
        share = expit(np.log(POSITIVES / NEGATIVES) + separation * (cut - separation / 2))
        scores = rng.normal(separation * labels, size=(TRIALS, labels.size))
        curves = [confident_roc(labels, column, confidence=confidence) for column in scores]
        rows.append(
            {
                "auc": ndtr(separation / np.sqrt(2)),
                "break_even_recall": recall,
                "height": np.mean([roc.confident_tpr for roc in curves]),
                "cauc": np.mean([roc.cauc for roc in curves]),
                "formula": cauc_by_formula(
                    recall, share, POSITIVES, NEGATIVES, critical_z(confidence)
                ),
            }
        )
    return {"cauc_simulation": pd.DataFrame(rows)}


def _error_difference(cut: float, separation: float) -> float:
    return float(POSITIVES * ndtr(cut - separation) - NEGATIVES * ndtr(-cut))
