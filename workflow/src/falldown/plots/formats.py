"""Numbers and the names of measures, for people to read."""

import math
from numbers import Integral

from falldown.evaluation.names import MEASURE_NAMES as MEASURE_NAMES


def number(value: float | None, digits: int = 4) -> str:
    """
    >>> [number(value) for value in (12000, 0.123456, float("nan"), None)]
    ['12,000', '0.1235', 'undefined', '']
    """
    if value is None:
        return ""
    if not isinstance(value, float) and isinstance(value, Integral):  # the latter alone is slow
        return f"{value:,}"
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return f"{value:.{digits}g}"


def percent(value: float | None, decimals: int = 1) -> str:
    return number(value) if value is None or math.isnan(value) else f"{value:.{decimals}%}"


def chance(p_value: float) -> str:
    """
    >>> chance(0.0312), chance(1e-30)
    ('0.031', '< 0.0001')
    """
    return "< 0.0001" if p_value < 1e-4 else number(p_value, 2)
