"""The exercises, run as written, give the numbers that docs/solutions.md quotes."""

import numpy as np
import pandas as pd
import pytest

import falldown
from conftest import ROOT, blocks, copy_of_project, run_as_written
from test_notebooks import OTHER_TREES, has_row, says, solution

COMMANDS = blocks("exercises.md", "sh")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One copy for all, so that the games are read only once."""
    return copy_of_project(tmp_path_factory.mktemp("exercises"))


def work(folder, number):
    """The table that an exercise builds, and the text of its solution."""
    command = COMMANDS[number - 1]
    run_as_written(folder, f"{command} --cores 1")
    return pd.read_csv(folder / command.split()[2]), solution(f"{number}. ")


def printed(table):
    return pd.read_csv(ROOT / f"data/published/table_{table}.csv", index_col="train")


def test_every_exercise_is_tested_here():
    assert len(COMMANDS) == 6


def test_a_fall_that_leaves_no_trace(folder):
    sets, text = work(folder, 1)
    assert (sets.accuracy.idxmin(), sets.ks_sas[1:].idxmin()) == (3, 3)
    for row in sets.itertuples():
        has_row(text, row.data_set, row.accuracy, row.ks_sas, slack=OTHER_TREES)


def test_training_scores_as_the_reference(folder):
    sets, text = work(folder, 2)
    says(text, "accuracy is {}. On set 2 it reaches {},", *sets.accuracy[:2], slack=OTHER_TREES)
    says(text, "KS is at most {},", sets.ks_sas.max(), slack=OTHER_TREES)
    says(text, "on set 4 is {}.", sets.accuracy[3], slack=OTHER_TREES)
    profiles = pd.read_csv(folder / "results/monitoring/synthetic/score_profiles.csv")
    says(text, "only {} distinct scores, {} and {}.", 2, *profiles.score.unique())


def test_a_tree_that_knows_who_is_playing(folder):
    cells, text = work(folder, 3)
    assert cells.ks_d.max() == 0
    differs = cells.test.str.startswith("WrightEagleBASE")
    assert set(cells.accuracy[~differs]) == {1}
    [accuracy] = set(cells.accuracy[differs])
    says(text, "for {} of the 11 players, which is {}.", 11 * accuracy, accuracy)

    theirs = printed("1_2").filter(like="Brainstormers", axis=0).to_numpy()
    np.testing.assert_allclose(11 * theirs, (11 * theirs).round(), atol=0.001)
    says(text, "such as {}, {} and {},", *theirs[0, [0, 1, 3]])
    says(text, "as high as {}.", printed("1_3").filter(like="Brainstormers", axis=0).max(axis=None))


def test_where_to_put_the_threshold(folder):
    table, text = work(folder, 4)
    catching_all = table.query("falls_caught == falls")
    assert catching_all.false_alarms.min() > 0
    for source, row in catching_all.groupby("source").last().iterrows():
        has_row(text, source, row.falls, row.threshold, row.false_alarms)
    accuracy, ks = printed("1_2").stack(), printed("1_3").stack()
    worst = accuracy.min()
    says(text, "accuracy, {}, has a KS of only {}.", worst, ks[accuracy == worst].min())


def test_confidence_buys_cauc(folder):
    measures, text = work(folder, 5)
    baselines = pd.read_csv(folder / "results/evaluation/baselines.csv")
    after = pd.concat([measures, baselines]).query("seed == 0").set_index("classifier").cauc
    scores = pd.read_parquet(folder / "results/evaluation/scores/hypothyroid/scores.parquet")
    runs = dict(list(scores.query("seed == 0").groupby("classifier")))
    labels = runs["tree"].label
    runs["perfect"] = runs["tree"].assign(score=labels + np.linspace(0, 0.5, len(labels)))
    for name, run in runs.items():
        has_row(text, name, falldown.confident_roc(run.label, run.score).cauc, after[name])


def test_too_few_positives(folder):
    table, text = work(folder, 6)
    for method, rows in table.groupby("method"):
        has_row(text, method, *rows.coverage)
    widths = table.query("method == 'ROC band'").width
    says(text, "grows from {} to {} while", widths.iloc[0], widths.iloc[-1])
