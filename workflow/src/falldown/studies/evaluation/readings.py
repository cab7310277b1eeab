"""One classifier's measures on one data set, under each way of reading tied scores."""

from typing import Any

import numpy as np
import pandas as pd

from falldown.arrays import Floats
from falldown.evaluation.roc import Curve, confident_part
from falldown.evaluation.summary import Evaluation
from falldown.evaluation.tango import holds_zero
from falldown.studies.evaluation.cauc_formula import formula_for

# Each way, and what it adds to the names of the columns that depend on it.
TIES = {"one point": "", "through ties": "_through_ties", "broken at random": "_ties_broken"}
DEPEND_ON_TIES = ("cauc", "aved", "absolute_aved", "confident_tpr", "confident_points")


def measure(
    run: pd.DataFrame, rng: np.random.Generator, confidence: float, prevalence: float
) -> dict:
    """`run` has a label, a score and the model's own prediction for each row."""
    labels, scores = run.label.to_numpy(), run.score.to_numpy()
    result = Evaluation.of(
        labels,
        scores,
        run.predicted.to_numpy(),
        positive="1",
        cutoff=run.cutoff.iloc[0],
        confidence=confidence,
    )
    curve, untied = result.roc.curve, Curve.of(labels, ties_broken(scores, rng))
    row = result.row(prevalence)
    for suffix, reading in zip(TIES.values(), (curve, through_ties(curve), untied), strict=True):
        roc = confident_part(reading, "1", confidence)
        row |= {name + suffix: getattr(roc, name) for name in DEPEND_ON_TIES}

    # Slides 35 and 36: the point that ROC analysis prefers, and the curve with equal classes.
    best = (curve.tpr - curve.fpr).argmax()
    b, c = curve.fn[best], curve.fp[best]
    balanced = np.append(
        np.flatnonzero(labels), rng.permutation(np.flatnonzero(~labels))[: labels.sum()]
    )
    return row | {
        "cauc_by_formula": formula_for(untied, confidence),
        "lopsided": bool(c > b and not holds_zero(b, c, confidence)),
        "auc_balanced": Curve.of(labels[balanced], scores[balanced]).auc,
    }


def through_ties(curve: Curve) -> Curve:
    """A point after every row, on the straight line through each run of tied scores."""
    predicted = curve.tp + curve.fp
    steps = np.arange(predicted[-1] + 1)
    tp: Any = np.interp(steps, predicted, curve.tp)
    return Curve(curve.thresholds[predicted.searchsorted(steps)], tp, steps - tp)


def ties_broken(scores: Floats, rng: np.random.Generator) -> Floats:
    """Ranks, with tied rows in a random order."""
    return np.lexsort((rng.random(scores.size), scores)).argsort().astype(float)
