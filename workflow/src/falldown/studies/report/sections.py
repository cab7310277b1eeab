"""One study's part of the report: its section.html, then whatever that does not show."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd
from jinja2 import StrictUndefined, Template
from markupsafe import Markup
from PIL import Image

from falldown.errors import InputError, listed
from falldown.plots.html import template
from falldown.studies.report.evidence import STUDIES, Evidence, stated_facts
from falldown.studies.report.tables import read_markdown

IMAGE_WIDTH = 1500  # pixels
IMAGE_COLOURS = 128


@dataclass(frozen=True)
class Section:
    study: str
    title: str
    summary: Markup  # list items for the top of the report
    body: Markup


class Exhibits:
    """A study's figures and printed tables, named by their paths inside its folder of results."""

    def __init__(self, study: str, files: Mapping[str, Path], config: Mapping[str, Any]) -> None:
        self.study, self.config, self.folder = study, config, f"results/{study}/"
        self.files = {path: file for path, file in files.items() if path.startswith(self.folder)}
        self.shown: set[str] = set()
        self.macros: Any = template(Path(__file__).with_name("exhibits.html")).module

    def figure(self, name: str) -> Markup:
        path = self._show(f"{name}.png")
        text = (STUDIES / self.study / f"captions/{name}.rst").read_text(encoding="utf-8")
        # The captions also serve `snakemake --report`, which gives them this variable.
        caption = Template(text, undefined=StrictUndefined).render(
            snakemake=SimpleNamespace(config=self.config)
        )
        return self.macros.figure(path, _data_address(self.files[path]), caption)

    def table(self, name: str, folded_under: str = "") -> Markup:
        path = self._show(f"{name}.md")
        return self.macros.table(path, read_markdown(self.files[path]), folded_under)

    def the_rest(self) -> Markup:
        left = [path.removeprefix(self.folder) for path in self.files if path not in self.shown]
        parts = (name.rpartition(".") for name in left)
        return Markup().join(
            self.figure(name) if kind == "png" else self.table(name) for name, _, kind in parts
        )

    def _show(self, name: str) -> str:
        if (path := self.folder + name) not in self.files:
            raise InputError(f"{self.study}/section.html: no {path} among {listed(self.files)}")
        self.shown.add(path)
        return path


def section(
    study: str,
    shown: Mapping[str, Path],
    tables: Evidence,
    facts: pd.DataFrame,
    config: Mapping[str, Any],
) -> Section:
    exhibits, text = Exhibits(study, shown, config), Markup()
    if (path := STUDIES / study / "section.html").is_file():
        names = {"facts": stated_facts(facts, study), "tables": tables, "config": config}
        page = template(path).make_module(
            names | {"figure": exhibits.figure, "table": exhibits.table}
        )
        text, said = Markup(page), vars(page)
    else:
        said = {}
    title = said.get("title", study.replace("_", " ").capitalize())
    return Section(study, title, said.get("summary", Markup()), text + exhibits.the_rest())


def _data_address(path: Path) -> str:
    """The figure at a screen's size and with a palette, which keeps the page small."""
    with Image.open(path) as full:
        image = full.convert("RGB")
    image.thumbnail((IMAGE_WIDTH, 4 * IMAGE_WIDTH))
    data = io.BytesIO()
    image.quantize(IMAGE_COLOURS, Image.Quantize.MAXCOVERAGE).save(data, "PNG")
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
