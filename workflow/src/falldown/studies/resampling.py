"""Intervals that respect dependence, by drawing whole units again: data sets or seeds, not cells.

A resample is a row of weights, which say how often each case is in it. Every statistic here takes
a matrix of such rows and gives one value for each, or NaN where it is undefined.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from falldown.arrays import Floats, run_starts

RESAMPLES = 1000
TAILS = (0.025, 0.975)


def as_observed(cases: pd.DataFrame) -> Floats:
    return np.ones((1, len(cases)))


def resampled(cases: pd.DataFrame, units: Sequence[str]) -> Floats:
    """Draw the names in the columns `units` with replacement.

    A game cell has two: the data sets that train and test. It comes once for each drawn pair.
    """
    codes, names = pd.factorize(cases[list(units)].to_numpy().ravel())
    chances = np.full(names.size, 1 / names.size)
    drawn = np.random.default_rng(0).multinomial(names.size, chances, RESAMPLES)
    return drawn[:, codes.reshape(len(cases), -1)].prod(axis=2).astype(float)


def percentile_interval(values: Floats) -> tuple[float, float]:
    low, high = pd.Series(values).quantile(TAILS)
    return float(low), float(high)


def share_interval(share: float, values: Floats, units: int) -> tuple[float, float]:
    """Jeffreys's interval, for as many independent cases as would vary like the resamples.

    Where a few units happen to agree, so do the resamples. So no unit counts as more than one case.
    """
    variance = np.nanvar(values)
    size = min(units, share * (1 - share) / variance) if variance > 1e-12 else units
    low, high = betaincinv(share * size + 0.5, (1 - share) * size + 0.5, TAILS)
    return min(float(low), share), max(float(high), share)


def mean(values: ArrayLike, weights: Floats) -> Floats:
    return _ratio(weights @ np.asarray(values, float), weights.sum(axis=1))


def lowest(values: ArrayLike, weights: Floats) -> Floats:
    return np.fmin.reduce(np.where(weights > 0, values, np.nan), axis=1, initial=np.nan)


def highest(values: ArrayLike, weights: Floats) -> Floats:
    return -lowest(-np.asarray(values), weights)


def spearman(first: ArrayLike, second: ArrayLike, weights: Floats) -> Floats:
    """The correlation of the two columns' ranks."""
    middle = weights.sum(axis=1, keepdims=True) / 2
    x, y = (_ranks(values, weights) - middle for values in (first, second))
    xy, xx, yy = ((weights * product).sum(axis=1) for product in (x * y, x * x, y * y))
    return _ratio(xy, np.sqrt(xx * yy))


def auc(is_positive: ArrayLike, scores: ArrayLike, weights: Floats) -> Floats:
    """The chance that a positive case outscores a negative one, from the positives' rank sum."""
    of_positives = weights * np.asarray(is_positive)
    positives = of_positives.sum(axis=1)
    rank_sum = (of_positives * _ranks(scores, weights)).sum(axis=1)
    return _ratio(rank_sum - positives**2 / 2, positives * (weights.sum(axis=1) - positives))


def variance_explained(values: pd.Series, choice: pd.Series) -> float:
    """How much one choice matters: the share of the variance that lies between its options."""
    values = values.dropna()
    between = values.groupby(choice).transform("mean").var()
    return float(between / values.var()) if values.var() > 1e-20 else np.nan


def _ranks(values: ArrayLike, weights: Floats) -> Floats:
    """The weight below each case, and half of that which ties with it."""
    _, places = np.unique(values, return_inverse=True)
    order = places.argsort()
    tied = np.add.reduceat(weights[:, order], run_starts(places[order])[:-1], axis=1)
    return (tied.cumsum(axis=1) - tied / 2)[:, places]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, np.nan)
