"""How much a reference in time order varies by itself.

Neighbouring game frames are nearly equal, and seasons move scores harmlessly. Blocks of such rows
differ more than independent rows would, and a batch may differ as much without being news.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from falldown.arrays import Floats, Integers, as_array, require_same_length
from falldown.errors import InputError

FEWEST_BLOCKS = 8
MOST_BLOCKS = 128  # of more, this many are looked at
SMALLEST_BLOCK = 10
SCORE_BINS = 48
SHUFFLES = 99

ONE_WAY_STEPS = 0.95  # of the changes from row to row, in a file that is sorted by score


@dataclass(frozen=True)
class Variation:
    """The typical D between a block and the whole, beyond that of independent rows."""

    blocks: int
    block_rows: int
    excess: float


def time_order(times: ArrayLike, rows: int) -> Integers:
    """Rows of the same time are shuffled, since their order in the file means nothing."""
    stamps = as_array(times)
    require_same_length("times", len(stamps), rows)
    if stamps.dtype.kind not in "iufM":
        values = [None if t != t else getattr(t, "asm8", t) for t in stamps.tolist()]
        are_numbers = all(isinstance(t, int | float | None) for t in values)
        try:
            stamps = np.array(values, float if are_numbers else "datetime64[us]")
        except (TypeError, ValueError):
            raise InputError("times must be numbers, dates, or text like 2024-01-31") from None
    if np.isnan(stamps).any():
        raise InputError(f"the time at index {np.isnan(stamps).argmax()} is missing")
    shuffled = np.random.default_rng(0).permutation(rows)
    return shuffled[stamps[shuffled].argsort(kind="stable")]


def measure_variation(scores: Floats) -> tuple[Variation, ...]:
    """Cut the scores into ever more blocks. Empty if they vary as independent rows do."""
    bins = _binned(scores)
    levels: list[Variation] = []
    excess, blocks, dependent = 0.0, FEWEST_BLOCKS, False
    while bins.size // blocks >= SMALLEST_BLOCK:
        spread, steps = _gaps(bins, blocks)
        step, seen = np.median(steps, axis=1), min(blocks, MOST_BLOCKS)
        # A few large steps, as between classes, neither count as variation nor add much to it.
        dependent |= step[0] > step[1:].max()
        squared = min(spread[0], 2 * step[0]) ** 2 - np.mean(spread[1:] ** 2)
        excess = max(excess, math.sqrt(max(squared, 0) * (seen + 1) / (seen - 1)))
        levels.append(Variation(seen, bins.size // blocks, excess))
        blocks *= 2
    return tuple(levels) if dependent and excess else ()


def usual_gap(levels: tuple[Variation, ...], batch_rows: int, alpha: float) -> float:
    """The excess D that a further block of about this size passes with chance alpha."""
    if not levels:
        return 0.0
    from scipy.special import stdtrit  # slow to import, and only needed here

    # A batch may be one whole day, while blocks of its size straddle two and so vary less.
    level = next((level for level in levels if 2 * level.block_rows <= batch_rows), levels[-1])
    return -float(stdtrit(level.blocks - 1, alpha / 2)) * level.excess


def refuse_sorted(columns: Sequence[Floats], classes: Integers | None) -> None:
    """Rows sorted by score or label would pass for wild seasons, which would excuse any failure."""
    by = None
    if classes is not None and 0 < np.count_nonzero(np.diff(classes)) < np.unique(classes).size:
        by = "label"
    for scores in columns:
        changes = np.diff(scores[~np.isnan(scores)])
        up, down = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
        if max(up, down) >= ONE_WAY_STEPS * (up + down) > 0:
            by = "score"
    if by:
        raise InputError(
            f"the rows are sorted by {by}, so they are not in time order: "
            "give their times (--time, or times=), or leave out --ordered"
        )


def stretches(rows: int) -> Iterator[tuple[float, list[slice]]]:
    """Ever shorter stretches of the rows, and the largest batch that each length speaks for."""
    count, largest = FEWEST_BLOCKS, math.inf
    while (length := rows // count) >= SMALLEST_BLOCK and count <= MOST_BLOCKS:
        yield largest, [slice(start, start + length) for start in range(0, count * length, length)]
        # A batch may be one whole night, while stretches of its length straddle the morning.
        count, largest = 2 * count, length


def _binned(scores: Floats) -> Integers:
    scores = scores[~np.isnan(scores)]
    edges = np.quantile(scores, np.arange(1, SCORE_BINS) / SCORE_BINS, method="lower")
    return np.unique(edges).searchsorted(scores)


def _gaps(bins: Integers, blocks: int) -> tuple[Floats, Floats]:
    """The root mean square D of the blocks against the whole, and each D between neighbours.

    The first entry is for the real blocks, and the others for simulations of independent rows.
    """
    rows, shares = bins.size // blocks, np.bincount(bins) / bins.size
    # The first blocks of each eighth, so that they are spread out and still have neighbours.
    eighths = bins[: blocks * rows].reshape(FEWEST_BLOCKS, -1, rows)
    chosen = eighths[:, : MOST_BLOCKS // FEWEST_BLOCKS].reshape(-1, rows)
    real = [np.bincount(block, minlength=shares.size) for block in chosen]
    simulated = _independent_gaps(len(real), rows, tuple(shares.tolist()))
    spread, steps = map(np.concatenate, zip(_gaps_of(np.array([real])), simulated, strict=True))
    return spread, steps


@lru_cache(maxsize=32)  # columns without ties have the same shares, and so share their simulations
def _independent_gaps(blocks: int, rows: int, shares: tuple[float, ...]) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(0)  # the same file must give the same reference
    return _gaps_of(rng.multinomial(rows, shares, size=(SHUFFLES, blocks)))


def _gaps_of(counts: Integers) -> tuple[Floats, Floats]:
    """`counts` has the axes (sample, block, bin)."""
    cumulative = counts.cumsum(axis=2) / counts[0, 0].sum()
    to_whole = np.abs(cumulative - cumulative.mean(axis=1, keepdims=True)).max(axis=2)
    return np.sqrt(np.mean(to_whole**2, axis=1)), np.abs(np.diff(cumulative, axis=1)).max(axis=2)
