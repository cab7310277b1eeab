"""Kolmogorov's limiting distribution of D sqrt(nm / (n + m)).

`scipy.special` has it too, but importing that would double the command's start-up time.
"""

import math


def tail(x: float) -> float:
    """The chance of a value above x. Each of the two series converges quickly on its side of 1.

    >>> round(tail(1.358), 3)
    0.05
    """
    if x < 0.1:
        return 1.0
    if x < 1:
        terms = (math.exp(-((k * math.pi / x) ** 2) / 8) for k in (1, 3, 5, 7))
        return 1 - math.sqrt(2 * math.pi) / x * sum(terms)
    return 2 * sum((-1) ** (k - 1) * math.exp(-2 * (k * x) ** 2) for k in range(1, 6))


def critical_value(alpha: float) -> float:
    """Where the tail is alpha, by the series' first term: right to four digits up to 0.1."""
    return math.sqrt(-math.log(alpha / 2) / 2)
