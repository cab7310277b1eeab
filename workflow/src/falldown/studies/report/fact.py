"""One measured number, with its meaning, spread and source."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from falldown.plots.formats import number, percent


def plain(value: float) -> str:
    return number(int(value)) if abs(value) >= 1000 and math.isfinite(value) else number(value, 3)


@dataclass(frozen=True)
class Fact:
    meaning: str
    value: float  # NaN when the configured run cannot give it
    table: str  # the path of its table, without results/ and .csv
    show: Callable[[float], str] = percent
    detail: str = ""

    @classmethod
    def over(
        cls,
        what: str,
        meaning: str,
        values: pd.Series,
        table: str,
        show: Callable[[float], str] = percent,
        pick: str = "mean",
    ) -> "Fact":
        """The mean (or another `pick`) of one value a seed or cell, with their range."""
        values = values.astype(float)
        spread = f"{show(values.min())} to {show(values.max())} over {values.count()} {what}"
        return cls(meaning, float(values.agg(pick)), table, show, spread if values.count() else "")

    @classmethod
    def share(cls, meaning: str, holds: pd.Series, table: str) -> "Fact":
        value = float(holds.mean()) if len(holds) else math.nan
        return cls(meaning, value, table, percent, f"{int(holds.sum()):,} of {len(holds):,}")

    def __str__(self) -> str:
        return self.show(self.value)


Settings = Mapping[str, Any]
Tables = Mapping[str, pd.DataFrame]
Facts = Iterator[tuple[str, Fact]]
