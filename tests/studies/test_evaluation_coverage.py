"""The coverage of the interval on each measure, and the ranks over data sets."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from falldown import evaluate
from falldown.studies.evaluation import measure_coverage, repeated_folds
from falldown.studies.evaluation.figures import chance
from falldown.studies.evaluation.rankings import ranking_by


@pytest.fixture(scope="module")
def tables():
    found = measure_coverage.run(seed=1, confidence=0.95, rows=300, positives=[5], repeats=200)
    return found | repeated_folds.run(seed=1, confidence=0.95, trials=1000)


def test_the_true_values_are_those_of_a_huge_test_set(rng):
    labels = np.arange(500_000) < 50_000
    row = evaluate(labels, rng.normal(2 * labels), cutoff=1).row()
    truth = measure_coverage.true_values(2, 1, 9)
    assert {name: row[name] for name in truth} == pytest.approx(truth, rel=0.02)


def test_walds_coverage_by_hand(tables):
    # Of five positives, its interval holds the true 84% when three or four are found.
    found = tables["measure_coverage"].set_index(["of", "measure", "method"]).coverage
    expected = stats.binom.pmf([3, 4], 5, stats.norm.cdf(1)).sum()
    assert found["one", "sensitivity", "Wald"] == pytest.approx(expected, abs=2e-3)


def test_our_intervals_cover_at_five_positives(tables):
    ours = tables["measure_coverage"].query("ours")
    assert ours.coverage.min() > 0.9


def test_only_the_corrected_interval_survives_repeats(tables):
    found = tables["repeated_folds"].query("repeats == 10").set_index("method").coverage
    assert found["plain"] < 0.6 and found["corrected"] > 0.93


@pytest.mark.parametrize(("sets", "names"), [("x", "ab"), ("xy", "a"), ("xyz", "ab")])
def test_ranks_need_two_of_each(tables, sets, names):
    rows = [(s, name, -i, i) for s in sets for i, name in enumerate(names) for _ in range(2)]
    runs = pd.DataFrame(rows, columns=["data_set", "classifier", "auc", "cauc"])
    ranking = ranking_by("cauc", runs)
    assert (ranking and ranking.mean_ranks) == ({"b": 1, "a": 2} if len(sets) == 3 else None)
    assert len(chance.draw(**tables, measures=runs)["mean_ranks"].axes) == 2
