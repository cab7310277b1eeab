"""The result tables that claims and the report draw on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from falldown.studies.pipeline.tidy import read_tables

STUDIES = Path(__file__).resolve().parents[1]


def short_name(path: str) -> str:
    """
    >>> short_name("results/evaluation/coverage.csv")
    'evaluation/coverage'
    """
    return path.removeprefix("results/").rpartition(".")[0]


class Evidence(Mapping[str, pd.DataFrame]):
    """Tables by their short names. Each is read when it is first asked for."""

    def __init__(self, paths: Sequence[str], files: Sequence[Path]) -> None:
        """`paths` start at results/ or data/ on every machine. `files` say where they are here."""
        self.paths = {short_name(path): path for path in paths}
        self._files = dict(zip(self.paths, files, strict=True))
        self._read: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.paths:
            raise KeyError(f"there is no table {name!r}; the tables are {', '.join(self.paths)}")
        if name not in self._read:
            self._read[name] = read_tables([self._files[name]])
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


@dataclass(frozen=True)
class Stated:
    """A row of facts.csv. In a template it stands for its value, as people read it."""

    value: float
    low: float
    high: float
    shown: str
    interval: str
    detail: str

    @property
    def known(self) -> bool:
        """Whether the configured run could measure it."""
        return not pd.isna(self.value)

    def __str__(self) -> str:
        return self.shown


def stated_facts(facts: pd.DataFrame, study: str) -> dict[str, Stated]:
    rows = facts[facts.study == study].fillna({"interval": "", "detail": ""})
    return {
        row.name: Stated(row.value, row.low, row.high, row.shown, row.interval, row.detail)
        for row in rows.itertuples()
    }
