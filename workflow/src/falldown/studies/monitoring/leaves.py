"""The measures on a tree's leaf counts that the paper tried and gave up. Higher is more alarming."""

import numpy as np
from scipy.stats import wilcoxon

from falldown.arrays import Integers


def leaf_measures(training_leaves: Integers, test_leaves: Integers) -> dict[str, float]:
    """Compare the shares of rows in each leaf. Every leaf has training rows."""
    before = np.bincount(training_leaves)
    now = np.bincount(test_leaves, minlength=before.size)[before > 0] / test_leaves.size
    before = before[before > 0] / training_leaves.size
    seen = now > 0
    deviations = np.sqrt(before * (1 - before) / test_leaves.size)
    same = np.array_equal(before, now)
    return {
        "leaves": before.size,
        "signed_rank": 0.0 if same else 1 - wilcoxon(now, before, method="approx").pvalue,
        "cosine": 0.0 if same else 1 - now @ before / np.sqrt((now @ now) * (before @ before)),
        "kullback_leibler": now[seen] @ np.log(now[seen] / before[seen]),
        "six_sigma": 0.0 if same else (np.abs(now - before) / deviations).max(),
    }
