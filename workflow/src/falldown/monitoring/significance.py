"""The p-values behind a verdict: a KS test that knows about ties, and a test of missing scores."""

import math
from functools import lru_cache

import numpy as np

from falldown.arrays import Integers
from falldown.monitoring.binomials import TAIL_DEVIATIONS, log_choose
from falldown.monitoring.comparison import Comparison, effective_size
from falldown.monitoring.exact_ks import exact_ks_p
from falldown.monitoring.profile import Profile
from falldown.monitoring.stack import Stack

# Past these sizes the exact p-value is slow, and gains little.
MOST_DISTINCT_SCORES = 1_000
MOST_EFFECTIVE_ROWS = 2_000_000


def tie_aware_p(
    reference: Profile, batches: Stack, comparisons: list[Comparison], alphas: list[float]
) -> list[float]:
    """Each batch's KS p-value: exact wherever that could change its side of the batch's alpha.

    Elsewhere it is Kolmogorov's, which errs on the high side when scores are tied.
    """
    n, m = reference.size, batches.size
    p_values = [comparison.ks_p for comparison in comparisons]
    if (
        max(reference.values.size, batches.values.shape[1]) > MOST_DISTINCT_SCORES
        or effective_size(n, m) > MOST_EFFECTIVE_ROWS
    ):
        return p_values
    # Chance opens the gap widest at the pooled median, which is within m rows of the reference's.
    first, last = reference.cumulative[1:].searchsorted([(n - m) / 2, (n + m) / 2]).tolist()
    shares = _passed(reference, batches, slice(max(first - 1, 0), last + 1)) / (n + m)
    deviations = np.sqrt((shares * (1 - shares)).max(axis=1) / effective_size(n, m)).tolist()
    doubtful = np.array(list(map(_is_doubtful, comparisons, deviations, alphas)))
    if doubtful.any():
        rows = np.flatnonzero(doubtful).tolist()
        passed = np.sort(_passed(reference, batches.where(doubtful), slice(None)), axis=1)
        d = np.array([comparisons[row].ks_d for row in rows])
        for row, exact in zip(rows, exact_ks_p(passed, min(n, m), d), strict=True):
            p_values[row] = exact
    return p_values


def _is_doubtful(comparison: Comparison, deviation: float, alpha: float) -> bool:
    """`deviation` is that of the gap at the score where chance opens it widest."""
    if comparison.ks_p < alpha / 10 or deviation == 0:
        return False
    # If chance alone often opens this gap at that one place, no need to try them all.
    return math.erfc(comparison.ks_d / deviation / math.sqrt(2)) <= 1.5 * alpha


def _passed(reference: Profile, batches: Stack, part: slice) -> Integers:
    """The pooled rows at or below each of a batch's scores, and some of the reference's."""
    at_own = reference.count_up_to(batches.values) + batches.cumulative[:, 1:]
    just_above = np.nextafter(reference.values[part], np.inf)
    at_others = reference.cumulative[1:][part] + batches.count_below(just_above)
    return np.concatenate([at_own, at_others], axis=1)


@lru_cache(maxsize=4096)  # small batches have the same counts again and again
def rise_p(before: float, of_before: float, now: float, of_now: float) -> float:
    """Fisher's exact test, one-sided, of whether the share now / of_now is the higher one."""
    count, rows, both, total = map(round, (now, of_now, before + now, of_before + of_now))
    mean = both * rows / total
    if count <= mean:
        return 1.0
    last = min(both, rows, count + int(TAIL_DEVIATIONS * (math.sqrt(mean) + 2)))
    log_chances = (
        log_choose(both, k) + log_choose(total - both, rows - k) - log_choose(total, rows)
        for k in range(count, last + 1)
    )
    return min(1.0, sum(map(math.exp, log_chances)))


def missing_rise_p(reference: Profile, batch: Profile) -> float:
    """Whether the batch lacks more of its scores."""
    rows_before, rows_now = (side.size + side.missing for side in (reference, batch))
    return rise_p(reference.missing, rows_before, batch.missing, rows_now)
