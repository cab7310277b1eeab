"""The Kolmogorov-Smirnov and Wilcoxon tests, computed from two score profiles."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falldown.arrays import as_column
from falldown.errors import InputError
from falldown.monitoring import kolmogorov
from falldown.monitoring.profile import Profile


@dataclass(frozen=True)
class Comparison:
    """How a batch's scores differ from the reference's."""

    ks_d: float  # the largest gap between the two distribution functions
    ks_sas: float  # D sqrt(nm) / (n + m), which SAS and the paper call KS
    ks_p: float  # from Kolmogorov's limiting distribution
    wilcoxon_u: float  # pairs in which the batch's score is higher, ties counting half
    wilcoxon_z: float  # positive when the batch scores higher
    wilcoxon_p: float  # two-sided, corrected for ties and continuity
    gap_at: float  # the score at which the gap is largest
    reference_share: float  # the share of the reference's scores up to gap_at
    batch_share: float  # the same for the batch


def compare(reference_scores: ArrayLike, batch_scores: ArrayLike) -> Comparison:
    """Test whether two samples of scores have the same distribution.

    >>> result = compare([0.1, 0.1, 0.4, 0.9], [0.4, 0.4, 0.9, 0.9])
    >>> result.ks_d, result.ks_sas, result.gap_at, result.wilcoxon_u
    (0.5, 0.25, 0.1, 12.0)
    """
    # 0.1 as a float32 is not 0.1 as a float64, and that is no difference between the samples.
    samples = {"reference": reference_scores, "batch": batch_scores}
    single = any(getattr(scores, "dtype", None) == np.float32 for scores in samples.values())
    profiles = []
    for name, scores in samples.items():
        column = as_column(scores, f"the {name}'s scores")
        profile = Profile.of(column.astype(np.float32).astype(float) if single else column)
        profile.require_scores(name)
        if profile.missing:
            raise InputError(
                f"{profile.missing:,} of the {name}'s scores are missing (NaN): "
                "remove them, or use Reference.check, which tests their share too"
            )
        profiles.append(profile)
    return compare_profiles(*profiles)


def compare_profiles(reference: Profile, batch: Profile) -> Comparison:
    """Both tests. The work grows with the batch's distinct scores, hardly with the reference."""
    n, m = reference.size, batch.size
    position = reference.values.searchsorted(batch.values)
    shared = reference.values.take(position, mode="clip") == batch.values
    below = reference.cumulative.take(position).astype(float)
    up_to = reference.cumulative.take(position + shared).astype(float)

    # The batch is furthest ahead at one of its own scores, and furthest behind just before one.
    # Gaps are scaled by n m, which keeps them whole numbers.
    batch_scaled = batch.cumulative * float(n)
    ahead = batch_scaled[1:] - up_to * m
    behind = below * m - batch_scaled[:-1]
    i, j = int(ahead.argmax()), int(behind.argmax())
    if ahead[i] >= behind[j]:
        gap, gap_at = ahead[i], batch.values[i]
        shares = up_to[i] / n, batch.cumulative[i + 1] / m
    else:
        gap, gap_at = behind[j], reference.values[position[j] - 1]
        shares = below[j] / n, batch.cumulative[j] / m
    d = float(gap) / (n * m)

    u = float(((below + up_to) * batch.counts).sum()) / 2
    # A score that r reference rows and b batch rows share adds 3 r b (r + b) to the cubes.
    r, b = (up_to - below)[shared], batch.counts[shared]
    cubes = reference.cubed_counts + batch.cubed_counts + 3 * float((r * b * (r + b)).sum())
    z = _wilcoxon_z(u, n, m, cubes)
    return Comparison(
        ks_d=d,
        ks_sas=d * math.sqrt(n * m) / (n + m),
        ks_p=kolmogorov.tail(d * math.sqrt(effective_size(n, m))),
        wilcoxon_u=u,
        wilcoxon_z=z,
        wilcoxon_p=math.erfc(abs(z) / math.sqrt(2)),
        gap_at=float(gap_at),
        reference_share=float(shares[0]),
        batch_share=float(shares[1]),
    )


def effective_size(n: int, m: int) -> float:
    """The size that one sample would need to be as precise as these two are against each other."""
    return n * m / (n + m)


def _wilcoxon_z(u: float, n: int, m: int, cubed_counts: float) -> float:
    total = n + m
    variance = n * m / 12 * (total**3 - cubed_counts) / (total * (total - 1))
    excess = u - n * m / 2
    if abs(excess) <= 0.5 or variance <= 0:
        return 0.0
    return (excess - math.copysign(0.5, excess)) / math.sqrt(variance)
