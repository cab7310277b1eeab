"""How much a reference in time order varies by itself.

Neighbouring game frames are nearly equal, and seasons move scores harmlessly. Blocks of such rows
differ more than independent rows would, and a batch may differ as much without being news.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falldown.arrays import Floats, Integers, require_same_length
from falldown.errors import InputError

FEWEST_BLOCKS = 8
MOST_BLOCKS = 128  # of more, this many are looked at
SMALLEST_BLOCK = 10
SCORE_BINS = 48
SHUFFLES = 99

# The signs of a sorted file.
ONE_WAY_STEPS = 0.9
SORTED_GAP = 0.3  # a typical D this large between an eighth and the whole is no season
STAIRCASE_BLOCKS = (16, 32, 64)
FLAT, ROUGHLY_FLAT = 1.2, 1.6  # the median step between blocks, against independent rows'
JUMP = 1.5  # the largest step over the median one, likewise
CLASS_RUNS = 0.1  # of the runs that shuffled labels would have


@dataclass(frozen=True)
class Variation:
    """The typical D between a block and the whole, beyond that of independent rows."""

    blocks: int
    block_rows: int
    excess: float


def time_order(times: ArrayLike, rows: int) -> Integers:
    """Rows of the same time are shuffled, since their order in the file means nothing."""
    stamps = np.asarray(times)
    require_same_length("times", len(stamps), rows)
    if stamps.dtype.kind not in "iufM":
        try:
            stamps = np.array([getattr(t, "asm8", t) for t in stamps.tolist()], "datetime64[us]")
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


def looks_sorted(scores: Floats) -> bool:
    """Whether the rows seem sorted by score or by some class, be it only within groups."""
    changes = np.diff(scores[~np.isnan(scores)])
    up, down = np.count_nonzero(changes > 0), np.count_nonzero(changes < 0)
    if max(up, down) >= ONE_WAY_STEPS * (up + down):
        return True
    bins = _binned(scores)
    if bins.size < FEWEST_BLOCKS * SMALLEST_BLOCK or _gaps(bins, FEWEST_BLOCKS)[0][0] > SORTED_GAP:
        return True
    return any(_is_staircase(_gaps(bins, blocks)[1]) for blocks in STAIRCASE_BLOCKS)


def _is_staircase(steps: Floats) -> bool:
    """Classes are flat, but for jumps. Seasons have no jumps, and dependent noise no flats."""
    typical, largest = np.quantile(steps, [0.5, 1], axis=1)
    usual, usual_largest = typical[1:].mean(), largest[1:].mean()
    sharp = largest[0] * usual > JUMP * usual_largest * typical[0]
    huge = largest[0] > usual_largest + SORTED_GAP
    return bool(typical[0] <= usual * (ROUGHLY_FLAT if huge else FLAT) and (sharp or huge))


def grouped_by_class(classes: Integers) -> bool:
    """Whether the classes stand in far longer runs than chance would give them."""
    shares = np.bincount(classes) / classes.size
    by_chance = (1 - shares @ shares) * (classes.size - 1)
    return bool(np.count_nonzero(np.diff(classes)) < CLASS_RUNS * by_chance)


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
    rng = np.random.default_rng(0)  # the same file must give the same reference
    counts = np.concatenate([[real], rng.multinomial(rows, shares, size=(SHUFFLES, len(real)))])
    cumulative = counts.cumsum(axis=2) / rows
    to_whole = np.abs(cumulative - cumulative.mean(axis=1, keepdims=True)).max(axis=2)
    return np.sqrt(np.mean(to_whole**2, axis=1)), np.abs(np.diff(cumulative, axis=1)).max(axis=2)
