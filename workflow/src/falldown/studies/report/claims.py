"""Judge each claim by its rule. A study lists its claims in claims.yaml: see docs/extending.md."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from falldown.errors import InputError, listed
from falldown.studies.report.evidence import Evidence, study_facts
from falldown.studies.report.fact import Fact

VERDICTS = REPLICATED, PARTLY, NOT_REPLICATED, NOT_TESTABLE = (
    "replicated",
    "partly",
    "not replicated",
    "not testable",
)


def run(
    *,
    list_files: Sequence[Path],
    table_files: Sequence[Path],
    table_paths: Sequence[str],
    config: Mapping[str, Any],
) -> dict[str, pd.DataFrame]:
    evidence, rows = Evidence(table_paths, table_files), []
    for path in list_files:
        facts = study_facts(path.parent.name, evidence, config)
        for group, claims in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            for claim in claims:
                if "measure" in claim and claim["measure"] not in facts:
                    raise InputError(f"{path}: facts.py has no fact named {claim['measure']!r}")
                fact = facts.get(claim.get("measure"))
                stated = {key: claim[key] for key in ("id", "source", "claim", "published")}
                table = evidence.paths[fact.table] if fact else ""
                rows.append(stated | judge(claim, fact) | {"table": table, "group": group})
    verdicts = pd.DataFrame(rows)
    if verdicts.id.duplicated().any():
        raise InputError(f"two claims have the id {listed(verdicts.id[verdicts.id.duplicated()])}")
    return {"claims": verdicts}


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
