"""The Kolmogorov-Smirnov and Wilcoxon statistics, as their formulas have them.

The reference has n scores and a batch m. F(s) and G(s) are their shares at or below a score s.
The batches come as a stack, with a row for each, and every function gives a result for each row.
"""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.profile import Profile
from falldown.monitoring.stack import Stack


@dataclass(frozen=True, eq=False)
class Standing:
    """Where each of a batch's distinct scores stands among the reference's scores."""

    places: Integers  # how many of the reference's distinct scores are lower
    below: Integers  # how many of all its scores are lower
    up_to: Integers  # and how many are lower or the same

    @classmethod
    def of(cls, reference: Profile, batches: Stack) -> "Standing":
        places = reference.places(batches.values)
        shared = reference.values.take(places, mode="clip") == batches.values
        return cls(places, reference.count_first(places), reference.count_first(places + shared))


@dataclass(frozen=True, eq=False)
class Gap:
    """The place where F and G are furthest apart."""

    d: Floats
    score: Floats
    reference_share: Floats  # F there
    batch_share: Floats  # G there


def largest_gap(reference: Profile, batches: Stack, standing: Standing) -> Gap:
    """Kolmogorov and Smirnov's D = max |F - G|.

    G rises only at the batch's scores. So G is furthest above F at one of those, and furthest
    below F just before one. Both are multiplied by n m, to keep them whole numbers.
    """
    n, m = reference.size, batches.size
    g = n * batches.cumulative
    ahead = g[:, 1:] - m * standing.up_to  # G - F at each of the batch's scores
    behind = m * standing.below - g[:, :-1]  # F - G just before each

    rows, i, j = np.arange(len(g)), ahead.argmax(axis=1), behind.argmax(axis=1)
    most_ahead, most_behind = ahead[rows, i], behind[rows, j]
    is_ahead = most_ahead >= most_behind
    gap = np.where(is_ahead, most_ahead, -most_behind)
    just_before = reference.values[standing.places[rows, j] - 1]
    score = np.where(is_ahead, batches.values[rows, i], just_before)
    g_there = g[rows, np.where(is_ahead, i + 1, j)]
    return Gap(np.abs(gap) / (n * m), score, (g_there - gap) / (n * m), g_there / (n * m))


def wilcoxon_u(batches: Stack, standing: Standing) -> Floats:
    """U counts the pairs in which the batch's score is the higher one. A tie counts half."""
    return np.vecdot(standing.below + standing.up_to, batches.counts) / 2


def wilcoxon_z(reference: Profile, batches: Stack, standing: Standing, u: Floats) -> Floats:
    """z = (U - n m / 2) / deviation, with U taken half a pair nearer to its mean.

    With N = n + m, and t rows at each distinct score, the variance of U is
    n m (N^3 - sum of t^3) / (12 N (N - 1)).
    """
    n, m = reference.size, batches.size
    total = n + m
    # With r rows from the reference and b from the batch, t^3 = r^3 + b^3 + 3 r b (r + b).
    r, b = (standing.up_to - standing.below).astype(float), batches.counts.astype(float)
    cubes = reference.cubed_counts + np.vecdot(b * b, b) + 3 * np.vecdot(r * b, r + b)
    variance = n * m / 12 * (float(total**3) - cubes) / (total * (total - 1))
    excess = u - n * m / 2
    nearer = excess - np.copysign(np.minimum(np.abs(excess), 0.5), excess)
    return nearer / np.sqrt(np.where(variance > 0, variance, np.inf))
