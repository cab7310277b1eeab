"""Plain failures, which are alarms whatever D is and whatever the estimates say.

Each is a part of the scores that has become ten times rarer or commoner, beyond chance.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from falldown.arrays import Floats, Integers
from falldown.monitoring.known import Known
from falldown.monitoring.precision import stacks_at_common_precision
from falldown.monitoring.profile import Profile
from falldown.monitoring.significance import rise_p
from falldown.monitoring.stack import Stack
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


Found = Iterator[tuple[int, Failure]]  # each with its batch's place in the caller's list


def failures_of_scores(known: Known, usual: Profile, tops: Stack, level: float) -> Found:
    """`usual` and `tops` are the reference's and the batches' top scores, at the same precision."""
    cutoff = -np.inf if known.cutoff is None else known.cutoff
    yield from _constant(usual, tops, cutoff, level / 4)
    yield from _unfamiliar(usual, tops, cutoff, level / 4)


def failures_of_classes(known: Known, batches: Sequence[Summary], level: float) -> Found:
    if (before := known.usual_predictions) is None:
        return
    now = np.array([known.predictions(batch) for batch in batches], float)
    n, sizes, level = float(before.sum()), now.sum(axis=1), level / 4 / before.size
    usual = before * sizes[:, None] / n
    scarce, flooded = now < usual / TIMES, (now > TIMES * usual) & (now >= FEWEST_ROWS)

    @cache
    def rows_due(batch: int) -> Floats:
        others = now[batch] * ~scarce[batch]
        return _false_predictions(known, others) if known.calibration else usual[batch]

    def is_missed(batch: int, k: int) -> bool:
        """And has not merely become rare, which would leave its scores like the other rows'."""
        due = rows_due(batch)[k]
        if now[batch, k] < due / TIMES and due >= FEWEST_DUE:
            return True
        if len(known.baselines) == 1:
            return False
        [own] = stacks_at_common_precision(known.baselines[k].profile, [batches[batch].columns[k]])
        return any(_unfamiliar(*own, -np.inf, level, share=UNFAMILIAR_OF_CLASS))

    for batch, k in np.argwhere(scarce | flooded).tolist():
        was, rows, m = before.item(k), now.item(batch, k), sizes.item(batch)
        name = known.class_names[k]
        if scarce[batch, k] and rise_p(rows, m, was, n) <= level and is_missed(batch, k):
            key, what = "few" if rows else "none", f"{name} is hardly predicted any more"
        elif flooded[batch, k] and rise_p(was, n, rows, m) <= level:
            key, what = "flood", f"a flood of {name}"
        else:
            continue
        change = f"{100 * rows / m:.3g}% of rows, against {100 * was / n:.3g}%"
        yield batch, Failure(f"{key} {k}", f"{what} ({change})")


def _false_predictions(known: Known, others: Floats) -> Floats:
    """How often each class would be predicted by mistake, even if none of its rows came.

    Labels thus tell a class that has become rare, which costs nothing, from one that is missed.
    """
    totals = known.totals
    wrong = (totals.predicted - totals.right)[:, None] * known.cells.mistakes
    # One more mistake for each class, so that a reference without any does not claim too much.
    return wrong @ (others / (totals.actual + 1)) + others.sum() / (known.top.size + 1)


def _constant(usual: Profile, now: Stack, cutoff: float, level: float) -> Found:
    if now.values.shape[1] > 1 or now.size < FEWEST_ROWS:
        return
    sides = _between(usual, np.array([-np.inf, cutoff, np.inf]))
    for batch, [score] in zip(now.numbers, now.values, strict=True):
        same = int(usual.count_up_to(score) - usual.count_below(score))
        # A tree may give one class's rows a single score. Then only its other class is missing.
        varied = same < (1 - 1 / TIMES) * sides[int(score >= cutoff)]
        # The first row only says which score it is.
        if varied and rise_p(same, usual.size, now.size - 1, now.size - 1) <= level:
            yield batch, Failure(f"constant {score:.6g}", f"every score is {score:.6g}")


def _unfamiliar(
    usual: Profile, now: Stack, cutoff: float, level: float, share: float = UNFAMILIAR_OF_BATCH
) -> Found:
    n, m = usual.size, now.size
    if m < FEWEST_ROWS:
        return
    edges = _edges(usual, cutoff)
    # The axes are the batch, the side of the cut-off, and the bin.
    before, after = _between(usual, edges), _between(now, edges)
    was, is_now = before.sum(axis=-1), after.sum(axis=-1)
    swollen = is_now / m > 2 * was / n
    suspect = swollen | (_excess(before, after, m / n).sum(axis=-1) >= FEWEST_ROWS)
    for row, side in np.argwhere(suspect & (is_now >= FEWEST_ROWS) & (was > 0)).tolist():
        old, new = before[side], after[row, side]
        if swollen[row, side]:  # rows stuck at one score may be why, so that gets its own bin
            batch = Profile(now.values[row], now.counts[row])
            within = slice(*batch.values.searchsorted(edges[side, [0, -1]]))
            commonest = batch.values[within][batch.counts[within].argmax()]
            finer = np.sort(np.append(edges[side], [commonest, np.nextafter(commonest, np.inf)]))
            old, new = _between(usual, finer), _between(batch, finer)
        excess = _excess(old, new, m / n)
        worst, enough = excess.argmax(), min(share * m, UNFAMILIAR_OF_CLASS * is_now[row, side])
        if (
            excess.sum() >= max(enough, FEWEST_ROWS)
            and rise_p(old[worst], n, new[worst], m) <= level / 2 / old.size
        ):
            odd = new[excess > 0].sum() / m
            which = "" if np.isinf(cutoff) else ("low ", "high ")[side]
            reason = f"{odd:.1%} of rows have {which}scores of which the reference has hardly any"
            yield now.numbers[row], Failure(f"unfamiliar {side} {worst * 2 // old.size}", reason)


def _excess(old: Integers, new: Integers, scale: float) -> Floats:
    """Each bin's rows beyond ten times the usual. `scale` is the ratio of the samples' sizes."""
    # Measured within the predicted class too, so that a change of prevalence is not counted.
    of_class = new.sum(axis=-1, keepdims=True) / np.maximum(old.sum(axis=-1, keepdims=True), 1)
    return np.maximum(new - TIMES * (old + 1) * np.maximum(scale, of_class), 0)


def _edges(usual: Profile, cutoff: float) -> Floats:
    """Of bins that end at the reference's quantiles: a row for each side of the cut-off."""
    low = int(usual.count_below(cutoff))
    ranks = np.array([QUANTILES * (low - 1), low + QUANTILES * (usual.size - low - 1)]).astype(int)
    above = np.nextafter(usual.values[usual.cumulative.searchsorted(ranks, "right") - 1], np.inf)
    starts, ends = np.array([[[-np.inf], [cutoff]], [[cutoff], [np.inf]]])
    return np.concatenate([starts, np.minimum(np.maximum(above, starts), ends), ends], axis=1)


def _between(scores: Profile | Stack, edges: Floats) -> Integers:
    """The rows from each edge up to, but not at, the next."""
    below = scores.count_below(edges)
    return below[..., 1:] - below[..., :-1]
