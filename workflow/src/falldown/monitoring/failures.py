"""Plain failures, which are alarms whatever D is and whatever the estimates say.

Each is a part of the scores that has become ten times rarer or commoner, beyond chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.known import Known
from falldown.monitoring.profile import Profile
from falldown.monitoring.significance import rise_p
from falldown.monitoring.summary import Summary

TIMES = 10
FEWEST_ROWS = 10  # that make a flood, or unfamiliar scores
FEWEST_DUE = 2  # false predictions, before their absence says anything
UNFAMILIAR_OF_BATCH, UNFAMILIAR_OF_CLASS = 0.05, 0.5
QUANTILES = np.array([0.001, 0.01, 0.05, *np.arange(1, 10) / 10, 0.95, 0.99, 0.999])


@dataclass(frozen=True)
class Failure:
    key: str  # equal for failures of the same kind, in the same place
    reason: str


def failures(
    known: Known, batch: Summary, usual: Profile, top: Profile, level: float
) -> list[Failure]:
    """`usual` and `top` are the reference's and the batch's top scores, at the same precision."""
    before, now = known.usual_predictions, known.predictions(batch)
    found = list(_of_scores(known, usual, top, level / 2))
    if before is not None and now is not None:
        found = [*_of_classes(known, before, now, level / 4 / now.size), *found]
    return found


def _of_classes(known: Known, before: Floats, now: Floats, level: float) -> Iterator[Failure]:
    n, m = before.sum(), now.sum()
    usual = before * m / n
    scarce = now < usual / TIMES
    due = _false_predictions(known, now * ~scarce) if known.calibration and scarce.any() else usual
    vanished = scarce & (now < due / TIMES) & (due >= FEWEST_DUE)
    flooded = (now > TIMES * usual) & (now >= FEWEST_ROWS)
    for k in np.flatnonzero(vanished | flooded):
        change = f"{100 * now[k] / m:.3g}% of rows, against {100 * before[k] / n:.3g}%"
        if vanished[k] and rise_p(now[k], m, before[k], n) <= level:
            yield Failure(
                f"{'few' if now[k] else 'none'} {k}",
                f"{known.class_names[k]} is hardly predicted any more ({change})",
            )
        if flooded[k] and rise_p(before[k], n, now[k], m) <= level:
            yield Failure(f"flood {k}", f"a flood of {known.class_names[k]} ({change})")


def _false_predictions(known: Known, others: Floats) -> Floats:
    """How often each class would be predicted by mistake, even if none of its rows came.

    Labels thus tell a class that has become rare, which costs nothing, from one that is missed.
    """
    totals = known.totals
    wrong = (totals.predicted - totals.right)[:, None] * known.cells.mistakes
    # One more mistake for each class, so that a reference without any does not claim too much.
    return wrong @ (others / (totals.actual + 1)) + others.sum() / (known.top.size + 1)


def _of_scores(known: Known, usual: Profile, now: Profile, level: float) -> Iterator[Failure]:
    cutoff = -np.inf if known.cutoff is None else known.cutoff
    n, m = usual.size, now.size
    sides = list(zip(_sides(usual, cutoff), _sides(now, cutoff), strict=True))
    if now.values.size == 1:
        before = next(before for before, after in sides if after)
        score = now.values[0]
        same = int(np.ptp(usual.count_below(np.array([score, np.nextafter(score, np.inf)]))))
        # A tree may give one class's rows a single score. Then only its other class is missing.
        varied = same < (1 - 1 / TIMES) * (_rows(usual, before) if known.cutoff is not None else n)
        if varied and rise_p(same, n, m, m) <= level / 2:
            yield Failure(f"constant {score:.6g}", f"every score is {score:.6g}")

    for side, (before, after) in enumerate(sides):
        was, is_now = _rows(usual, before), _rows(now, after)
        if is_now < FEWEST_ROWS or was == 0:
            continue
        edges = _quantiles(usual, before)
        if is_now / m > 2 * was / n:  # rows stuck at one score may be what swells this class
            commonest = now.values[after.start + now.counts[after.start : after.stop].argmax()]
            edges = np.sort(np.append(edges, [np.nextafter(commonest, -np.inf), commonest]))
        old, new = _binned(usual, before, edges), _binned(now, after, edges)
        # Measured within the predicted class too, so that a change of prevalence is not counted.
        excess = np.maximum(new - TIMES * (old + 1) * max(m / n, is_now / was), 0)
        worst, enough = excess.argmax(), min(UNFAMILIAR_OF_BATCH * m, UNFAMILIAR_OF_CLASS * is_now)
        if (
            excess.sum() >= max(enough, FEWEST_ROWS)
            and rise_p(old[worst], n, new[worst], m) <= level / 4 / old.size
        ):
            share = new[excess > 0].sum() / m
            which = "" if known.cutoff is None else ("low ", "high ")[side]
            reason = f"{share:.1%} of rows have {which}scores of which the reference has hardly any"
            yield Failure(f"unfamiliar {side} {worst * 2 // old.size}", reason)


def _sides(profile: Profile, cutoff: float) -> tuple[range, range]:
    """The places of the distinct scores that predict each class."""
    first_positive = int(profile.values.searchsorted(cutoff))
    return range(first_positive), range(first_positive, profile.values.size)


def _rows(profile: Profile, side: range) -> int:
    return int(profile.cumulative[side.stop] - profile.cumulative[side.start])


def _quantiles(profile: Profile, side: range) -> Floats:
    ranks = profile.cumulative[side.start] + QUANTILES * (_rows(profile, side) - 1)
    return profile.values[profile.cumulative.searchsorted(ranks.astype(int), "right") - 1]


def _binned(profile: Profile, side: range, edges: Floats) -> Integers:
    """Rows up to the first edge, from there up to the second, and so on."""
    first, last = profile.cumulative[[side.start, side.stop]]
    up_to = profile.cumulative[profile.values.searchsorted(edges, "right")].clip(first, last)
    return np.diff(np.concatenate([[first], up_to, [last]]))
