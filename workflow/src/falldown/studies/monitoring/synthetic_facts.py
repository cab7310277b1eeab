"""Facts about the monitoring paper's claims on synthetic data. Seeds are what is resampled."""

import numpy as np
import pandas as pd

from falldown.studies.report.fact import Cases, Fact, Facts, Tables, plain

THRESHOLD = 0.02  # the paper's, on KS
FALLEN_SETS = ("3", "4")
CHOICES = ("tree", "least_leaf")


def facts(tables: Tables, alpha: float) -> Facts:
    yield from table_1_1(tables, alpha)
    name = "monitoring/synthetic/one_centre"
    falls = Cases(name, tables[name], ["seed"]).where(lambda r: r.data_set.isin(FALLEN_SETS))
    yield (
        "one_centre_seen",
        falls.share("falls that Wilcoxon's test sees", lambda r: r.wilcoxon_p <= alpha),
    )

    name = "monitoring/prose/blind_spots"
    batches = Cases(name, tables[name], ["seed"])
    joint = batches.where(lambda b: b.change == "half the variables mirrored")
    meaning = "batches flagged by the scores and by no variable"
    yield "joint_shift_seen", joint.share(meaning, lambda b: b.scores_flag & ~b.variables_flag)
    swapped = batches.where(lambda b: b.change == "labels swapped")
    yield "label_change_missed", swapped.share("batches not flagged", lambda b: ~b.scores_flag)

    name = "monitoring/prose/cost"
    power = tables[name].set_index("method").power
    meaning = "the power of the rows with which time grows, to the nearest whole number"
    detail = f"{power['nearest neighbours']} for a search of nearest neighbours"
    yield "time_power", Fact(meaning, power["scores"], name, plain, detail)


def table_1_1(tables: Tables, alpha: float) -> Facts:
    name, printed = "monitoring/synthetic/runs", tables["data/published/table_1_1"]

    def beside_printed(runs: pd.DataFrame) -> pd.DataFrame:
        both = runs.merge(printed, on="data_set", suffixes=("", "_printed"))
        fallen = both.data_set.isin(FALLEN_SETS)
        return both.assign(
            fallen=fallen,
            accuracy_gap=(both.accuracy - both.accuracy_printed).abs(),
            ks_gap=(both.ks_sas - both.ks_sas_printed).abs(),
            misjudged=(both.ks_sas > THRESHOLD) != fallen,
        )

    def worst_of_each_seed(runs: pd.DataFrame) -> pd.DataFrame:
        columns = ["accuracy_gap", "ks_gap", "misjudged", "fallen"]
        return (
            runs.groupby(["seed", *runs.columns.intersection(CHOICES)])[columns].max().reset_index()
        )

    others = tables["monitoring/synthetic/specification_runs"]
    runs = Cases(name, tables[name], ["seed"], others, CHOICES).changed(beside_printed)
    seeds, falls = runs.changed(worst_of_each_seed), runs.where(lambda r: r.fallen)
    meaning = "a seed's largest distance from a printed"
    yield "synthetic_accuracy_gap", seeds.mean(f"{meaning} accuracy", lambda s: s.accuracy_gap)
    yield "synthetic_ks_gap", seeds.mean(f"{meaning} KS", lambda s: s.ks_gap)
    works = seeds.where(lambda s: s.fallen).share(
        "seeds with all sets right", lambda s: ~s.misjudged
    )
    yield "synthetic_threshold_works", works
    yield "synthetic_wilcoxon_misses", falls.share("falls missed", lambda r: r.wilcoxon_p > alpha)
    meaning = "falls that the KS test sees and Wilcoxon's does not"
    yield (
        "synthetic_ks_alone",
        falls.share(meaning, lambda r: (r.ks_p <= alpha) & (r.wilcoxon_p > alpha)),
    )

    name = "monitoring/synthetic/table_1_1"
    separations = tables[name].fitted_separation
    closer = np.mean(np.diff(separations.abs()) < 0)
    detail = (
        "the last have crossed, as an accuracy below a half needs" if separations.min() < 0 else ""
    )
    yield (
        "synthetic_centres_closer",
        Fact("steps that bring them closer", closer, name, detail=detail),
    )
