"""Our own study's arithmetic, on cases whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from conftest import write_team
from falldown.studies.drift import calibration, grid, scenarios, stretches, summary
from falldown.studies.drift.rivals import average_thresholded_confidence, binned_distances
from falldown.studies.drift.scenarios import Population

STUMP = {
    "name": "stump",
    "class": "sklearn.tree.DecisionTreeClassifier",
    "params": {"max_depth": 1},
}
GAME = {"seed": 1, "training_rows": 500, "attributes": ["position"], "midfielders": "offensive"}


def test_atc_is_exact_on_its_own_reference_even_with_ties(rng):
    scores = rng.choice([0.1, 0.4, 0.7, 0.95], 1000)
    labels = rng.random(1000) < scores
    estimate = average_thresholded_confidence(scores, labels, scores)
    assert estimate == pytest.approx(np.mean((scores >= 0.5) == labels))


def test_hand_worked_stability_index():
    before, now = np.repeat([0.1, 0.9], [50_000, 50_000]), np.repeat([0.1, 0.9], [80_000, 20_000])
    assert binned_distances(before, now)["psi"] == pytest.approx(0.3 * np.log(4), abs=1e-4)


def test_a_weighted_population_draws_what_it_reports(rng):
    population = Population(np.array([0.9, 0.9]), np.array([True, False]), np.array([3.0, 1.0]))
    assert population.accuracy == 0.75
    assert population.draw(rng, 10_000)[1].mean() == pytest.approx(0.75, abs=0.02)


@pytest.fixture
def teams(tmp_path):
    """Teams A and B are told apart perfectly by one rule, which gets half of team C wrong."""
    roles = np.tile([1, 3], 800)
    places = {"A": roles == 3, "B": roles == 3, "C": (roles == 3) | (np.arange(1600) % 20 > 0)}
    return [write_team(tmp_path, team, "G", roles, at) for team, at in places.items()]


def test_a_stretch_of_a_worse_team_is_a_fall_and_an_alarm(teams):
    table = stretches.run(row_files=teams, alpha=0.05, tolerance=0.05, tree={}, **GAME)["stretches"]
    seen = table[(table.train == "A G") & (table.test == "B G")].groupby("other")
    assert seen.fall.mean().tolist() == pytest.approx([0, 0.45])
    assert seen.independent.agg(set).tolist() == [{"stable"}, {"alarm"}]


def test_the_grid_knows_each_true_fall(teams):
    sizes = {"reference_rows": 2000, "batch_rows": [2000], "repeats": 1, "labels": 100}
    table = grid.run(
        source="games",
        row_files=teams,
        classifiers=[STUMP],
        alpha=1e-4,
        tolerance=0.05,
        **sizes,
        **GAME,
    )["games"].query("data_set == 'A G'")
    assert table.kind.tolist() == ["no shift", "another team or game", "another team or game"]
    assert table.fall.tolist() == pytest.approx([0, 0, 0.45])
    assert table.accuracy.tolist() == pytest.approx([1, 1, 0.55], abs=0.04)
    assert table.unlabelled_verdict.tolist() == ["stable", "stable", "alarm"]
    assert table.grade.tolist() == ["healthy", "healthy", "fallen"]
    assert table.audit_verdict.eq("alarm").tolist() == [False, False, True]


def test_injected_shifts_do_what_they_say():
    data = {"separations": [1, 0], "dimensions": 1, "deviation": 0.05}
    found = scenarios.gaussians(seed=1, classifiers=[STUMP], training_rows=2000, **data)
    after = {scenario.shift: scenario.after for scenario in found}
    assert after["no shift"].accuracy == pytest.approx(0.84, abs=0.01)
    for shift in ("the paper's set 2", "column 0 zeroed", "column 0 times 10"):
        assert after[shift].accuracy == pytest.approx(0.5, abs=0.01)
    assert after["odds x 8"].mean(after["odds x 8"].labels) == pytest.approx(8 / 9)
    high = after["more rows high in column 0"]
    assert high.mean(high.labels) > 0.7


def test_uci_scenarios_hold_half_of_each_class_out():
    place = {"data_sets": ["spectf"], "uci_source": "package", "downloads": ""}
    first = next(scenarios.uci(seed=1, classifiers=[STUMP], training_rows=500, **place))
    assert (first.before.labels.size, first.before.labels.sum()) == (133, 27)


def test_false_alarms_are_near_alpha_and_a_shift_is_found_more_often():
    tables = calibration.run(seed=1, alpha=0.2, repeats=150, sizes=[[500, 500]])
    assert tables["calibration"].false_alarms.mean() == pytest.approx(0.2, abs=0.05)
    assert tables["calibration"].power.mean() > 0.6
    assert tables["whole_runs"].whole_run.mean() < 0.3 < 0.9 < tables["whole_runs"].each.mean()


def test_the_summary_of_four_batches():
    """In each half, one batch lost 30 points and has the larger D. Wilcoxon has it backwards."""
    fell = np.array([1, 0, 1, 0])
    batches = pd.DataFrame({"half": ["choice"] * 2 + ["test"] * 2, "fall": 0.3 * fell})
    batches = batches.assign(
        **dict.fromkeys(["source", "kind", "classifier", "batch_rows"], 1),
        **dict.fromkeys(["ks_d", "psi", "jensen_shannon"], 0.04 + 0.03 * fell),
        **dict.fromkeys(["cbpe", "atc", "mean_confidence"], 0.9 - 0.1 * fell),
        **{"accuracy_low": 0.8, "accuracy_high": 1, "max_loss": 0.3, "min_error": 0.2},
        **{"audit_accuracy_low": 0.5, "audit_accuracy_high": 0.7, "audit_labelled": 50 + 50 * fell},
        **dict.fromkeys(["verdict", "audit_verdict"], np.where(fell, "alarm", "stable")),
        unlabelled_verdict="alarm",
        grade=np.where(fell, "fallen", "healthy"),
        shift=np.where(fell, "the paper's set 3", "no shift"),
        wilcoxon=1 - fell,
        reference_accuracy=0.9,
        accuracy=0.9 - 0.3 * fell,
        same_prior=fell == 1,
        p_value=0.001,
    )
    tables = summary.run(grid=batches, alpha=0.05, fall=0.05)
    first = {name: table.iloc[0] for name, table in tables.items()}
    assert first["detection"][["ks_d", "wilcoxon", "cbpe", "atc"]].tolist() == [1, 0, 1, 1]
    assert first["estimators"][["cbpe", "reference_accuracy"]].tolist() == pytest.approx(
        [0.1, 0.15]
    )
    assert first["bounds"].tolist()[3:] == [0.5, 1, 0.5, 1]
    assert first["audit"].tolist()[1:] == pytest.approx([4, 0.5, 75, 0.5, 0.2])
    rules = tables["rules"].set_index("rule")[["test_missed", "test_needless"]]
    expected = {"D > 0.05": [0, 0], "D > 0.1": [1, 0], "unlabelled reference": [0, 1]}
    for rule, rates in (expected | {"labelled reference": [0, 0]}).items():
        assert rules.loc[rule].tolist() == rates
