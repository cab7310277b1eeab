"""The Kolmogorov-Smirnov and Wilcoxon tests, computed from two score profiles."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falldown.arrays import as_column, on_two_cores
from falldown.errors import InputError
from falldown.monitoring import kolmogorov
from falldown.monitoring.profile import Profile
from falldown.monitoring.shortcuts import mostly_tied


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
    samples = reference_scores, batch_scores
    columns = [as_column(scores) for scores in samples]
    if any(getattr(scores, "dtype", None) == np.float32 for scores in samples):
        columns = [column.astype(np.float32).astype(float) for column in columns]
    no_sorting = mostly_tied(columns[0])
    profiles = list(map(Profile.of, columns)) if no_sorting else on_two_cores(Profile.of, *columns)
    for name, profile in zip(("reference", "batch"), profiles, strict=True):
        profile.require_scores(name)
        if profile.missing:
            raise InputError(
                f"{profile.missing:,} of the {name}'s scores are missing (NaN): "
                "remove them, or use Reference.check, which tests their share too"
            )
    return compare_profiles(*profiles)


def compare_profiles(reference: Profile, batch: Profile) -> Comparison:
    """Both tests. The work grows with the batch's distinct scores, hardly with the reference."""
    n, m = reference.size, batch.size
    if n * m >= 2**62:
        raise InputError(f"{n:,} and {m:,} scores are too many to compare")
    # For each of the batch's scores, count the reference's scores that are below it, and equal.
    places = reference.places(batch.values)
    below = reference.cumulative.take(places) if reference.has_ties else places
    shared = np.flatnonzero(reference.values.take(places, mode="clip") == batch.values)
    equal = reference.counts[places[shared]].astype(float)
    tied = batch.counts[shared]
    u = float(below @ batch.counts) + float((equal * tied).sum()) / 2

    # The batch is furthest behind just before one of its scores, and furthest ahead at one.
    # Gaps are scaled by n m, which keeps them whole numbers.
    lag = below  # each array of this size costs time, so this one is used again
    lag *= m
    lag -= batch.cumulative[:-1] * n
    before = int(lag.argmax())
    behind = int(lag[before])
    lag -= batch.counts * n if batch.has_ties else n
    lag[shared] += equal.astype(np.int64) * m
    at = int(lag.argmin())
    if (ahead := -int(lag[at])) >= behind:
        gap_at, batch_rows = batch.values[at], int(batch.cumulative[at + 1])
        lead = ahead
    else:
        gap_at, batch_rows = (
            reference.values[reference.values.searchsorted(batch.values[before]) - 1],
            int(batch.cumulative[before]),
        )
        lead = -behind
    d = abs(lead) / (n * m)

    # A score that r reference rows and b batch rows share adds 3 r b (r + b) to the cubes.
    cubes = reference.cubed_counts + batch.cubed_counts
    cubes += 3 * float((equal * tied * (equal + tied)).sum())
    z = _wilcoxon_z(u, n, m, cubes)
    return Comparison(
        ks_d=d,
        ks_sas=d * math.sqrt(n * m) / (n + m),
        ks_p=kolmogorov.tail(d * math.sqrt(effective_size(n, m))),
        wilcoxon_u=u,
        wilcoxon_z=z,
        wilcoxon_p=math.erfc(abs(z) / math.sqrt(2)),
        gap_at=float(gap_at),
        reference_share=(batch_rows * n - lead) / (n * m),
        batch_share=batch_rows / m,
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
