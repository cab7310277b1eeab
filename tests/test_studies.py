"""The experiments' own arithmetic, on cases small enough to work by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import spatial, stats

from conftest import ROOT
from falldown.studies.drift.rivals import average_thresholded_confidence, binned_distances
from falldown.studies.drift.scenarios import Population
from falldown.studies.evaluation import counterexamples
from falldown.studies.monitoring import facts
from falldown.studies.monitoring.cell_analysis import printed_cells
from falldown.studies.monitoring.leaves import leaf_measures
from falldown.studies.pipeline.tidy import read_tables, write_table
from falldown.studies.report.tables import Printed, read_markdown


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


def test_the_counterexamples_give_the_slides_numbers():
    tables = counterexamples.run(confidence=0.95)
    slides = tables["counterexamples"].set_index("slide")
    assert slides.accuracy[11].tolist() == [0.6, 0.6]
    assert slides.specificity[12].tolist() == [0.8, 0]
    assert slides.precision[13].tolist() == pytest.approx([0.9524, 0.3333], abs=1e-4)
    assert tables["fold_counterexample"].high.tolist() == pytest.approx(
        [2.262 * 5 / 3] * 20, abs=1e-3
    )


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


def test_names_survive_every_kind_of_table(tmp_path):
    names = ["007", "NA", "=1+1", "a|b_c \\ $5% <i>"]
    table = pd.DataFrame({"data_set": names})
    write_table(table, tmp_path / "t.csv")
    assert "'=1+1" in (tmp_path / "t.csv").read_text()
    assert read_tables([tmp_path / "t.csv"]).data_set.tolist() == names
    Printed("50% *", table).save(tmp_path / "t.md")
    again = read_markdown(tmp_path / "t.md")
    assert (again.caption, again.cells.data_set.tolist()) == ("50% *", names)
    assert r"a\textbar{}b\_c \textbackslash{} \$5\% \textless{}i" in again.latex()
