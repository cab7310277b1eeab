"""The t interval around a cross-validated difference, and a check of what it assumes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falldown import defaults
from falldown.arrays import as_complete_column, require_fraction
from falldown.errors import InputError


@dataclass(frozen=True)
class TInterval:
    """A mean difference over folds, with its t interval.

    Attributes
    ----------
    mean, low, high
        The mean and the interval's ends.
    normality_p
        The p-value of Shapiro and Wilk's test of normality; NaN for under three folds, or equal
        ones.
    looks_normal
        Whether that test passes; None when it is undefined.

    Examples
    --------
    >>> t_interval([1, 2, 3]).mean
    2.0
    """

    mean: float
    low: float
    high: float
    normality_p: float
    looks_normal: bool | None


def t_interval(differences: ArrayLike, confidence: float = defaults.CONFIDENCE) -> TInterval:
    """The mean of the folds' differences, plus or minus t times its standard error.

    Parameters
    ----------
    differences : array-like
        One for each fold.
    confidence : float
        The level of the interval.

    Returns
    -------
    TInterval

    Examples
    --------
    >>> interval = t_interval([15] + [-5 / 3] * 9)
    >>> round(interval.high, 2), interval.looks_normal
    (3.77, False)
    """
    from scipy import stats  # takes longer to import than all the rest of the library

    require_fraction("confidence", confidence)
    folds = as_complete_column(differences, "differences")
    if folds.size < 2:
        raise InputError("a t interval needs at least two folds")
    mean = float(folds.mean())
    error = float(folds.std(ddof=1)) / math.sqrt(folds.size)
    margin = float(stats.t.ppf((1 + confidence) / 2, folds.size - 1)) * error
    if folds.size < 3 or np.ptp(folds) == 0:
        return TInterval(mean, mean - margin, mean + margin, math.nan, None)
    p = float(stats.shapiro(folds).pvalue)
    return TInterval(mean, mean - margin, mean + margin, p, p > 1 - confidence)
