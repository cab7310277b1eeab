"""One application of a classifier to a data set: a row of the paper's tables."""

from falldown.arrays import Booleans, Floats
from falldown.monitoring.comparison import compare_profiles
from falldown.monitoring.profile import Profile
from falldown.studies.classifiers import accuracy

STATISTICS = ("wilcoxon_z", "wilcoxon_p", "ks_d", "ks_sas", "ks_p")


def cell(training: Profile, scores: Floats, labels: Booleans) -> dict[str, float]:
    """As in the paper, the reference is the scores of the training rows."""
    comparison = compare_profiles(training, Profile.of(scores))
    right = accuracy(scores, labels)
    statistics = {name: getattr(comparison, name) for name in STATISTICS}
    return {"accuracy": right, "error_rate": 1 - right, **statistics}
