"""Bring two profiles to the same precision.

A leaf's score of 1/3 comes back from a file as 0.3333, or from a float32 as 0.33333334. To a rank
test that is a whole leaf on the move, so scores that differ only by rounding are made equal first.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from falldown.arrays import Floats
from falldown.monitoring.comparison import effective_size
from falldown.monitoring.profile import Profile

FLOAT32_DIGITS = 9
FLOAT32_NOISE, FLOAT64_NOISE = 2.0**-23, 2.0**-49  # relative
SCORES_INSPECTED = 24
CONVINCING_SCORES = 8  # so many distinct short numbers are no coincidence


@dataclass(frozen=True, order=True)
class Precision:
    """The most significant digits and decimals that any score shows."""

    digits: int
    decimals: int

    @classmethod
    def of(cls, profile: Profile) -> "Precision":
        values = profile.values
        # Neighbours are taken in pairs, so that a stride cannot hit only round numbers.
        stride = max(1, 2 * values.size // SCORES_INSPECTED)
        sample = np.union1d(values[::stride], values[1::stride]) if stride > 2 else values
        written = [Decimal(repr(value)).normalize().as_tuple() for value in sample.tolist()]
        digits = max(len(number.digits) for number in written)
        with np.errstate(over="ignore"):
            if digits > FLOAT32_DIGITS and (sample.astype(np.float32) == sample).all():
                digits = FLOAT32_DIGITS
        return cls(digits, max(0, *(-int(number.exponent) for number in written)))

    def rounding_error(self, values: Floats) -> Floats:
        """How far each value may be from the score that it stands for."""
        size = np.maximum(np.abs(values), 1e-300)
        last_digit = 10 ** (np.ceil(np.log10(size)) - self.digits)
        return np.maximum(last_digit, 10.0**-self.decimals) / 2


def at_common_precision(reference: Profile, batch: Profile) -> tuple[Profile, Profile]:
    """Move the finer side's scores onto those of the coarser side that they would round to."""
    if _negligible(max(reference.largest_tie, batch.largest_tie), reference, batch):
        return reference, batch
    if batch.values.size * 2 >= reference.values.size and _among(batch, reference):
        return reference, batch
    of_reference, of_batch = Precision.of(reference), Precision.of(batch)
    if of_batch < of_reference:
        return _snapped(reference, batch, of_reference, of_batch), batch
    return reference, _snapped(batch, reference, of_batch, of_reference)


def _negligible(share: float, one: Profile, other: Profile) -> bool:
    """Whether so small a share of rows, in the wrong place, would be lost in the noise of D."""
    return share * math.sqrt(effective_size(one.size, other.size)) < 0.1


def _among(profile: Profile, other: Profile) -> bool:
    found = other.values.take(other.values.searchsorted(profile.values), mode="clip")
    return bool((found == profile.values).all())


def _looks_rounded(coarse: Profile, precision: Precision, fine: Profile) -> bool:
    """A model that has collapsed to 0 and 1, or to a constant, must not pass as rounded."""
    if coarse.values.size >= CONVINCING_SCORES:
        return True
    collapsed = coarse.values.size == 1 < fine.values.size
    return precision.decimals >= 2 and not collapsed and not _among(coarse, fine)


def _snapped(fine: Profile, coarse: Profile, of_fine: Precision, of_coarse: Precision) -> Profile:
    targets = coarse.values
    noise = FLOAT32_NOISE if of_coarse.digits <= FLOAT32_DIGITS else FLOAT64_NOISE
    reach = np.abs(targets) * noise
    if _looks_rounded(coarse, of_coarse, fine):
        reach += of_coarse.rounding_error(targets)
    if of_fine.decimals < of_coarse.decimals and _looks_rounded(fine, of_fine, coarse):
        reach += of_fine.rounding_error(targets)  # more digits, yet coarser for small scores
    reached = fine.count_below(targets + reach) - fine.count_below(targets - reach)
    if _negligible(reached.max() / fine.size, fine, coarse):
        return fine  # which saves a pass over a long reference

    # A value goes to the nearest target. Programs differ on one that is just halfway, so that
    # goes the way that the other side's counts suggest.
    halfway = targets[:-1] / 2 + targets[1:] / 2
    doubt = np.abs(halfway) * FLOAT64_NOISE
    wanted = coarse.cumulative[1:-1] * (fine.size / coarse.size)
    without, including = (np.abs(fine.count_below(halfway + d) - wanted) for d in (-doubt, doubt))
    borders = halfway + np.where(including < without, doubt, -doubt)

    nearest = borders.searchsorted(fine.values, side="right")
    within = np.abs(fine.values - targets[nearest]) <= reach[nearest]
    values = np.where(within, targets[nearest], fine.values)
    return Profile.from_sorted(values, fine.counts, fine.missing)
