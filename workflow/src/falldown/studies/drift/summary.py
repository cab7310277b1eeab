"""Sum up the grid: who tells falls from the rest, who estimates well, how each rule does."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from falldown.evaluation.roc import confident_roc
from falldown.studies.drift.real_summary import error_rates

TOLERANCES = (0.0, 0.025, 0.05, 0.1, 0.15, 0.2)
PAPERS_FALLS = ("the paper's set 3", "the paper's set 4")


def run(*, grid: pd.DataFrame, alpha: float, fall: float) -> dict[str, pd.DataFrame]:
    grid = grid.assign(fell=grid.fall > fall, loss=grid.reference_accuracy - grid.accuracy)
    groups = [("all", "all", grid)] + [
        (by, str(name), part)
        for by in ("source", "kind", "classifier", "batch_rows")
        for name, part in grid.groupby(by)
    ]

    def for_each_group(summarise: Any) -> pd.DataFrame:
        return pd.DataFrame(
            {"by": by, "group": name, "batches": len(part), **summarise(part)}
            for by, name, part in groups
        )

    audited = grid.dropna(subset="audit_verdict")
    audits = {"all": audited} | dict(iter(audited.groupby("grade")))
    return {
        "detection": for_each_group(_detection),
        "estimators": for_each_group(_estimators),
        "bounds": for_each_group(_bounds),
        "rules": _rules(grid, alpha),
        "audit": pd.DataFrame({"group": name, **_audit(part)} for name, part in audits.items()),
    }


def _detection(cases: pd.DataFrame) -> dict[str, float]:
    """Each measure's AUC for telling falls from the rest."""
    measures = {name: cases[name] for name in ("ks_d", "wilcoxon", "psi", "jensen_shannon")}
    measures |= {name: cases.reference_accuracy - cases[name] for name in ("cbpe", "atc")}
    aucs = {name: confident_roc(cases.fell, values).auc for name, values in measures.items()}
    return {"falls": cases.fell.sum(), **aucs}


def _estimators(cases: pd.DataFrame) -> dict[str, float]:
    """Mean absolute error. To assume the reference's accuracy is the baseline."""
    names = ("cbpe", "atc", "mean_confidence", "reference_accuracy")
    return {name: (cases[name] - cases.accuracy).abs().mean() for name in names}


def _bounds(cases: pd.DataFrame) -> dict[str, float]:
    """How often each statement about a batch's accuracy was true."""
    least_error_holds = 1 - cases.accuracy >= cases.min_error - 1e-9
    return {
        "interval": cases.accuracy.between(cases.accuracy_low, cases.accuracy_high).mean(),
        "max_loss": (cases.loss <= cases.max_loss + 1e-9).mean(),
        "min_error": least_error_holds.mean(),
        "min_error_same_prior": least_error_holds[cases.same_prior].mean(),
    }


def _candidates(grid: pd.DataFrame, alpha: float) -> Iterator[tuple[str, str, pd.Series]]:
    for tolerance in TOLERANCES:
        yield "D alone", f"D > {tolerance:g}", (grid.p_value <= alpha) & (grid.ks_d > tolerance)
    yield "none", "unlabelled reference", grid.unlabelled_verdict == "alarm"
    yield "labelled", "labelled reference", grid.verdict == "alarm"


def _rules(grid: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """The monitor's two rules from scores alone, beside plain thresholds on D."""
    papers = grid["shift"].isin(PAPERS_FALLS) & (grid.batch_rows == grid.batch_rows.max())
    rows = []
    for labels, rule, alarm in _candidates(grid, alpha):
        row = {"labels": labels, "rule": rule, "flags_papers_falls": alarm[papers].mean()}
        for half in ("choice", "test"):
            rates = error_rates(grid.grade[grid.half == half], alarm[grid.half == half])
            row |= {f"{half}_{name}": rates[name] for name in ("missed", "needless", "wrong")}
        rows.append(row)
    return pd.DataFrame(rows)


def _audit(cases: pd.DataFrame) -> dict[str, float]:
    low, high = cases.audit_accuracy_low, cases.audit_accuracy_high
    return {
        "batches": len(cases),
        "alarms": (cases.audit_verdict == "alarm").mean(),
        "labels": cases.audit_labelled.mean(),
        "coverage": cases.accuracy.between(low - 1e-9, high + 1e-9).mean(),
        "width": (high - low).mean(),
    }
