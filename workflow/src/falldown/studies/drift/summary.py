"""Sum up the grid: who tells falls from the rest, who estimates well, which rule to use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from falldown.evaluation.roc import confident_roc

TOLERANCES = (0.0, 0.025, 0.05, 0.1, 0.15, 0.2)
PAPERS_FALLS = ("the paper's set 3", "the paper's set 4")
MUST_FLAG = 0.9  # of the largest batches from those two sets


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

    audited = grid.dropna(subset="uniform_low")
    audits = {"all": audited, "fallen": audited[audited.fell], "others": audited[~audited.fell]}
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
        yield "none", f"D > {tolerance:g}", (grid.p_value <= alpha) & (grid.ks_d > tolerance)
    for name, alarm in grid.filter(like="alarm_at_loss_").items():
        yield "labelled", f"and a sign of harm, loss > {name.split('_')[-1]}", alarm


def _rules(grid: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Choose on one half, among the rules that flag the paper's falls. Report on the other."""
    papers = grid["shift"].isin(PAPERS_FALLS) & (grid.batch_rows == grid.batch_rows.max())
    rows = []
    for labels, rule, alarm in _candidates(grid, alpha):
        row = {"labels": labels, "rule": rule, "flags_papers_falls": alarm[papers].mean()}
        for half in ("choice", "test"):
            missed = 1 - alarm[(grid.half == half) & grid.fell].mean()
            needless = alarm[(grid.half == half) & ~grid.fell].mean()
            row |= {f"{half}_missed": missed, f"{half}_needless": needless}
            row[f"{half}_wrong"] = missed + needless
        rows.append(row)
    rules = pd.DataFrame(rows)
    eligible = rules[rules.flags_papers_falls >= MUST_FLAG].dropna(subset="choice_wrong")
    best = eligible.groupby("labels").choice_wrong.idxmin()
    return rules.assign(chosen=rules.index.isin(best))


def _audit(cases: pd.DataFrame) -> dict[str, float]:
    """Width shrinks with the root of the labels, so the squared ratio says how many are saved."""
    result: dict[str, float] = {"batches": len(cases)}
    for design in ("stratified", "uniform"):
        low, high = cases[f"{design}_low"], cases[f"{design}_high"]
        result[f"{design}_coverage"] = cases.accuracy.between(low - 1e-9, high + 1e-9).mean()
        result[f"{design}_width"] = np.sqrt(((high - low) ** 2).mean())
    uniform = result["uniform_width"]
    saved = 1 - (result["stratified_width"] / uniform) ** 2 if uniform else np.nan
    return result | {"labels_saved": saved}
