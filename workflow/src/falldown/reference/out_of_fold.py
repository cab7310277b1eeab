"""Out-of-fold scores of a scikit-learn classifier, where they match the deployed one's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict

from falldown.arrays import Floats, Integers
from falldown.errors import InputError
from falldown.monitoring.profile import Profile

HEAVY_TIE = 0.03  # of a fold's rows
LEAST_TIE = 4  # rows


def out_of_fold_scores(estimator: Any, rows: Any, labels: Any, cv: Any, *, in_time: bool) -> Floats:
    if not hasattr(estimator, "predict_proba"):
        raise InputError("the estimator has no predict_proba; wrap it in CalibratedClassifierCV")
    if isinstance(cv, int):
        cv = KFold(cv) if in_time else StratifiedKFold(cv, shuffle=True, random_state=0)
    splits = list(cv.split(rows, labels) if hasattr(cv, "split") else cv)
    scores = cross_val_predict(estimator, rows, labels, cv=splits, method="predict_proba")
    if any(_has_scores_of_its_own(column, [test for _, test in splits]) for column in scores.T):
        raise InputError(
            "each fold's model gives a few scores of its own, as a single tree does, so the "
            "deployed model's would differ from them all and raise false alarms. Hold some rows "
            "out of training, and pass the deployed model's scores on them to Reference.from_scores"
        )
    return scores


def _has_scores_of_its_own(scores: Floats, folds: Sequence[Integers]) -> bool:
    """Whether most folds have a heavy tie at a score that most other folds never give."""
    profiles = [Profile.of(scores[fold]) for fold in folds]
    folds_with = Profile.of(np.concatenate([profile.values for profile in profiles]))
    own = []
    for profile in profiles:
        heavy = profile.values[profile.counts >= max(LEAST_TIE, HEAVY_TIE * profile.size)]
        own.append((folds_with.counts[folds_with.places(heavy)] <= len(folds) / 2).any())
    return bool(np.mean(own) > 0.5)
