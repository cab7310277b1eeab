"""The results that the README and the docs quote. Each stands between two invisible marks.

<!--monitoring.rank_correlation-->-0.81<!--/-->     a fact of a study
<!--R5.verdict-->partly<!--/-->                     a claim's verdict, or its `holds_in`
<!--claims.replicated-->9<!--/-->                   how many counted claims have a verdict
<!--drift/rules.md--> ... <!--/-->                  a whole printed table
"""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from falldown.errors import InputError
from falldown.studies.pipeline.tidy import read_tables

QUOTATION = re.compile(r"<!--([\w./ ]+)-->(.*?)<!--/-->", re.DOTALL)


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted(root.glob("docs/*.md"))]


def quotable(claims: pd.DataFrame, facts: pd.DataFrame) -> dict[str, str]:
    counted = claims.verdict[claims.kind == "claim"]
    values = {f"{row.study}.{row.name}": row.shown for row in facts.itertuples()}
    values |= {f"claims.{verdict}": str(count) for verdict, count in counted.value_counts().items()}
    for row in claims.itertuples():
        values |= {f"{row.id}.verdict": row.verdict, f"{row.id}.holds_in": f"{row.holds_in:.0%}"}
    return values | {"claims.all": str(counted.size)}


def filled(text: str, values: Mapping[str, str], results: Path) -> str:
    def quotation(found: re.Match[str]) -> str:
        name = found[1]
        if name.endswith(".md"):
            table = (results / name).read_text(encoding="utf-8").split("\n", 1)[1]
            return f"<!--{name}-->\n{table}\n<!--/-->"
        if name not in values:
            raise InputError(f"the docs quote {name!r}, which this run does not have")
        return f"<!--{name}-->{values[name]}<!--/-->"

    return QUOTATION.sub(quotation, text)


def renew_docs(root: Path, results: Path) -> None:
    values = quotable(*(read_tables([results / f"{name}.csv"]) for name in ("claims", "facts")))
    texts = {
        page: filled(page.read_text(encoding="utf-8"), values, results) for page in pages(root)
    }
    for page, text in texts.items():
        page.write_text(text, encoding="utf-8")
