"""The measures on a tree's leaf counts that the paper tried and gave up."""

from typing import Any

import numpy as np
from scipy.stats import wilcoxon

from falldown.arrays import Integers


def leaf_measures(training_leaves: Integers, test_leaves: Integers) -> dict[str, Any]:
    """Compare the shares of rows in each leaf. For each measure, higher is more alarming."""
    counts = np.bincount(training_leaves)  # 0 for the nodes that are no leaves
    now = np.bincount(test_leaves, minlength=counts.size)[counts > 0] / test_leaves.size
    before = counts[counts > 0] / training_leaves.size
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
