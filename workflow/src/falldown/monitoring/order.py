"""How much a reference in time order varies by itself.

Neighbouring game frames are nearly equal, and seasons move scores harmlessly. Blocks of such rows
differ more than independent rows would, and a batch may differ as much without being news.
"""

import math
from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats

BLOCK_COUNTS = (8, 16, 32, 64, 128)
SMALLEST_BLOCK = 10
SCORE_BINS = 48
SHUFFLES = 99
SORTED_SHARE = 0.9  # of steps going one way
SORTED_GAP = 0.3  # a typical D this large between an eighth and the whole is no season


@dataclass(frozen=True)
class Variation:
    """The typical D between a block and the whole, beyond that of independent rows."""

    blocks: int
    block_rows: int
    excess: float


def measure_variation(scores: Floats) -> tuple[Variation, ...]:
    """Cut the scores into ever more blocks. Empty if they are independent, or merely sorted."""
    scores = scores[~np.isnan(scores)]
    if _is_sorted(scores):
        return ()
    edges = np.unique(np.quantile(scores, np.arange(1, SCORE_BINS) / SCORE_BINS, method="lower"))
    bins = edges.searchsorted(scores)
    shares = np.bincount(bins) / bins.size
    rng = np.random.default_rng(0)  # the same file must give the same reference
    levels: list[Variation] = []
    excess = 0.0
    for blocks in BLOCK_COUNTS:
        rows = scores.size // blocks
        if rows < SMALLEST_BLOCK:
            break
        parts = np.array_split(bins, blocks)
        spread, step = _gaps(np.array([np.bincount(part, minlength=shares.size) for part in parts]))
        if blocks == BLOCK_COUNTS[0] and spread > SORTED_GAP:
            return ()
        free_spread, free_step = _gaps(rng.multinomial(rows, shares, size=(SHUFFLES, blocks)))
        # Sorting by label makes one big step, which the median step ignores.
        if step > free_step.max():
            squared = min(spread, 2 * step) ** 2 - np.mean(free_spread**2)
            excess = max(excess, math.sqrt(max(squared, 0) * (blocks + 1) / (blocks - 1)))
        levels.append(Variation(blocks, rows, excess))
    return tuple(levels) if excess else ()


def usual_gap(levels: tuple[Variation, ...], batch_rows: int, alpha: float) -> float:
    """The excess D that a further block of about this size passes with chance alpha."""
    if not levels:
        return 0.0
    from scipy.special import stdtrit  # slow to import, and only needed here

    level = next((level for level in levels if level.block_rows <= batch_rows), levels[-1])
    return -float(stdtrit(level.blocks - 1, alpha / 2)) * level.excess


def _gaps(counts: np.ndarray) -> tuple[Floats, Floats]:
    """Root mean square D of the blocks against the whole, and median D between neighbours."""
    cumulative = counts.cumsum(axis=-1) / counts.sum(axis=-1, keepdims=True)
    to_whole = np.abs(cumulative - cumulative.mean(axis=-2, keepdims=True)).max(axis=-1)
    to_next = np.abs(np.diff(cumulative, axis=-2)).max(axis=-1)
    return np.sqrt(np.mean(to_whole**2, axis=-1)), np.median(to_next, axis=-1)


def _is_sorted(scores: Floats) -> bool:
    """True also for scores sorted within groups, such as days or classes."""
    steps = np.diff(scores)
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(up, down) >= SORTED_SHARE * (up + down))
