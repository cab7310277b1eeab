"""Facts about the monitoring paper."""

import numpy as np

from falldown.studies.monitoring.cell_analysis import correlation
from falldown.studies.report.fact import Fact, Facts, Settings, Tables, plain

# The paper's own thresholds on KS. Of each of its ranges we take the middle.
SYNTHETIC_THRESHOLD = 0.02
LOW_THRESHOLDS, HIGH_THRESHOLDS = (0.04, 0.045), (0.061, 0.09)
DEEP_FALL = 0.8


def facts(tables: Tables, config: Settings) -> Facts:
    yield from synthetic(tables, config["alpha"])
    yield from robocup(tables, config["alpha"], config["robocup"]["fallen_below"])
    yield from printed(tables)
    yield from further_claims(tables)


def synthetic(tables: Tables, alpha: float) -> Facts:
    runs, printed = tables["monitoring/synthetic/runs"], tables["data/published/table_1_1"]
    both = runs.merge(printed, on="data_set", suffixes=("", "_printed"))
    for name, column, label in (("accuracy", "accuracy", "accuracy"), ("ks", "ks_sas", "KS")):
        gaps = (both[column] - both[f"{column}_printed"]).abs().groupby(both.seed).max()
        meaning = f"largest distance from a printed {label}"
        yield (
            f"synthetic_{name}_gap",
            Fact.over("seeds", meaning, gaps, "monitoring/synthetic/runs", plain),
        )

    fallen = both.data_set.isin(["3", "4"])
    missed = both.wilcoxon_p[fallen] > alpha
    yield (
        "synthetic_wilcoxon_misses",
        Fact.share("tests that miss the fall", missed, "monitoring/synthetic/runs"),
    )
    right = ((both.ks_sas > SYNTHETIC_THRESHOLD) == fallen).groupby(both.seed).all()
    right = right if fallen.any() else right[:0]
    yield (
        "synthetic_threshold_works",
        Fact.share("seeds with all sets right", right, "monitoring/synthetic/runs"),
    )
    sets = tables["monitoring/synthetic/table_1_1"]
    uncrossed = sets.accuracy[sets.fitted_separation >= 0].min() if fallen.any() else np.nan
    meaning = "lowest accuracy while the centres have not crossed"
    detail = f"the last set's separation is {plain(sets.fitted_separation.iloc[-1])}"
    yield (
        "synthetic_uncrossed_accuracy",
        Fact(meaning, uncrossed, "monitoring/synthetic/table_1_1", detail=detail),
    )


def robocup(tables: Tables, alpha: float, fallen_below: float) -> Facts:
    name = "monitoring/robocup/cross_application"
    cells = tables[name]
    for relation in ("own data", "same team", "other team"):
        accuracies = cells.accuracy[cells.relation == relation]
        fact = Fact.over("cells", "lowest accuracy", accuracies, name, pick="min")
        yield f"{relation.replace(' ', '_')}_accuracy", fact
    ks = cells.ks_sas[cells.relation == "same team"]
    yield "same_team_ks", Fact.over("cells", "highest KS", ks, name, plain, "max")

    variants = tables["monitoring/prose/variants"]
    trees = variants.spearman[variants.kind == "tree"]
    detail = (
        f"{plain(trees.iloc[0])} without own-data cells, and then "
        f"{plain(trees.min())} to {plain(trees.max())} over {len(trees)} variants"
    )
    rho = correlation(cells, "ks_sas")
    yield "rank_correlation", Fact("Spearman's correlation", rho, name, plain, detail)

    fallen, flagged = cells.accuracy < fallen_below, cells.ks_sas > np.mean(LOW_THRESHOLDS)
    yield "falls_caught", Fact.share("fallen cells flagged", flagged[fallen], name)
    yield "healthy_spared", Fact.share("healthy cells not flagged", ~flagged[~fallen], name)
    deep = cells.ks_sas[cells.accuracy < DEEP_FALL] > np.mean(HIGH_THRESHOLDS)
    yield "deep_falls_caught", Fact.share("deep falls flagged", deep, name)
    rejects = cells.wilcoxon_p[~fallen & (cells.relation != "own data")] <= alpha
    meaning = "healthy cells, own data aside, in which it rejects"
    yield "wilcoxon_rejects_healthy", Fact.share(meaning, rejects, name)
    rows = (cells.rows / cells.leaves)[cells.relation == "own data"]
    yield "rows_a_leaf", Fact.over("trees", "rows for each stored leaf", rows, name, plain)


