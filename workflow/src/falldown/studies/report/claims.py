"""Measure each study's facts, and judge the claims in its claims.yaml: see docs/extending.md."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from falldown.errors import InputError, listed, naming
from falldown.studies.pipeline.config import validated
from falldown.studies.report.evidence import STUDIES, Evidence
from falldown.studies.report.fact import Fact
from falldown.studies.resampling import variance_explained

VERDICTS = REPLICATED, PARTLY, NOT_REPLICATED, NOT_TESTABLE = (
    "replicated",
    "partly",
    "not replicated",
    "not testable",
)
NOT_COUNTED = "not counted"
STATED = ("id", "source", "claim", "published")
RANGE = {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": ["number", "null"]}}
KEYS = {
    **{key: {"type": "string"} for key in (*STATED, "measure", "exhibit", "untestable")},
    "kind": {"enum": ["claim", "check", "illustration"]},
    "every": {"type": "boolean"},
    REPLICATED: RANGE,
    PARTLY: RANGE,
}
ONE_CLAIM = {
    "type": "object",
    "properties": KEYS,
    "required": STATED,
    "additionalProperties": False,
}
SCHEMA = {"type": "object", "additionalProperties": {"type": "array", "items": ONE_CLAIM}}

Claim = Mapping[str, Any]


def run(
    *,
    list_files: Sequence[Path],
    table_files: Sequence[Path],
    table_paths: Sequence[str],
    studies: Sequence[str],
    config: Mapping[str, Any],
) -> dict[str, pd.DataFrame]:
    evidence = Evidence(table_paths, table_files)
    facts = {
        study: dict(import_module(f"falldown.studies.{study}.facts").facts(evidence, config))
        for study in studies
        if (STUDIES / study / "facts.py").is_file()
    }
    rows = []
    for path in list_files:
        study = path.parent.name
        with naming(f"{study}/claims.yaml"):
            groups = validated(yaml.safe_load(path.read_text(encoding="utf-8")), SCHEMA, "at")
        for group, claims in groups.items():
            for claim in claims:
                with naming(f"{study}/claims.yaml, claim {claim['id']}"):
                    fact = _fact_of(claim, facts.get(study, {}))
                stated = {key: claim[key] for key in STATED} | {"kind": claim.get("kind", "claim")}
                where = {"table": evidence.paths[fact.table] if fact else "", "group": group}
                exhibit = f"{study}/{claim['exhibit']}" if "exhibit" in claim else ""
                rows.append(
                    stated | judge(claim, fact) | where | {"study": study, "exhibit": exhibit}
                )
    verdicts = pd.DataFrame(rows)
    if verdicts.id.duplicated().any():
        raise InputError(f"two claims have the id {listed(verdicts.id[verdicts.id.duplicated()])}")
    measured = (
        {"study": study, "name": name, **_record(fact), "table": evidence.paths[fact.table]}
        for study, found in facts.items()
        for name, fact in found.items()
    )
    return {"claims": verdicts, "facts": pd.DataFrame(measured)}


def _fact_of(claim: Claim, facts: Mapping[str, Fact]) -> Fact | None:
    if "untestable" in claim:
        return None
    if "measure" not in claim or not (REPLICATED in claim or claim.get("every")):
        raise InputError("it needs `untestable`, or a `measure` with `replicated` or `every`")
    if claim["measure"] not in facts:
        raise InputError(f"facts.py has no fact named {claim['measure']!r}")
    return facts[claim["measure"]]


def _record(fact: Fact) -> dict[str, Any]:
    low, high = fact.ends
    return {
        "meaning": fact.meaning,
        "value": fact.value,
        "low": low,
        "high": high,
        "shown": str(fact),
        "interval": f"from {fact.show(low)} to {fact.show(high)}"
        if fact.interval and math.isfinite(high)
        else "",
        "detail": fact.detail,
    }


def judge(claim: Claim, fact: Fact | None) -> dict[str, Any]:
    """A claim is replicated only if its whole interval is on the right side of the line.

    No interval could prove "every", so such a claim is replicated if no case is an exception.
    """
    if fact is None or math.isnan(fact.value):
        reason = claim.get("untestable", "This configuration has no cases to measure it on.")
        return {"measured": "not measured", "verdict": NOT_TESTABLE, "rule": reason}
    ranges = {REPLICATED: [1, None]} if claim.get("every") else {}
    ranges |= {verdict: claim[verdict] for verdict in (REPLICATED, PARTLY) if verdict in claim}

    def verdict_at(value: float) -> str:
        return next((v for v, ends in ranges.items() if _within(value, *ends)), NOT_REPLICATED)

    verdict = verdict_at(fact.value)
    # One exception refutes "every", whatever the interval.
    lines = [] if claim.get("every") else [end for end in claim[REPLICATED] if end is not None]
    within_noise = any(fact.ends[0] < line < fact.ends[1] for line in lines)
    if verdict == REPLICATED and within_noise:
        verdict = PARTLY
    if claim.get("kind") == "illustration" and verdict != NOT_REPLICATED:
        verdict = NOT_COUNTED
    rules = {name: _in_words(fact, *ends) for name, ends in ranges.items()}
    rules |= {REPLICATED: "no case is an exception"} if claim.get("every") else {}
    record, each = (
        _record(fact),
        pd.Series([fact.value]) if fact.alternatives is None else fact.alternatives,
    )
    holds_in = (each.map(verdict_at) == REPLICATED).mean()
    return {
        "measured": f"{fact.meaning}: {fact}" + (f" ({fact.detail})" if fact.detail else ""),
        **{key: record[key] for key in ("value", "low", "high", "shown", "interval")},
        "verdict": verdict,
        "within_noise": within_noise,
        "holds_in": holds_in,
        "specifications": each.size,
        "depends_on": _weightiest_choice(each) if 0 < holds_in < 1 else "",
        "rule": "; ".join(f"{name} if {words}" for name, words in rules.items()),
    }


def _weightiest_choice(each: pd.Series) -> str:
    choices, values = each.index.to_frame(index=False), each.reset_index(drop=True)
    return str(choices.apply(lambda choice: variance_explained(values, choice)).idxmax()).replace(
        "_", " "
    )


def _within(value: float, low: float | None, high: float | None) -> bool:
    value = round(value, 10)
    return (low is None or value >= low) and (high is None or value <= high)


def _in_words(fact: Fact, low: float | None, high: float | None) -> str:
    if low is not None and high is not None:
        return fact.show(low) if low == high else f"{fact.show(low)} to {fact.show(high)}"
    return f"at least {fact.show(low)}" if low is not None else f"at most {fact.show(high or 0)}"
