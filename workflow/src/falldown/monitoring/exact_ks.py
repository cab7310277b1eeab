"""The p-value of Kolmogorov and Smirnov's D as a permutation test, which is right for ties too."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from falldown.arrays import Floats, Integers

TAIL_DEVIATIONS = 8  # a binomial's mass further out is lost in rounding anyway
OUT_OF_REACH = 35  # and so is a chance below exp(-35)
SOFT_EDGE = 15  # strides, on either side of a window's end
SMALL_LOG_FACTORIALS = np.array([math.lgamma(k + 1) for k in range(100)])


def exact_ks_p(pooled_counts: Integers, drawn: int, d: float) -> float:
    """The chance of a gap of at least d when `drawn` of the pooled rows form one sample.

    Let each row join that sample by the toss of a coin. Walk up the distinct scores, keeping the
    chance of every number of rows drawn so far at which the gap is still below d. Those numbers
    are the window. Dividing by the chance of drawing `drawn` rows in all turns the coin tosses
    into a permutation test.

    Where scores have many rows, the chances lie on so smooth a curve that it is enough to keep
    one in every few. That changes the result by less than 0.0000001.

    >>> round(exact_ks_p(np.array([2, 2]), drawn=2, d=1.0), 6)  # 2 of the 6 splits
    0.333333
    """
    total = int(pooled_counts.sum())
    coin = drawn / total
    slack = d * drawn * (1 - coin) - 1e-7  # a gap equal to d counts as reaching it
    if slack < 0:
        return 1.0
    passed = _stops(pooled_counts, coin, slack)
    trials = np.diff(passed, prepend=0, append=total)
    lowest = np.ceil(passed * coin - slack).astype(int)
    widths = np.floor(passed * coin + slack).astype(int) - lowest + 1

    # The stride at a stop suits the steps on both sides of it, and a step suits both its stops.
    suited = _strides(np.sqrt(trials * coin * (1 - coin)), slack)
    strides = np.minimum(suited, np.append(suited[1:], suited[-1]))
    step_strides = np.minimum(strides, np.append(strides[0], strides[:-1]))
    # The last window holds only the number that must have been drawn in the end.
    windows = [*map(_window, widths.tolist(), strides.tolist()), np.ones(1)]
    begins = np.append(lowest - SOFT_EDGE * strides[:-1], drawn)
    steps = _binomials(trials, coin, step_strides, np.diff(begins, prepend=0))

    # chances[i] is that of having drawn first + i * stride rows, or a number left out near that.
    chances, first, stride = np.ones(1), 0, int(strides[0])
    stops = zip(begins.tolist(), strides.tolist(), windows, strict=True)
    for (fewest, fine, step), (begin, coarse, window) in zip(steps, stops, strict=True):
        if stride > fine:
            chances = _spaced(chances, stride // fine)
        chances, first, stride = np.convolve(chances, step), first + fewest, coarse
        if first > begin:  # the lowest numbers in the window cannot have been drawn
            unreached = math.ceil((first - begin) / stride)
            begin, window = begin + unreached * stride, window[unreached:]
        chances, first = chances[(begin - first) // fine :: stride // fine], begin
        chances = chances[: window.size] * window[: chances.size]
        if stride > fine:
            chances *= stride // fine
        if chances.size == 0:
            return 1.0
    log_all = log_choose(total, drawn) + drawn * math.log(coin)
    log_all += (total - drawn) * math.log1p(-coin)
    rounding = 1e-15 * total * math.log(total)  # what the logarithms may have lost
    return min(max(1 - float(chances[0]) / stride / math.exp(log_all), rounding), 1.0)


def _spaced(values: Floats, spacing: int) -> Floats:
    """With zeros between them."""
    spaced = np.zeros(values.size * spacing)
    spaced[::spacing] = values
    return spaced


def _stops(counts: Integers, coin: float, slack: float) -> Integers:
    """The rows passed at each score where the gap could reach d, by Bernstein's inequality."""
    passed = counts.cumsum()[:-1]
    variance = np.minimum(passed, counts.sum() - passed) * coin * (1 - coin)
    passed = passed[slack**2 < 2 * OUT_OF_REACH * (variance + slack / 3)]
    # The number drawn never falls. So a window's low end matters only where it has just risen,
    # and its high end only where it is about to. With few rows drawn, that is seldom.
    drawn = round(coin * counts.sum())
    low = np.maximum(np.append(0, np.ceil(passed * coin - slack)), 0)
    high = np.minimum(np.append(np.floor(passed * coin + slack), drawn), drawn)
    return passed[(low[:-1] < low[1:]) | (high[:-1] < high[1:])]


def _strides(deviations: Floats, slack: float) -> Integers:
    """Powers of 2, so that they divide each other, and small beside both a step and the window."""
    longest = np.minimum(deviations / 2, slack / 50)
    return 2 ** np.log2(longest.clip(1)).astype(int)


@lru_cache(maxsize=256)
def _window(width: int, stride: int) -> Floats:
    """Weights for every stride-th number, from SOFT_EDGE strides before the window on.

    A number that is left out is interpolated from the kept ones around it, by the sampling
    theorem's sinc. So each kept number weighs as much as it lends to those in the window.
    With a stride of 1, that is 1 inside the window and 0 outside.
    """
    distance = np.arange(-SOFT_EDGE * stride, SOFT_EDGE * stride + 1) / stride
    lent = np.sinc(distance) * np.exp(-((distance / 4) ** 2))
    lent_so_far = np.append(0, lent.cumsum() / lent.sum())
    ends = np.arange(1, width + lent.size, stride)
    return lent_so_far.take(ends, mode="clip") - lent_so_far.take(ends - width, mode="clip")


def _binomials(
    trials: Integers, chance: float, strides: Integers, through: Integers
) -> Iterator[tuple[int, int, Floats]]:
    """For each number of trials: the fewest successes worth keeping, the stride, and the chances.

    The successes that are kept lie whole strides away from `through`.
    """
    mean = trials * chance
    reach = TAIL_DEVIATIONS * (np.sqrt(mean * (1 - chance)) + 1)
    fewest = np.maximum(mean - reach, 0).astype(int)
    fewest += (through - fewest) % strides
    sizes = (np.minimum(mean + reach, trials).astype(int) - fewest) // strides + 1
    # All of them are worked out in one long array, and then cut apart.
    starts = sizes.cumsum() - sizes
    places = np.arange(sizes.sum()) - np.repeat(starts, sizes)
    successes = np.repeat(fewest, sizes) + np.repeat(strides, sizes) * places
    failures = np.repeat(trials, sizes) - successes
    logs = successes * math.log(chance / (1 - chance))
    logs -= _log_factorial(successes) + _log_factorial(failures)
    # What all of one binomial's chances have in common is left out, since they must sum to 1.
    chances = np.exp(logs - np.repeat(logs[starts + sizes // 2], sizes))
    chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
    for first, stride, start, size in np.column_stack([fewest, strides, starts, sizes]).tolist():
        yield first, stride, chances[start : start + size]


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _log_factorial(k: Integers) -> Floats:
    """By Stirling's series from 100 on. Importing SciPy's would double the command's start-up."""
    n = k + 1.0
    series = (n - 0.5) * np.log(n) - n + math.log(2 * math.pi) / 2 + (1 / 12 - 1 / 360 / n**2) / n
    return np.where(
        k < SMALL_LOG_FACTORIALS.size, SMALL_LOG_FACTORIALS.take(k, mode="clip"), series
    )
