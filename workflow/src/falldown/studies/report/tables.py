"""Tables for people, as Markdown or LaTeX."""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tabulate import tabulate

from falldown.plots.formats import number

MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)")
LINE_LETTERS, NARROWEST_CELL, PAGE_LINES = 110, 9, 45
LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "†": r"\dag{}",
}


@dataclass(frozen=True, eq=False)
class Printed:
    """Cells that are formatted already, under a caption."""

    caption: str
    cells: pd.DataFrame

    def save(self, path: Path) -> None:
        text = (
            self.latex(re.sub(r"^\.\d+\.", "", path.stem), path.parent.name)
            if path.suffix == ".tex"
            else self.markdown()
        )
        path.write_text(text, encoding="utf-8")

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)

        return f"{escaped(self.caption)}\n\n{_body(self.cells, escaped, 'pipe')}\n"

    def latex(self, name: str = "table", folder: str = "results") -> str:
        """A table that fits the page: long cells wrap, and only then does it shrink.

        A tall one continues in further floats. It needs the package graphicx, and has the label
        tab:FOLDER-NAME.
        """
        width = max(NARROWEST_CELL, LINE_LETTERS // max(1, self.cells.shape[1]))

        def lines(text: str) -> list[str]:
            return textwrap.wrap(text, width, break_long_words=False) or [""]

        def wrapped(text: str) -> str:
            parts = lines(text)
            stack = "\\\\".join(map(_for_latex, parts))
            if parts[1:]:
                return f"\\begin{{tabular}}[t]{{@{{}}l@{{}}}}{stack}\\end{{tabular}}"
            return stack

        def floated(heading: str, rows: pd.DataFrame) -> str:
            return (
                f"\\begin{{table}}\n\\centering\n{heading}\n"
                "\\footnotesize\\setlength{\\tabcolsep}{3pt}\n"
                "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
                f"{_body(rows, wrapped, 'latex_raw')}}}\n\\end{{table}}\n"
            )

        label = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", f"{folder}-{name}")
        heights = [max(len(lines(str(cell))) for cell in row) for row in self.cells.to_numpy()]
        pages = np.cumsum(heights) // PAGE_LINES
        heading = f"\\caption{{{_for_latex(self.caption)}}}\n\\label{{{label}}}"
        continued = f"\\tablename~\\ref{{{label}}}, continued.\\par\\medskip"
        floats = [
            floated(continued if page else heading, self.cells[pages == page])
            for page in range(int(pages.max(initial=0)) + 1)
        ]
        return "% Needs \\usepackage{graphicx}.\n" + "".join(floats)


def _for_latex(text: str) -> str:
    return text.translate(str.maketrans(LATEX))


def _body(cells: pd.DataFrame, escaped: Callable[[str], str], kind: str) -> str:
    header, *rows = (
        [escaped(" ".join(str(cell).split())) for cell in row]
        for row in [cells.columns, *cells.itertuples(index=False)]
    )
    return tabulate(rows, header, tablefmt=kind, disable_numparse=True)


def read_markdown(path: Path) -> Printed:
    """The reverse of `Printed.markdown`, so that the report shows the very tables on disk."""
    caption, _, header, _, *rows = path.read_text(encoding="utf-8").splitlines()

    def plain(text: str) -> str:
        return re.sub(r"\\(.)", r"\1", text.strip())

    def cells(line: str) -> list[str]:
        return list(map(plain, re.findall(r"((?:\\.|[^|\\])*)\|", line[1:])))

    return Printed(plain(caption), pd.DataFrame(map(cells, rows), columns=cells(header)))


def with_range(values: pd.Series, show: Callable[[float], str] = lambda v: number(v, 3)) -> str:
    """The mean and, where they differ, the lowest and the highest."""
    values = values.astype(float)
    mean, low, high = map(show, (values.mean(), values.min(), values.max()))
    return mean if low == high else f"{mean} ({low} to {high})"


def fixed(decimals: int) -> Callable[[float], str]:
    return lambda value: f"{value:.{decimals}f}" if abs(value) < float("inf") else number(value)


def formatted(table: pd.DataFrame, columns: Mapping[str, tuple[str, Any]]) -> pd.DataFrame:
    """Choose columns, each with its heading and its format."""
    return pd.DataFrame({title: table[key].map(show) for key, (title, show) in columns.items()})
