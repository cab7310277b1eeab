"""Plain failures, which are alarms whatever D is and whatever the estimates say.

Each is a part of the scores that has become ten times rarer or commoner, beyond chance.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.known import Known
from falldown.monitoring.precision import at_common_precision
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
    cutoff = -np.inf if known.cutoff is None else known.cutoff
    found = [*_constant(usual, top, cutoff, level / 4), *_unfamiliar(usual, top, cutoff, level / 4)]
    before, now = known.usual_predictions, known.predictions(batch)
    if before is not None and now is not None:
        found = [*_of_classes(known, batch, before, now, level / 4 / now.size), *found]
    return found


def _of_classes(
    known: Known, batch: Summary, before: Floats, now: Floats, level: float
) -> Iterator[Failure]:
    n, m = before.sum(), now.sum()
    usual = before * m / n
    scarce, flooded = now < usual / TIMES, (now > TIMES * usual) & (now >= FEWEST_ROWS)
    due = _false_predictions(known, now * ~scarce) if known.calibration and scarce.any() else usual

    def is_missed(k: int) -> bool:
        """And has not merely become rare, which would leave its scores like the other rows'."""
        if now[k] < due[k] / TIMES and due[k] >= FEWEST_DUE:
            return True
        if len(known.baselines) == 1:
            return False
        own = at_common_precision(known.baselines[k].profile, batch.columns[k])
        return any(_unfamiliar(*own, -np.inf, level, share=UNFAMILIAR_OF_CLASS))

    for k in np.flatnonzero(scarce | flooded).tolist():
        name = known.class_names[k]
        change = f"{100 * now[k] / m:.3g}% of rows, against {100 * before[k] / n:.3g}%"
        if scarce[k] and rise_p(now[k], m, before[k], n) <= level and is_missed(k):
            key = f"{'few' if now[k] else 'none'} {k}"
            yield Failure(key, f"{name} is hardly predicted any more ({change})")
        if flooded[k] and rise_p(before[k], n, now[k], m) <= level:
            yield Failure(f"flood {k}", f"a flood of {name} ({change})")


def _false_predictions(known: Known, others: Floats) -> Floats:
    """How often each class would be predicted by mistake, even if none of its rows came.

    Labels thus tell a class that has become rare, which costs nothing, from one that is missed.
    """
    totals = known.totals
    wrong = (totals.predicted - totals.right)[:, None] * known.cells.mistakes
    # One more mistake for each class, so that a reference without any does not claim too much.
    return wrong @ (others / (totals.actual + 1)) + others.sum() / (known.top.size + 1)


def _constant(usual: Profile, now: Profile, cutoff: float, level: float) -> Iterator[Failure]:
    if now.values.size > 1 or now.size < FEWEST_ROWS:
        return
    score = now.values[0]
    same = int(np.ptp(usual.count_below(np.array([score, np.nextafter(score, np.inf)]))))
    # A tree may give one class's rows a single score. Then only its other class is missing.
    varied = same < (1 - 1 / TIMES) * _rows(usual, _sides(usual, cutoff)[int(score >= cutoff)])
    # The first row only says which score it is.
    if varied and rise_p(same, usual.size, now.size - 1, now.size - 1) <= level:
        yield Failure(f"constant {score:.6g}", f"every score is {score:.6g}")


def _unfamiliar(
    usual: Profile, now: Profile, cutoff: float, level: float, share: float = UNFAMILIAR_OF_BATCH
) -> Iterator[Failure]:
    n, m = usual.size, now.size
    for side, (before, after) in enumerate(
        zip(_sides(usual, cutoff), _sides(now, cutoff), strict=True)
    ):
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
        worst, enough = excess.argmax(), min(share * m, UNFAMILIAR_OF_CLASS * is_now)
        if (
            excess.sum() >= max(enough, FEWEST_ROWS)
            and rise_p(old[worst], n, new[worst], m) <= level / 2 / old.size
        ):
            odd = new[excess > 0].sum() / m
            which = "" if np.isinf(cutoff) else ("low ", "high ")[side]
            reason = f"{odd:.1%} of rows have {which}scores of which the reference has hardly any"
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
    places = profile.values[side.start : side.stop].searchsorted(edges, "right")
    up_to = profile.count_first(side.start + np.concatenate([[0], places, [len(side)]]))
    return up_to[1:] - up_to[:-1]
