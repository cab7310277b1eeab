"""Facts about the monitoring paper."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from falldown.arrays import Floats
from falldown.plots.formats import percent
from falldown.studies import resampling
from falldown.studies.monitoring import synthetic_facts
from falldown.studies.monitoring.cell_analysis import (
    CHOICES,
    HIGH_THRESHOLDS,
    LEAF_MEASURES,
    LOW_THRESHOLDS,
    apart,
)
from falldown.studies.monitoring.specification_summary import CLOSEST, near_default
from falldown.studies.report.fact import Cases, Fact, Facts, Settings, Tables, plain
from falldown.studies.report.tables import fixed

DEEP_FALL = 0.8
SIGMAS = 6
SETS = ("train", "test")


def facts(tables: Tables, config: Settings) -> Facts:
    def marked(cells: pd.DataFrame) -> pd.DataFrame:
        fallen = cells.accuracy < config["robocup"]["fallen_below"]
        return cells.assign(fallen=fallen, wilcoxon=cells.wilcoxon_z.abs())

    name, others = "monitoring/robocup/cross_application", "monitoring/robocup/specification_cells"
    cells = Cases(name, tables[name], SETS, tables[others], CHOICES).changed(marked)
    name = "monitoring/prose/variant_cells"
    variants = Cases(name, marked(apart(tables[name])), SETS)
    yield from synthetic_facts.facts(tables, config["alpha"])
    yield from tables_1_2_and_1_3(cells)
    yield from thresholds(cells.changed(apart))
    yield from rivals(cells.changed(apart), config["alpha"])
    yield from other_classifiers(variants.where(lambda c: c.kind != "tree"))
    yield from printed(tables)
    yield from specifications(tables)


def correlation(cells: pd.DataFrame, weights: Floats) -> Floats:
    return resampling.spearman(cells.accuracy, cells.ks_sas, weights)


def auc(measure: str, cells: pd.DataFrame, weights: Floats) -> Floats:
    return resampling.auc(cells.fallen, cells[measure], weights)


def _related(relation: str) -> Callable[[pd.DataFrame], pd.Series]:
    return lambda cells: cells.relation == relation


def tables_1_2_and_1_3(cells: Cases) -> Facts:
    for relation in ("own data", "same team", "other team"):
        worst = cells.where(_related(relation)).extreme(
            "lowest accuracy", lambda c, w: resampling.lowest(c.accuracy, w), percent
        )
        yield f"{relation.replace(' ', '_')}_accuracy", worst
    same = cells.where(_related("same team"))
    yield "same_team_ks", same.extreme("highest KS", lambda c, w: resampling.highest(c.ks_sas, w))
    yield (
        "rank_correlation",
        cells.changed(apart).measure("Spearman's correlation", correlation, fixed(2)),
    )
    own = Cases(cells.table, cells.rows[cells.rows.relation == "own data"], ["train"])
    yield "rows_a_leaf", own.mean("rows for each stored leaf", lambda c: c.rows / c.leaves)


def thresholds(cells: Cases) -> Facts:
    """The paper says that any threshold in its range works, so each claim gets the harder end."""
    (low, high), deep = LOW_THRESHOLDS, HIGH_THRESHOLDS[1]
    fallen, healthy = cells.where(lambda c: c.fallen), cells.where(lambda c: ~c.fallen)
    yield (
        "falls_caught",
        fallen.share(f"fallen cells with KS above {high}", lambda c: c.ks_sas > high),
    )
    yield (
        "healthy_spared",
        healthy.share(f"healthy cells with KS up to {low}", lambda c: c.ks_sas <= low),
    )
    deep_falls = cells.where(lambda c: c.accuracy < DEEP_FALL)
    yield (
        "deep_falls_caught",
        deep_falls.share(f"deep falls with KS above {deep}", lambda c: c.ks_sas > deep),
    )


def rivals(cells: Cases, alpha: float) -> Facts:
    """KS against Wilcoxon, the measures on leaf counts, and the share predicted positive."""
    for name in ("ks_d", "wilcoxon", "share_change", *LEAF_MEASURES):
        yield f"auc_{name}", cells.measure(f"AUC of {name}", partial(auc, name), fixed(2))

    def lead(*others: str) -> Callable[[pd.DataFrame, Floats], Floats]:
        return lambda c, w: auc("ks_d", c, w) - np.max([auc(name, c, w) for name in others], axis=0)

    leads = {
        "wilcoxon": ("Wilcoxon's |z|", lead("wilcoxon")),
        "share": ("the change in the share predicted positive", lead("share_change")),
        "leaves": ("the best leaf measure", lead(*LEAF_MEASURES)),
    }
    for key, (rival, statistic) in leads.items():
        yield (
            f"ks_lead_over_{key}",
            cells.measure(f"KS's lead in AUC over {rival}", statistic, fixed(2)),
        )

    def test_lead(c: pd.DataFrame, weights: Floats) -> Floats:
        ks, wilcoxon = (
            resampling.auc(c.fallen, p <= alpha, weights) for p in (c.ks_p, c.wilcoxon_p)
        )
        return ks - wilcoxon

    meaning = "the KS test's lead over Wilcoxon's in balanced accuracy"
    yield "ks_test_lead", cells.measure(meaning, test_lead, fixed(2))
    healthy, meaning = cells.where(lambda c: ~c.fallen), "healthy cells in which it rejects"
    ks = healthy.share(meaning, lambda c: c.ks_p <= alpha)
    yield "ks_rejects_healthy", ks
    wilcoxon = healthy.share(meaning, lambda c: c.wilcoxon_p <= alpha)
    yield "wilcoxon_rejects_healthy", wilcoxon.noting(f"the KS test rejects in {ks.detail}")
    yield (
        "six_sigma_false_alarms",
        healthy.share("healthy cells flagged", lambda c: c.six_sigma > SIGMAS),
    )
    fallen = cells.where(lambda c: c.fallen)
    yield "signed_rank_misses", fallen.share("falls missed", lambda c: 1 - c.signed_rank > alpha)


def other_classifiers(cells: Cases) -> Facts:
    def each(c: pd.DataFrame, weights: Floats) -> dict[str, Floats]:
        names = c.variant.unique()
        return {name: auc("ks_d", c, weights * (c.variant == name).to_numpy()) for name in names}

    meaning = "lowest AUC of KS for telling fallen game cells"
    fact = cells.measure(meaning, lambda c, w: np.fmin.reduce(list(each(c, w).values())), fixed(2))
    aucs = each(cells.rows, resampling.as_observed(cells.rows))
    yield (
        "other_classifiers_auc",
        fact.noting(", ".join(f"{k} {fixed(2)(v[0])}" for k, v in aucs.items())),
    )


def specifications(tables: Tables) -> Facts:
    """Descriptions of the specifications that were run, which need no interval."""
    name = "monitoring/robocup/specifications"
    table, two = tables[name], fixed(2)
    yield "specification_count", Fact("specifications", len(table), name, plain)
    for key, value in table.spearman.agg(["min", "median", "max"]).items():
        yield f"spearman_{key}", Fact(f"{key} over the specifications", value, name, two)
    anonymous = table.spearman[table.shirt_number == "without"]
    yield (
        "spearman_median_no_shirt",
        Fact("median without the shirt number", anonymous.median(), name, two),
    )
    place = table.spearman.rank()[table.is_default].max()
    yield "default_place", Fact("the default's place, most favourable first", place, name, plain)
    changes = {
        "full_tree": ("tree", "full", "worst_own_data"),
        "no_counters": ("counters", "none", "worst_same_team"),
    }
    for key, (choice, option, outcome) in changes.items():
        found = table[outcome][near_default(table, choice) & (table[choice] == option)]
        yield key, Fact(f"{outcome} with only that changed", found.max(), name)

    name = "monitoring/robocup/specification_cells"
    cells = apart(tables[name])
    blind = cells.ks_d[cells.shirt_number == "with"] == 0
    yield "shirt_blind", Fact("cells with KS 0, given the shirt number", blind.mean(), name)

    name = "monitoring/robocup/choices"
    shares = tables[name].set_index("choice").spearman.fillna(0)
    choice = shares.idxmax().replace("_", " ")
    yield (
        "weightiest_choice",
        Fact("variance explained by one choice", shares.max(), name, detail=choice),
    )

    name = "monitoring/robocup/held_out"
    closest = tables[name][tables[name].role == CLOSEST]
    for games in ("seen", "held out"):
        row = closest[closest.games == games].max(numeric_only=True)
        key, ends = f"closest_{games.replace(' ', '_')}", (row.low, row.high)
        yield key, Fact("Spearman's correlation", row.spearman, name, two, interval=ends)
        yield f"{key}_same_team", Fact("lowest accuracy", row.worst_same_team, name)


def printed(tables: Tables) -> Facts:
    """The paper's tables are all there is, so these are exact."""
    name = "monitoring/robocup/printed_cells"
    cells = apart(tables[name]).sort_values("accuracy")
    # When all errors go one way, D equals the error rate. SAS's KS is then half of it.
    error = 1 - cells.accuracy[cells.accuracy < 0.999]
    whole, half = ((cells.ks_sas[error.index] - error / k).abs() <= 0.0003 for k in (1, 2))
    detail = f"{half.sum()} of {len(error)}; in {whole.sum()} it is the whole error rate"
    meaning = "cells with errors in which KS is half the error rate"
    yield "printed_sas_scale", Fact(meaning, half.mean(), name, detail=detail)

    usual = cells[~cells.train.str.startswith("Brainstormers")]
    ks, error = usual.ks_sas, 1 - usual.accuracy
    meaning = "KS over the error rate, without the Brainstormers' trees"
    detail = f"Pearson's correlation is {plain(ks.corr(error))}"
    yield "printed_slope", Fact(meaning, ks @ error / (error @ error), name, plain, detail)

    first = "data/published/table_1_1"
    least = tables[first].ks_sas.iloc[2:].min()
    yield (
        "printed_least_fallen_ks",
        Fact("the lower printed KS of sets 3 and 4", least, first, plain),
    )

    worst = min((cells.ks_sas > threshold).cummin().sum() for threshold in LOW_THRESHOLDS)
    detail = f"{(cells.ks_sas > LOW_THRESHOLDS[0]).sum()} flagged in all"
    yield "printed_worst_flagged", Fact("worst cells flagged", worst, name, plain, detail)
    deep = cells.ks_sas[cells.accuracy < DEEP_FALL] > HIGH_THRESHOLDS[1]
    yield (
        "printed_deep_falls_caught",
        Fact("deep falls flagged", deep.sum(), name, plain, f"of {len(deep)}"),
    )
    rho = correlation(cells, resampling.as_observed(cells))[0]
    detail = f"Pearson's is {cells.accuracy.corr(cells.ks_sas):.2f}"
    yield "printed_rank_correlation", Fact("Spearman's correlation", rho, name, fixed(2), detail)
