"""Facts about the evaluation talk."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from falldown.arrays import Floats
from falldown.plots.formats import percent
from falldown.studies import resampling
from falldown.studies.evaluation.definitions import CHOICES, outcomes, reading
from falldown.studies.evaluation.rankings import RANKED_BY, ranking_by
from falldown.studies.report.fact import Cases, Fact, Facts, Settings, Tables, plain
from falldown.studies.report.tables import fixed

WIDE_BAND = 0.2  # from edge to edge, in true-positive rate
SLIDE_CLAIMS = {
    "stump_worst": "stump is worst",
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
    for part in (counterexamples, measures, intervals, chance, slides, formula):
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


def _pairs(runs: pd.DataFrame) -> pd.DataFrame:
    """Each pair of classifiers on one data set and seed. Their columns end in _x and _y."""
    keys = ["data_set", "seed", *runs.columns.intersection(CHOICES)]
    pairs = runs.merge(runs, on=keys)
    return pairs[pairs.classifier_x < pairs.classifier_y]


def _lead(pairs: pd.DataFrame, measure: str) -> pd.Series:
    return np.sign((pairs[f"{measure}_x"] - pairs[f"{measure}_y"]).round(10))


def _with_perfect(runs: pd.DataFrame) -> pd.DataFrame:
    """The real classifiers' rows, each with the CAUC of the perfect ranking beside it."""
    keys = ["data_set", "seed", *runs.columns.intersection(CHOICES)]
    perfect = runs[runs.classifier == "perfect"].set_index(keys).cauc.rename("perfect")
    return runs[~runs.classifier.isin(["random", "perfect"])].join(perfect, on=keys)


def _curves(tables: Tables) -> Cases:
    name = "evaluation/confident_roc"
    default = pd.concat([tables[name], tables["evaluation/baselines"]])
    others = tables["evaluation/specification_measures"]
    return Cases(name, default, ["data_set"], others, CHOICES).changed(_with_perfect)


def measures(tables: Tables) -> Facts:
    curves = _curves(tables)
    pairs = curves.changed(_pairs)
    meaning = "pairs that accuracy and Youden's index order oppositely"
    yield (
        "measures_disagree",
        pairs.share(meaning, lambda p: _lead(p, "accuracy") * _lead(p, "youden") < 0),
    )
    defined = replace(pairs, alternatives=None).where(
        lambda p: _lead(p, "lr_positive").notna() & _lead(p, "lr_negative").notna()
    )
    agree = defined.share(
        "pairs of classifiers",
        lambda p: (
            (_lead(p, "lr_positive") == _lead(p, "ppv"))
            & (_lead(p, "lr_negative") == -_lead(p, "npv"))
        ),
    )
    yield "ratios_agree_with_values", agree

    meaning = "curves with two confident points or more"
    yield "curves_with_segment", curves.share(meaning, lambda c: c.confident_points > 1)
    meaning = "curves with a confident segment that a perfect ranking beats by CAUC"
    beaten = curves.where(lambda c: c.confident_points > 1).share(
        meaning, lambda c: c.perfect > c.cauc
    )
    yield "cauc_follows_quality", beaten
    meaning = "curves whose point of highest Youden's index has significantly more false positives"
    yield "lopsided_errors", curves.share(meaning, lambda c: c.lopsided)
    meaning = "AUC less the AUC on as many negatives as positives"
    change = replace(curves, alternatives=None).mean(
        meaning, lambda c: c.auc - c.auc_balanced, fixed(3)
    )
    yield "auc_gain_from_imbalance", change

    name = "evaluation/baselines"
    runs = tables[name].pivot(index=["data_set", "seed"], columns="classifier", values="cauc")
    meaning = "runs in which random scores beat a perfect ranking by CAUC"
    luck = Cases(name, runs.reset_index(), ["data_set"]).share(
        meaning, lambda r: r.random > r.perfect
    )
    yield "random_beats_perfect", luck


