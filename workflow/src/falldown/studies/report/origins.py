"""Where each figure and printed table comes from, read off the workflow's own rules."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, TypedDict


class Origin(TypedDict):
    """One rule's files. Their paths start inside results/, so they are links from the report."""

    inputs: list[str]
    outputs: list[str]


def origins(rules: Iterable[Any], shown: Sequence[str], results: Path) -> list[Origin]:
    """The rules that make one of the `shown` files. `results` is this run's folder."""

    def inside(files: Iterable[Any]) -> list[str]:
        # An input can also be a function, which names no file yet.
        paths = (Path(file) for file in files if isinstance(file, str))
        return [p.relative_to(results).as_posix() for p in paths if p.is_relative_to(results)]

    found = [Origin(inputs=inside(rule.input), outputs=inside(rule.output)) for rule in rules]
    return [rule for rule in found if any(f"results/{path}" in shown for path in rule["outputs"])]


def files_of(path: str, rules: Sequence[Origin]) -> tuple[list[str], list[str]]:
    """A file in each of its formats, and the tables that its rule reads.

    >>> rule = Origin(inputs=["a/runs.csv"], outputs=["a/x.png", "a/x.pdf", "a/x.md", "a/y.png"])
    >>> files_of("a/x.png", [rule])
    (['a/x.png', 'a/x.pdf'], ['a/runs.csv'])
    """
    rule = next(rule for rule in rules if path in rule["outputs"])
    formats = [other for other in rule["outputs"] if _exhibit(other) == _exhibit(path)]
    return formats, [table for table in rule["inputs"] if table.endswith(".csv")]


def _exhibit(path: str) -> tuple[PurePosixPath, bool]:
    """A figure and a printed table may have the same name, so the name alone is not enough."""
    return PurePosixPath(path).with_suffix(""), path.endswith((".md", ".tex", ".csv"))
