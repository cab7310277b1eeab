"""The result tables that claims and the report draw on, and each study's facts about them."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from falldown.studies.pipeline.tidy import read_tables
from falldown.studies.report.fact import Fact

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
        if name not in self._read:
            self._read[name] = read_tables([self._files[name]])
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


def study_facts(study: str, evidence: Evidence, config: Mapping[str, Any]) -> dict[str, Fact]:
    """What `facts` in the study's facts.py yields, if it has that file."""
    if not (STUDIES / study / "facts.py").is_file():
        return {}
    return dict(import_module(f"falldown.studies.{study}.facts").facts(evidence, config))
