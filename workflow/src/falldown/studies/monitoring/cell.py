"""One application of a classifier to a data set: a cell of the paper's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from falldown.arrays import Booleans
from falldown.monitoring.comparison import compare_profiles
from falldown.monitoring.profile import Profile
from falldown.studies.classifiers import scores_of

STATISTICS = ("wilcoxon_z", "wilcoxon_p", "ks_d", "ks_sas", "ks_p")


@dataclass(frozen=True, eq=False)
class Scoring:
    """What a classifier made of one data set."""

    scores: Profile
    predicted_positive: float  # a share of the rows
    accuracy: float

    @classmethod
    def of(cls, model: Any, rows: np.ndarray, labels: Booleans) -> "Scoring":
        predicted = model.predict(rows)
        return cls(
            Profile.of(scores_of(model, rows)), predicted.mean(), np.mean(predicted == labels)
        )


def cell(training: Scoring, test: Scoring) -> dict[str, float]:
    """As in the paper, the reference is the scores of the training rows."""
    comparison = compare_profiles(training.scores, test.scores)
    return {
        "accuracy": test.accuracy,
        "error_rate": 1 - test.accuracy,
        **{name: getattr(comparison, name) for name in STATISTICS},
        "share_change": abs(test.predicted_positive - training.predicted_positive),
    }
