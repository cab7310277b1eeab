"""One measured number, with its meaning, its interval and what it depends on."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from falldown.arrays import Floats
from falldown.plots.formats import number, percent
from falldown.studies import resampling

Show = Callable[[float], str]
Column = Callable[[pd.DataFrame], Any]  # one value for each case
Statistic = Callable[[pd.DataFrame, Floats], Floats]  # of cases and weights: see `resampling`

FEWEST_UNITS = 3  # whose resamples say anything


def plain(value: float) -> str:
    return number(int(value)) if abs(value) >= 1000 and math.isfinite(value) else number(value, 3)


@dataclass(frozen=True, eq=False)
class Fact:
    meaning: str
    value: float  # NaN when the configured run cannot give it
    table: str  # the path of its table, without results/ and .csv
    show: Show = percent
    detail: str = ""
    interval: tuple[float, float] | None = None  # at 95%; None for what is counted exactly
    alternatives: pd.Series | None = None  # its value in each specification, indexed by the choices

    def __str__(self) -> str:
        return self.show(self.value)

    @property
    def ends(self) -> tuple[float, float]:
        return self.interval or (self.value, self.value)

    def noting(self, detail: str) -> "Fact":
        return replace(self, detail="; ".join(filter(None, [self.detail, detail])))


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows that facts are measured on: in the default specification, and in all of them."""

    table: str
    rows: pd.DataFrame
    units: Sequence[str]  # the columns that name what is resampled
    alternatives: pd.DataFrame | None = None  # like `rows`, with a column for each choice
    choices: Sequence[str] = ()

    def changed(self, change: Callable[[pd.DataFrame], pd.DataFrame]) -> "Cases":
        others = None if self.alternatives is None else change(self.alternatives)
        return replace(self, rows=change(self.rows), alternatives=others)

    def where(self, chosen: Column) -> "Cases":
        return self.changed(lambda rows: rows[chosen(rows)])

    def measure(self, meaning: str, statistic: Statistic, show: Show = plain) -> Fact:
        fact, values = self._measure(meaning, statistic, show)
        if values is None:
            return fact
        if self.unit_count < FEWEST_UNITS:
            return replace(fact, interval=(-math.inf, math.inf))
        return replace(fact, interval=resampling.percentile_interval(values))

    def extreme(self, meaning: str, statistic: Statistic, show: Show = plain) -> Fact:
        """The lowest or highest of some shares. No resample can pass it, but other data could."""
        fact = self.measure(meaning, statistic, show)
        reach = max(abs(end - fact.value) for end in fact.ends)
        ends = max(0, fact.value - reach), min(1, fact.value + reach)
        return replace(fact, interval=ends) if fact.interval else fact

    @property
    def unit_count(self) -> int:
        return pd.unique(self.rows[list(self.units)].to_numpy().ravel()).size

    def mean(self, meaning: str, column: Column, show: Show = plain) -> Fact:
        return self.measure(meaning, lambda rows, w: resampling.mean(column(rows), w), show)

    def share(self, meaning: str, holds: Column) -> Fact:
        fact, values = self._measure(
            meaning, lambda rows, w: resampling.mean(holds(rows), w), percent
        )
        if values is None:
            return fact
        count = f"{int(holds(self.rows).sum()):,} of {len(self.rows):,}"
        return replace(
            fact,
            detail=count,
            interval=resampling.share_interval(fact.value, values, self.unit_count),
        )

    def _measure(
        self, meaning: str, statistic: Statistic, show: Show
    ) -> tuple[Fact, Floats | None]:
        """The fact, as yet without an interval, and its value in each resample."""

        def value(rows: pd.DataFrame) -> float:
            return (
                float(statistic(rows, resampling.as_observed(rows))[0]) if len(rows) else math.nan
            )

        fact = Fact(meaning, value(self.rows), self.table, show)
        if math.isnan(fact.value):
            return fact, None
        if self.alternatives is not None and len(self.alternatives):
            each = self.alternatives.groupby(list(self.choices)).apply(value)
            fact = replace(fact, alternatives=each.dropna())
        return fact, statistic(self.rows, resampling.resampled(self.rows, self.units))


Settings = Mapping[str, Any]
Tables = Mapping[str, pd.DataFrame]
Facts = Iterator[tuple[str, Fact]]
