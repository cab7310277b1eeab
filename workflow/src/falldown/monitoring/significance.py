"""The p-values behind a verdict: a KS test that knows about ties, and a test of missing scores."""

import math

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.comparison import Comparison, effective_size
from falldown.monitoring.profile import Profile

# Past these sizes the exact p-value is slow, and gains little.
MOST_DISTINCT_SCORES = 1_000
MOST_EFFECTIVE_ROWS = 2_000_000
TAIL_DEVIATIONS = 8  # a binomial's mass further out is lost in rounding anyway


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


def exact_ks_p(pooled_counts: Integers, drawn: int, d: float) -> float:
    """The chance of a gap of at least d when `drawn` of the pooled rows form one sample.

    Let each row join that sample by the toss of a coin. Walk up the distinct scores, keeping the
    chance of every number of rows drawn so far at which the gap is still below d. Dividing by
    the chance of drawing `drawn` rows in all turns the coin tosses into a permutation test.

    >>> round(exact_ks_p(np.array([2, 2]), drawn=2, d=1.0), 6)  # 2 of the 6 splits
    0.333333
    """
    total = int(pooled_counts.sum())
    coin = drawn / total
    expected = np.cumsum(pooled_counts) * coin
    slack = d * drawn * (1 - coin) - 1e-7  # a gap equal to d counts as reaching it
    lowest = np.ceil(expected - slack).astype(int).tolist()
    highest = np.floor(expected + slack).astype(int).tolist()

    chances, first = np.ones(1), 0  # chances[i] is that of having drawn first + i rows
    for (start, step), low, high in zip(
        _binomials(pooled_counts, coin), lowest, highest, strict=True
    ):
        first += start
        skipped = max(low - first, 0)
        chances = np.convolve(chances, step)[skipped : max(high - first + 1, 0)]
        first += skipped
        if chances.size == 0:
            return 1.0
    if not 0 <= drawn - first < chances.size:
        return 1.0
    log_all = _log_choose(total, drawn) + drawn * math.log(coin)
    log_all += (total - drawn) * math.log1p(-coin)
    rounding = 1e-15 * total * math.log(total)  # what the logarithms may have lost
    return float(np.clip(1 - chances[drawn - first] / math.exp(log_all), rounding, 1))


def _binomials(trials: Integers, chance: float) -> list[tuple[int, Floats]]:
    """For each number of trials: the fewest successes worth keeping, and the chances from there."""
    mean = trials * chance
    reach = TAIL_DEVIATIONS * (np.sqrt(mean * (1 - chance)) + 1)
    starts = np.maximum(mean - reach, 0).astype(int)
    widths = np.minimum(mean + reach, trials).astype(int) - starts + 1
    successes = starts[:, None] + np.arange(widths.max() - 1.0)
    ratios = np.ones((trials.size, widths.max()))
    ratios[:, 1:] = (trials[:, None] - successes) / (successes + 1) * (chance / (1 - chance))
    table = ratios.cumprod(axis=1)
    table /= table.sum(axis=1, keepdims=True)
    return [
        (start, row[:width])
        for start, row, width in zip(starts.tolist(), table, widths.tolist(), strict=True)
    ]


def rise_p(before: float, of_before: float, now: float, of_now: float) -> float:
    """Fisher's exact test, one-sided, of whether the share now / of_now is the higher one."""
    count, rows, both, total = map(round, (now, of_now, before + now, of_before + of_now))
    mean = both * rows / total
    if count <= mean:
        return 1.0
    last = min(both, rows, count + int(TAIL_DEVIATIONS * (math.sqrt(mean) + 2)))
    log_chances = (
        _log_choose(both, k) + _log_choose(total - both, rows - k) - _log_choose(total, rows)
        for k in range(count, last + 1)
    )
    return min(1.0, sum(map(math.exp, log_chances)))


def missing_rise_p(reference: Profile, batch: Profile) -> float:
    """Whether the batch lacks more of its scores."""
    rows_before, rows_now = (side.size + side.missing for side in (reference, batch))
    return rise_p(reference.missing, rows_before, batch.missing, rows_now)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
