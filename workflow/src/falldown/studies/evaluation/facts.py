"""Facts about the evaluation talk."""

import numpy as np
import pandas as pd

from falldown.plots.formats import percent
from falldown.studies.report.fact import Fact, Facts, Settings, Tables, plain

WIDE_BAND = 0.2  # from edge to edge, in true-positive rate
SLIDE_CLAIMS = {
    "tree_beats_stump": "tree beats stump",
    "forest_beats_tree": "forest beats tree",
    "tree_beats_forest_balanced": "tree beats forest, two most balanced",
    "bayes_beats_forest": "Bayes beats forest",
    "bayes_beats_forest_on_both": "Bayes beats forest on both axes",
    "bayes_beats_forest_by_rate": "Bayes beats forest by TP rate",
    "stump_auc_matches_tree": "stump's AUC at least tree's",
    "forest_best_auc": "forest has the best AUC",
    "winners_differ": "AUC and CAUC pick other winners",
}


def facts(tables: Tables, config: Settings) -> Facts:
    for part in (counterexamples, measures, intervals, slides):
        yield from part(tables)


def counterexamples(tables: Tables) -> Facts:
    slides = dict(list(tables["evaluation/counterexamples"].groupby("slide")))
    gaps = {
        11: [*(slides[11].accuracy - 0.6)],
        12: [*(slides[12].precision - 0.667), *(slides[12].recall - 0.4)],
        13: [*(slides[13].precision - [0.9524, 0.333]), np.ptp(slides[13].recall) - 0.2225],
    }
    for slide, gap in gaps.items():
        meaning = "largest distance from the slide's numbers"
        yield (
            f"slide_{slide}_gap",
            Fact(meaning, np.abs(gap).max(), "evaluation/counterexamples", plain),
        )
    folds = tables["evaluation/fold_counterexample"]
    apart = round(max(np.ptp(folds.low), np.ptp(folds.high)), 9)
    meaning = "distance between the two intervals"
    yield "slide_14_gap", Fact(meaning, apart, "evaluation/fold_counterexample", plain)


def measures(tables: Tables) -> Facts:
    name, runs = "evaluation/confident_roc", tables["evaluation/confident_roc"]
    pairs = runs.merge(runs, on=["data_set", "seed"]).query("classifier_x < classifier_y")

    def lead(table: pd.DataFrame, measure: str) -> pd.Series:
        return np.sign((table[f"{measure}_x"] - table[f"{measure}_y"]).round(10))

    defined = pairs[lead(pairs, "lr_positive").notna() & lead(pairs, "lr_negative").notna()]
    agree = (lead(defined, "lr_positive") == lead(defined, "ppv")) & (
        lead(defined, "lr_negative") == -lead(defined, "npv")
    )
    yield "ratios_agree_with_values", Fact.share("pairs of classifiers", agree, name)
    opposed = lead(pairs, "accuracy") * lead(pairs, "youden") < 0
    meaning = "pairs that accuracy and Youden's index order oppositely"
    yield "measures_disagree", Fact.share(meaning, opposed, name)

    segment = (runs.confident_points > 1).groupby(runs.seed).mean()
    meaning = "curves with two confident points or more"
    yield "curves_with_segment", Fact.over("seeds", meaning, segment, name)

    widths = tables["evaluation/bands"].groupby(["data_set", "classifier"]).tpr_shift.first() * 2
    wide = widths.groupby("data_set").median() > WIDE_BAND
    meaning = f"data sets whose median band spans over {WIDE_BAND} in TP rate"
    yield "wide_bands", Fact.share(meaning, wide, "evaluation/bands")

    baselines = tables["evaluation/baselines"].set_index(["classifier", "data_set", "seed"]).cauc
    against = runs.join(baselines["perfect"].rename("perfect"), on=["data_set", "seed"])
    meaning = "real classifiers' curves that a perfect ranking beats by CAUC"
    yield (
        "cauc_follows_quality",
        Fact.share(meaning, against.perfect > against.cauc, "evaluation/baselines"),
    )
    luck = baselines["random"] > baselines["perfect"]
    meaning = "runs in which random scores beat a perfect ranking by CAUC"
    yield "random_beats_perfect", Fact.share(meaning, luck, "evaluation/baselines")


def intervals(tables: Tables) -> Facts:
    coverage = tables["evaluation/coverage"]
    tango = coverage[coverage.method == "Tango"]
    shortfall = (tango.nominal - tango.coverage).max()
    detail = f"coverage {percent(tango.coverage.min())} to {percent(tango.coverage.max())}"
    meaning = "most that its coverage falls short of the nominal level"
    yield "tango_shortfall", Fact(meaning, shortfall, "evaluation/coverage", detail=detail)
    for key, method in (("band_coverage", "ROC band"), ("t_coverage", "t interval")):
        rates = coverage.coverage[coverage.method == method]
        yield key, Fact.over("sizes", "lowest coverage", rates, "evaluation/coverage", pick="min")


def slides(tables: Tables) -> Facts:
    table = tables["evaluation/definitions"]
    for key, claim in SLIDE_CLAIMS.items():
        runs = table[(table.definition == "default") & (table.claim == claim)]
        shares = runs.holds_on / runs.data_sets
        yield key, Fact.over("seeds", "share of the data sets", shares, "evaluation/definitions")
