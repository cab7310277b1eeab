"""The Kolmogorov-Smirnov and Wilcoxon statistics, as their formulas have them.

The reference has n scores and the batch m. F(s) and G(s) are their shares at or below a score s.
"""

import math
from dataclasses import dataclass

from falldown.arrays import Integers
from falldown.monitoring.profile import Profile


@dataclass(frozen=True, eq=False)
class Standing:
    """Where each of the batch's distinct scores stands among the reference's scores."""

    below: Integers  # how many of the reference's scores are lower
    equal: Integers  # and how many are the same

    @classmethod
    def of(cls, reference: Profile, batch: Profile) -> "Standing":
        places = reference.places(batch.values)
        shared = reference.values.take(places, mode="clip") == batch.values
        below, up_to = reference.count_first(places), reference.count_first(places + shared)
        return cls(below, up_to - below)


@dataclass(frozen=True)
class Gap:
    """The place where F and G are furthest apart."""

    d: float
    score: float
    reference_share: float  # F there
    batch_share: float  # G there


def largest_gap(reference: Profile, batch: Profile, standing: Standing) -> Gap:
    """Kolmogorov and Smirnov's D = max |F - G|.

    G rises only at the batch's scores. So G is furthest above F at one of those, and furthest
    below F just before one. Both are multiplied by n m, to keep them whole numbers.
    """
    n, m = reference.size, batch.size
    f_before, f_at = m * standing.below, m * (standing.below + standing.equal)
    g_before, g_at = n * batch.cumulative[:-1], n * batch.cumulative[1:]
    i, j = (g_at - f_at).argmax(), (f_before - g_before).argmax()
    if g_at[i] - f_at[i] >= f_before[j] - g_before[j]:
        score, f, g = batch.values[i], int(f_at[i]), int(g_at[i])
    else:
        score = reference.values[reference.values.searchsorted(batch.values[j]) - 1]
        f, g = int(f_before[j]), int(g_before[j])
    return Gap(abs(f - g) / (n * m), float(score), f / (n * m), g / (n * m))


def wilcoxon_u(batch: Profile, standing: Standing) -> float:
    """U counts the pairs in which the batch's score is the higher one. A tie counts half."""
    return float((standing.below + standing.equal / 2) @ batch.counts)


def wilcoxon_z(reference: Profile, batch: Profile, standing: Standing, u: float) -> float:
    """z = (U - n m / 2) / deviation, with U taken half a pair nearer to its mean.

    With N = n + m, and t rows at each distinct score, the variance of U is
    n m (N^3 - sum of t^3) / (12 N (N - 1)).
    """
    n, m = reference.size, batch.size
    total = n + m
    # With r rows from the reference and b from the batch, t^3 = r^3 + b^3 + 3 r b (r + b).
    r, b = standing.equal.astype(float), batch.counts
    cubes = reference.cubed_counts + batch.cubed_counts + 3 * float((r * b) @ (r + b))
    variance = n * m / 12 * (total**3 - cubes) / (total * (total - 1))
    excess = u - n * m / 2
    if abs(excess) <= 0.5 or variance <= 0:
        return 0.0
    return (excess - math.copysign(0.5, excess)) / math.sqrt(variance)
