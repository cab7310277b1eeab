"""Binomial chances and coefficients. Importing SciPy's would double the command's start-up time."""

import math
from itertools import pairwise

import numpy as np

from falldown.arrays import Floats, Integers

TAIL_DEVIATIONS = 8  # a binomial's mass further out is lost in rounding anyway
SMALL_LOG_FACTORIALS = np.array([math.lgamma(k + 1) for k in range(100)])


def binomials(
    trials: Integers, chance: float, strides: Integers, through: Integers
) -> tuple[Integers, list[Floats]]:
    """For each number of trials: the fewest successes worth keeping, and the chances down to there.

    The successes that are kept lie whole strides away from `through`. The chances run backwards
    because `correlate` then convolves, and starts sooner than `convolve` does.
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
    backwards, ends = chances[::-1].copy(), (chances.size - starts).tolist()
    return fewest, [backwards[a:b] for b, a in pairwise([*ends, 0])]


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _log_factorial(k: Integers) -> Floats:
    """By Stirling's series from 100 on."""
    if k.max() < k.size - 1:  # so many repeats that a table pays
        return _log_factorial(np.arange(k.max() + 1)).take(k)
    n = k + 1.0
    series = (n - 0.5) * np.log(n) - n + math.log(2 * math.pi) / 2 + (1 / 12 - 1 / 360 / n**2) / n
    return np.where(
        k < SMALL_LOG_FACTORIALS.size, SMALL_LOG_FACTORIALS.take(k, mode="clip"), series
    )
