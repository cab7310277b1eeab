"""Dates as people write them. Where day and month could be swapped, the user must say which."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from falldown.errors import InputError, listed

PERIOD_NAMES = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
HINT = "give --date-format, such as %d/%m/%Y"


def parse_times(texts: Sequence[str], date_format: str | None) -> pd.DatetimeIndex:
    """Read all the texts in one format."""
    formats = [date_format] if date_format else _likely_formats(texts[0])
    try:
        readings = [pd.to_datetime(texts, format=f, errors="coerce", utc=True) for f in formats]
    except ValueError as error:
        raise InputError(f"the date format is not valid: {error}") from None
    complete = [times.tz_localize(None) for times in readings if not times.isna().any()]
    if not complete:
        best = min(readings, key=lambda times: times.isna().sum(), default=None)
        odd = texts[0 if best is None else best.isna().argmax()]
        raise InputError(f"cannot read {listed([odd])} as a date: correct it, or {HINT}")
    if (differs := complete[0] != complete[-1]).any():
        odd = texts[differs.argmax()]
        raise InputError(f"{listed([odd])} could have the day or the month first: {HINT}")
    return complete[0]


def period_names(texts: Sequence[str], period: str, date_format: str | None) -> list[str]:
    """The day, ISO week or month of each date. The texts have lost their time of day."""
    date_format = date_format and re.sub(r"[T ,]*%[HI].*", "", date_format)
    return list(parse_times(texts, date_format).strftime(PERIOD_NAMES[period]))


def sortable_times(texts: Sequence[str], date_format: str | None) -> np.ndarray:
    """Dates, or plain numbers such as frame counts."""
    if date_format is None and all(re.fullmatch(r"-?\d+(\.\d+)?", text) for text in texts):
        return np.array(texts, dtype=float)
    return parse_times(texts, date_format).to_numpy()


def _likely_formats(example: str) -> list[str]:
    if re.match(r"\d{4}-\d\d", example):
        return ["ISO8601"]
    day_first = [False] if re.match(r"\d{4}", example) else [True, False]
    if re.match(r"\d\d?\.\d\d?\.", example):
        day_first = [True]  # nobody who writes dots puts the month first
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(example, dayfirst=first) for first in day_first]
    return [guess for guess in dict.fromkeys(guesses) if guess and "%Y" in guess]
