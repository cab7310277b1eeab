"""The p-values behind a verdict: a KS test that knows about ties, and a test of missing scores."""

import math

from falldown.monitoring.comparison import Comparison, effective_size
from falldown.monitoring.exact_ks import TAIL_DEVIATIONS, exact_ks_p, log_choose
from falldown.monitoring.profile import Profile

# Past these sizes the exact p-value is slow, and gains little.
MOST_DISTINCT_SCORES = 1_000
MOST_EFFECTIVE_ROWS = 2_000_000


def tie_aware_p(reference: Profile, batch: Profile, comparison: Comparison, alpha: float) -> float:
    """The KS p-value: exact wherever that could change its side of alpha.

    Elsewhere it is Kolmogorov's, which errs on the high side when scores are tied.
    """
    n, m = reference.size, batch.size
    if (
        comparison.ks_p < alpha / 10
        or max(reference.values.size, batch.values.size) > MOST_DISTINCT_SCORES
        or effective_size(n, m) > MOST_EFFECTIVE_ROWS
    ):
        return comparison.ks_p
    pooled = Profile.pooled([reference, batch])
    # If chance alone often opens this gap at the one likeliest place, no need to try them all.
    shares = pooled.cumulative / pooled.size
    deviation = math.sqrt((shares * (1 - shares)).max() / effective_size(n, m))
    if deviation == 0 or math.erfc(comparison.ks_d / deviation / math.sqrt(2)) > 1.5 * alpha:
        return comparison.ks_p
    return exact_ks_p(pooled.counts, min(n, m), comparison.ks_d)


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
