"""Judge each claim of the list by its rule. The list itself is workflow/report/claims.yaml."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from falldown.pipeline.tidy import read_tables
from falldown.reporting.facts import evaluation, monitoring
from falldown.reporting.facts.fact import Fact

VERDICTS = REPLICATED, PARTLY, NOT_REPLICATED, NOT_TESTABLE = (
    "replicated",
    "partly",
    "not replicated",
    "not testable",
)


def named_files(files: Sequence[Path]) -> dict[str, Path]:
    """Each table under its file's name. The paper's own are told apart from ours."""
    return {("printed_" if p.parent.name == "published" else "") + p.stem: p for p in files}


def replication_facts(
    tables: Mapping[str, pd.DataFrame], alpha: float, fallen_below: float
) -> dict[str, Fact]:
    return dict(
        [
            *monitoring.synthetic(tables, alpha),
            *monitoring.robocup(tables, alpha, fallen_below),
            *monitoring.printed(tables),
            *monitoring.prose(tables),
            *evaluation.counterexamples(tables),
            *evaluation.measures(tables),
            *evaluation.intervals(tables),
            *evaluation.slides(tables),
        ]
    )


def run(
    *, list_files: Sequence[Path], table_files: Sequence[Path], alpha: float, fallen_below: float
) -> dict[str, pd.DataFrame]:
    paths = named_files(table_files)
    tables = {name: read_tables([path]) for name, path in paths.items()}
    facts = replication_facts(tables, alpha, fallen_below)
    rows = []
    for group, claims in yaml.safe_load(list_files[0].read_text(encoding="utf-8")).items():
        for claim in claims:
            fact = facts[claim["measure"]] if "measure" in claim else None
            stated = {key: claim[key] for key in ("id", "source", "claim", "published")}
            evidence = _from_the_top(paths[fact.table]) if fact else ""
            rows.append(stated | judge(claim, fact) | {"table": evidence, "group": group})
    return {"claims": pd.DataFrame(rows)}


def judge(claim: Mapping[str, Any], fact: Fact | None) -> dict[str, str]:
    if fact is None or math.isnan(fact.value):
        reason = claim.get("untestable", "This configuration has no cases to measure it on.")
        return {"measured": "not measured", "verdict": NOT_TESTABLE, "rule": reason}
    ranges = {verdict: claim[verdict] for verdict in (REPLICATED, PARTLY) if verdict in claim}
    met = [verdict for verdict, limits in ranges.items() if _within(fact.value, *limits)]
    verdict = met[0] if met else NOT_REPLICATED
    rule = "; ".join(f"{name} if {_in_words(fact, *limits)}" for name, limits in ranges.items())
    if claim.get("fitted"):
        verdict = PARTLY if verdict == REPLICATED else verdict
        rule += "; but fitted or reconstructed, so at most partly"
    detail = f" ({fact.detail})" if fact.detail else ""
    return {"measured": f"{fact.meaning}: {fact}{detail}", "verdict": verdict, "rule": rule}


def _within(value: float, low: float | None, high: float | None) -> bool:
    value = round(value, 10)
    return (low is None or value >= low) and (high is None or value <= high)


def _in_words(fact: Fact, low: float | None, high: float | None) -> str:
    if low is not None and high is not None:
        return fact.show(low) if low == high else f"{fact.show(low)} to {fact.show(high)}"
    return f"at least {fact.show(low)}" if low is not None else f"at most {fact.show(high or 0)}"


def _from_the_top(path: Path) -> str:
    """The path from results/ or data/ on, which is the same on every machine."""
    start = max(i for i, part in enumerate(path.parts) if part in ("results", "data"))
    return "/".join(path.parts[start:])
