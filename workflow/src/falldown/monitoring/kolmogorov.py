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
        q = math.exp(-((math.pi / x) ** 2) / 8)
        return 1 - math.sqrt(2 * math.pi) / x * (q + q**9 + q**25 + q**49)
    q = math.exp(-2 * x**2)
    return 2 * (q - q**4 + q**9 - q**16 + q**25)


def critical_value(alpha: float) -> float:
    """Where the tail is alpha, by the series' first term: right to four digits up to 0.1."""
    return math.sqrt(-math.log(alpha / 2) / 2)
