"""The paper's experiments, on cases whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import spatial, stats

from conftest import ROOT, write_team
from falldown.monitoring.profile import Profile
from falldown.studies.data.gaussians import two_gaussians
from falldown.studies.monitoring import (
    blind_spots,
    cell_analysis,
    cross_application,
    facts,
    synthetic,
)
from falldown.studies.monitoring.cell import cell
from falldown.studies.monitoring.cell_analysis import printed_cells
from falldown.studies.monitoring.leaves import leaf_measures

LOGISTIC = {"name": "logistic", "class": "sklearn.linear_model.LogisticRegression", "scale": True}


def test_the_printed_tables_against_the_papers_text():
    first, *squares = (pd.read_csv(ROOT / f"data/published/table_1_{n}.csv") for n in (1, 2, 3))
    found = dict(
        facts.printed(
            {
                "data/published/table_1_1": first,
                "monitoring/robocup/printed_cells": printed_cells(*squares),
            }
        )
    )
    assert found["printed_worst_flagged"].value == 22
    assert (
        found["printed_deep_falls_caught"].value,
        found["printed_deep_falls_caught"].detail,
    ) == (13, "of 15")
    assert found["printed_rank_correlation"].value == pytest.approx(-0.95, abs=0.005)


def test_leaf_measures_equal_scipy():
    before, now = np.array([50, 30, 15, 5]), np.array([10, 20, 70, 0])
    measures = leaf_measures(np.repeat([1, 3, 4, 7], before), np.repeat([1, 3, 4, 7], now))
    assert measures["cosine"] == pytest.approx(spatial.distance.cosine(before, now))
    assert measures["kullback_leibler"] == pytest.approx(stats.entropy(now, before))
    assert measures["six_sigma"] == pytest.approx(55 / stats.binom.std(100, 0.15))


def test_the_gaussians_best_rule_has_the_accuracy_of_theory(rng):
    points, labels = two_gaussians(rng, 40_000, 1.0, dimensions=8, deviation=0.05)
    assert labels.mean() == 0.5
    assert np.mean((points.mean(axis=1) > 0.5) == labels) == pytest.approx(0.8413, abs=0.006)


def test_a_cell_by_hand():
    training = Profile.of(np.array([0.1, 0.1, 0.4, 0.9]))
    row = cell(training, np.array([0.4, 0.4, 0.9, 0.9]), np.array([False, True, True, True]))
    assert (row["accuracy"], row["error_rate"], row["ks_d"], row["ks_sas"]) == (
        0.75,
        0.25,
        0.5,
        0.25,
    )


def test_centres_that_trade_places_lose_everything_and_leave_no_trace():
    tables = synthetic.run(
        seed=1, seeds=2, tree={}, rows=400, separations=[5, 5, -5], dimensions=1, deviation=0.05
    )
    assert tables["table_1_1"].accuracy.tolist() == [1, 1, 0]
    assert tables["runs"].ks_d.tolist() == [0] * 6
    assert tables["score_profiles"]["count"].tolist() == [200] * 6


def test_scores_see_a_joint_shift_and_nobody_sees_swapped_labels():
    data = {"rows": 3000, "separations": [2, 0], "dimensions": 2, "deviation": 0.05}
    tables = blind_spots.run(
        seed=1,
        seeds=1,
        alpha=0.001,
        batch_rows=2000,
        classifiers=[LOGISTIC],
        tree={"max_depth": 4},
        **data,
    )
    seen = tables["blind_spots"].groupby("change", sort=False).mean()
    assert seen.scores_flag.tolist() == [0, 1, 0]
    assert seen.variables_flag.tolist() == [0, 0, 0]
    before, mirrored, swapped = seen.accuracy
    assert (before, swapped) == pytest.approx((0.977, 0.023), abs=0.01)
    assert mirrored < 0.8
    assert tables["other_classifiers"].accuracy.tolist() == pytest.approx([0.977, 0.5], abs=0.02)


@pytest.fixture
def three_sets(tmp_path):
    """Team A's attackers stand at 1 and its defenders at 0. All of team B stand at 1."""
    roles = np.tile([1, 1, 2, 3], 50)
    return [
        write_team(tmp_path, "A", "G1", roles, roles >= 2),
        write_team(tmp_path, "A", "G2", roles, roles >= 2),
        write_team(tmp_path, "B", "G1", roles, roles > 0),
    ]


def test_a_tree_on_its_own_team_and_on_another(three_sets):
    settings = {"seed": 1, "attributes": ["position"], "midfielders": "offensive", "tree": {}}
    files = {"training_files": three_sets[:1], "test_files": three_sets}
    cells = cross_application.default(**files, **settings)["default"]
    assert cells.relation.tolist() == ["own data", "same team", "other team"]
    assert (cells.accuracy.tolist(), cells.ks_d.tolist()) == ([1, 1, 0.5], [0, 0, 0.5])
    changes = [{"name": "out", "midfielders": "left out"}]
    variants = cross_application.variants(
        **files, **settings, variants=changes, classifiers=[LOGISTIC], training_rows=100
    )["variants"]
    assert variants.accuracy.tolist() == pytest.approx([1, 1, 1 / 3, 1, 1, 0.5])


def made_up_cells():
    """KS rises as accuracy falls. Every measure on the leaves goes the other way."""
    names = ["A 1", "B 1", "A 2"]
    accuracy = np.array([1, 0.6, 0.95, 0.7, 1, 0.8, 0.93, 0.97, 1])
    cells = pd.DataFrame({"train": np.repeat(names, 3), "test": names * 3, "accuracy": accuracy})
    same = np.where(cells.train.str[0] == cells.test.str[0], "same team", "other team")
    return cells.assign(
        team=cells.train.str[0],
        relation=np.where(cells.train == cells.test, "own data", same),
        ks_sas=(1 - accuracy) / 2,
        ks_d=1 - accuracy,
        wilcoxon_p=0.5,
        **dict.fromkeys(["signed_rank", "cosine", "kullback_leibler", "six_sigma"], accuracy),
    )


def test_the_tables_are_in_the_papers_order_and_thresholds_are_counted():
    accuracy, ks = (pd.read_csv(ROOT / f"data/published/table_1_{n}.csv") for n in (2, 3))
    tables = cell_analysis.gather(
        cells=made_up_cells(),
        printed_accuracy=accuracy,
        printed_ks=ks,
        teams=["A"],
        fallen_below=0.9,
    )
    assert tables["table_1_2"].values[0].tolist() == ["A 1", 1, 0.95, 0.6]
    at = tables["thresholds"].set_index(["source", "threshold"])
    assert at.loc["ours", 0.03][["falls", "falls_caught", "false_alarms"]].tolist() == [3, 3, 1]
    assert at.falls_caught["ours", 0.12] == 2


def test_a_measure_that_rises_with_the_error_separates_perfectly():
    cells = made_up_cells()
    tables = cell_analysis.compare_variants(cells=cells, variants=cells[:0], fallen_below=0.9)
    row = tables["variants"].iloc[0]
    assert row[["worst_same_team", "worst", "fallen", "cells"]].tolist() == [0.93, 0.6, 3, 6]
    assert row[["spearman", "auc", "fewest_mistakes"]].tolist() == pytest.approx([-1, 1, 0])
    assert tables["leaf_measures"].auc.tolist() == [1, 0, 0, 0, 0]