def printed(tables: Tables) -> Facts:
    name = "monitoring/robocup/printed_cells"
    cells = tables[name].sort_values("accuracy")
    # When all errors go one way, D equals the error rate. SAS's KS is then half of it.
    error = 1 - cells.accuracy[cells.accuracy < 0.999]
    whole, half = ((cells.ks_sas[error.index] - error / k).abs() <= 0.0003 for k in (1, 2))
    detail = f"{half.sum()} of {len(error)}; in {whole.sum()} it is the whole error rate"
    meaning = "cells with errors in which KS is half the error rate"
    yield "printed_sas_scale", Fact(meaning, half.mean(), name, detail=detail)

    least = tables["data/published/table_1_1"].ks_sas.iloc[2:].min()
    meaning = "the lower printed KS of sets 3 and 4"
    yield "printed_least_fallen_ks", Fact(meaning, least, "data/published/table_1_1", plain)

    worst = min((cells.ks_sas > threshold).cummin().sum() for threshold in LOW_THRESHOLDS)
    detail = f"{(cells.ks_sas > LOW_THRESHOLDS[0]).sum()} flagged in all"
    yield "printed_worst_flagged", Fact("worst cells flagged", worst, name, plain, detail)
    deep = cells.ks_sas[cells.accuracy < DEEP_FALL] > HIGH_THRESHOLDS[1]
    fact = Fact("deep falls flagged", deep.sum(), name, plain, f"of {len(deep)}")
    yield "printed_deep_falls_caught", fact
    apart = correlation(cells[cells.relation != "own data"], "ks_sas")
    pearson = correlation(cells, "ks_sas", "pearson")
    detail = f"{plain(apart)} without own-data cells; Pearson's is {plain(pearson)}"
    rho = correlation(cells, "ks_sas")
    yield "printed_rank_correlation", Fact("Spearman's correlation", rho, name, plain, detail)


def further_claims(tables: Tables) -> Facts:
    aucs = tables["monitoring/prose/leaf_measures"].pivot(
        index="variant", columns="measure", values="auc"
    )
    lead = aucs.ks_d - aucs.drop(columns="ks_d").max(axis=1)
    meaning = "KS's lead in AUC over the best leaf measure"
    yield (
        "ks_lead_over_leaves",
        Fact.over("variants", meaning, lead, "monitoring/prose/leaf_measures", plain),
    )

    changes = dict(list(tables["monitoring/prose/blind_spots"].groupby("change")))
    joint = changes["half the variables mirrored"].groupby("seed").mean(numeric_only=True)
    meaning = "share of batches flagged by the scores, less that flagged by the variables"
    lead = joint.scores_flag - joint.variables_flag
    yield "joint_shift_lead", Fact.over("seeds", meaning, lead, "monitoring/prose/blind_spots")
    unseen = ~changes["labels swapped"].scores_flag
    yield (
        "label_change_missed",
        Fact.share("batches not flagged", unseen, "monitoring/prose/blind_spots"),
    )

    others = tables["monitoring/prose/variants"].auc[
        tables["monitoring/prose/variants"].kind != "tree"
    ]
    meaning = "AUC of KS for telling fallen game cells"
    yield (
        "other_classifiers_auc",
        Fact.over("classifiers", meaning, others, "monitoring/prose/variants", plain),
    )
