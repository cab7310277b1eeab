"""Weighted statistics, against other libraries on rows that really are repeated."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from falldown.studies import resampling


def test_a_weight_is_a_number_of_repeats(rng):
    x, y = rng.integers(0, 12, (2, 15))  # with ties
    labels, weights = np.arange(15) < 6, rng.integers(0, 3, (8, 15))
    found = [
        resampling.mean(x, weights),
        resampling.lowest(x, weights),
        resampling.highest(x, weights),
        resampling.spearman(x, y, weights),
        resampling.auc(labels, x, weights),
    ]
    for values, repeats in zip(np.transpose(found), weights, strict=True):
        a, b, truth = (np.repeat(column, repeats) for column in (x, y, labels))
        rho, auc = stats.spearmanr(a, b).statistic, roc_auc_score(truth, a)
        assert values == pytest.approx([a.mean(), a.min(), a.max(), rho, auc])


def test_what_is_undefined_is_nan():
    weights = np.array([[0.0, 0], [2, 0]])
    np.testing.assert_equal(resampling.mean([3, 5], weights), [np.nan, 3])
    np.testing.assert_equal(resampling.lowest([3, 5], weights), [np.nan, 3])
    np.testing.assert_equal(resampling.spearman([3, 5], [1, 2], weights), [np.nan] * 2)
    np.testing.assert_equal(resampling.auc([True, False], [1, 2], weights), [np.nan] * 2)


def test_whole_units_are_drawn_and_a_cell_comes_once_for_each_pair():
    a, b, also_a = resampling.resampled(pd.DataFrame({"seed": list("aba")}), ["seed"]).T
    assert a.tolist() == also_a.tolist() == (2 - b).tolist()
    cells = pd.DataFrame({"train": list("aab"), "test": list("abb")})
    drawn = np.unique(resampling.resampled(cells, ["train", "test"]), axis=0)
    assert drawn.tolist() == [[0, 0, 4], [1, 1, 1], [4, 0, 0]]


def test_the_percentile_interval_skips_undefined_resamples():
    assert resampling.percentile_interval(np.append(np.arange(201), np.nan)) == (5, 195)


@pytest.mark.parametrize(("spread", "cases"), [(0, 10), (0.01, 10), (0.2, 4)])
def test_a_share_counts_for_as_many_cases_as_its_spread_and_its_units_allow(spread, cases):
    interval = resampling.share_interval(0.2, 0.2 + np.array([-spread, spread]), units=10)
    assert interval == pytest.approx(
        stats.beta.interval(0.95, 0.2 * cases + 0.5, 0.8 * cases + 0.5)
    )


def test_six_units_that_all_agree_leave_doubt():
    interval = resampling.share_interval(1, np.ones(5), units=6)
    assert interval == pytest.approx((stats.beta.ppf(0.025, 6.5, 0.5), 1))


def test_variance_explained_by_hand():
    choice = pd.Series(list("aabbb"))
    assert resampling.variance_explained(pd.Series([0, 2, 4, 6, None]), choice) == pytest.approx(
        0.8
    )
    assert np.isnan(resampling.variance_explained(pd.Series([1] * 5), choice))