def intervals(tables: Tables) -> Facts:
    name = "evaluation/bands"
    widths = 2 * tables[name].groupby(["data_set", "classifier"]).tpr_shift.first()
    sets = Cases(name, widths.groupby("data_set").median().reset_index(name="width"), ["data_set"])
    meaning = f"data sets whose median band spans over {WIDE_BAND} in TP rate"
    yield "wide_bands", sets.share(meaning, lambda s: s.width > WIDE_BAND)

    name = "evaluation/coverage"
    coverage = tables[name]
    tango = coverage[coverage.method == "Tango"]
    detail = (
        f"exact coverage from {percent(tango.coverage.min())} to {percent(tango.coverage.max())}"
    )
    meaning = "most that its coverage falls short of the nominal level"
    yield (
        "tango_shortfall",
        Fact(meaning, (tango.nominal - tango.coverage).max(), name, detail=detail),
    )
    for key, method in (("band_coverage", "ROC band"), ("t_coverage", "t interval")):
        yield key, Fact("lowest coverage", coverage.coverage[coverage.method == method].min(), name)


def chance(tables: Tables) -> Facts:
    name = "evaluation/measure_coverage"
    coverage = tables[name]
    one = coverage.of == "one"
    parts = {
        "our_coverage": one & coverage.ours,
        "wald_coverage": coverage.method == "Wald",
        "delong_coverage": one & (coverage.method == "DeLong"),
        "our_paired_coverage": ~one & coverage.ours,
        "percentile_paired_coverage": ~one & ~coverage.ours,
    }
    for key, rows in parts.items():
        yield key, Fact("lowest coverage", coverage.coverage[rows].min(), name)

    name = "evaluation/repeated_folds"
    folds = tables[name]
    for row in folds[folds.repeats > 1].to_dict("records"):
        meaning = "coverage on repeated folds"
        yield f"{row['method']}_t_repeated", Fact(meaning, row["coverage"], name)

    name = "evaluation/confident_roc"
    for measure in RANKED_BY:
        ranking = ranking_by(measure, tables[name])
        p, sentence = (ranking.p_value, ranking.summary) if ranking else (np.nan, "")
        meaning = "Friedman's p, over the data sets"
        yield f"friedman_p_{measure}", Fact(meaning, p, name, plain, sentence)


def slides(tables: Tables) -> Facts:
    found = _curves(tables).changed(lambda runs: outcomes(runs, tables["evaluation/data_sets"]))
    for key, claim in SLIDE_CLAIMS.items():
        runs = found.changed(partial(_rows_of, claim))
        yield key, runs.share("runs, over data sets and seeds", lambda r: r.holds)
    untied = outcomes(
        reading(tables[found.table], "broken at random"), tables["evaluation/data_sets"]
    )
    for key in ("bayes_beats_forest", "tree_beats_forest_balanced"):
        runs = Cases(found.table, _rows_of(SLIDE_CLAIMS[key], untied), ["data_set"])
        yield f"{key}_untied", runs.share("runs, with ties broken at random", lambda r: r.holds)


def _rows_of(claim: str, found: pd.DataFrame) -> pd.DataFrame:
    return found[found.claim == claim]


def formula(tables: Tables) -> Facts:
    name = "evaluation/cauc_simulation"
    simulated = tables[name]
    error = (simulated.formula - simulated.cauc).abs().max() / simulated.cauc.max()
    yield (
        "formula_error_simulated",
        Fact("largest error, as a share of the highest CAUC", error, name),
    )
    peak = simulated.auc[simulated.cauc.idxmax()]
    yield "peak_auc", Fact("the AUC at which CAUC peaks", peak, name, fixed(2))

    curves = replace(_curves(tables), alternatives=None)
    meaning = "the formula's mean error, as a share of the mean CAUC, with ties broken"

    def relative_error(c: pd.DataFrame, weights: Floats) -> Floats:
        errors = (c.cauc_by_formula - c.cauc_ties_broken).abs()
        return resampling.mean(errors, weights) / resampling.mean(c.cauc_ties_broken, weights)

    yield "formula_error", curves.measure(meaning, relative_error, percent)
    for name in ("forest", "naive_bayes"):
        chosen = replace(curves, rows=curves.rows[curves.rows.classifier == name])
        kept = chosen.where(lambda c: c.cauc_ties_broken > 0).mean(
            "CAUC as a share of that with ties broken",
            lambda c: c.cauc / c.cauc_ties_broken,
            percent,
        )
        yield f"{name}_area_kept", kept
