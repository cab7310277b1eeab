import math
from decimal import Decimal, getcontext

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from conftest import DATA
from falldown import (
    Confusion,
    InputError,
    compare_tests,
    confident_roc,
    evaluate,
    roc_band,
    t_interval,
    tango_interval,
)


def test_tango_matches_every_reference_value():
    table = pd.read_csv(DATA / "tango_intervals.csv")
    assert len(table) == 119
    for level, rows in table.groupby("level"):
        interval = tango_interval(rows.b, rows.c, rows.n, level)
        assert (abs(interval.low - rows.lower) <= rows.tolerance).all()
        assert (abs(interval.high - rows.upper) <= rows.tolerance).all()


def upper_end_by_bisection(b, c, n, z):
    """Tango's own formula, at 50 digits."""
    getcontext().prec = 50
    b, c, n, z = map(Decimal, (b, c, n, z))
    low, high = (b - c) / n, Decimal(1)
    for _ in range(90):
        d = (low + high) / 2
        linear = -b - c + (2 * n - b + c) * d
        q = (abs(linear**2 + 8 * n * c * d * (1 - d)).sqrt() - linear) / (4 * n)
        inside = (b - c - n * d) ** 2 <= z * z * n * (2 * q + d * (1 - d))
        low, high = (d, high) if inside else (low, d)
    return float(low)


@pytest.mark.parametrize("n", [1, 2, 5, 1000, 10**9])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999999])
def test_tango_at_the_edges(n, confidence):
    counts = {0, 1, n // 3, n // 2, n - 1, n}
    z = stats.norm.ppf((1 + confidence) / 2)
    for b, c in [(b, c) for b in counts for c in counts if b + c <= n]:
        interval = tango_interval(b, c, n, confidence)
        expected = -upper_end_by_bisection(c, b, n, z), upper_end_by_bisection(b, c, n, z)
        close = 1e-6 * (expected[1] - expected[0]) + 1e-15
        assert (interval.low, interval.high) == pytest.approx(expected, abs=close), (b, c)


@pytest.mark.parametrize(
    "counts", [(-1, 0, 5), (3, 3, 5), (0, 0, 0), (np.nan, 0, 1), ([1, 2], [1] * 3, 9)]
)
def test_tango_refuses_impossible_counts(counts):
    with pytest.raises(InputError):
        tango_interval(*counts)


def test_confident_roc_matches_weka():
    scores = pd.read_csv(DATA / "weka_scores.csv.gz", dtype={"score": str})
    expected = pd.read_csv(DATA / "weka_metrics.csv", index_col=[0, 1])
    groups = scores.groupby(["data_set", "classifier"])
    assert groups.ngroups == len(expected) == 28
    for key, rows in groups:
        result = confident_roc(rows.label, rows.score.map(float))
        ours = [getattr(result, name) for name in expected.columns]
        assert ours == pytest.approx(expected.loc[key].tolist(), abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("size", [30, 2000, 70_000])
@pytest.mark.parametrize("decimals", [1, 12])
def test_curve_equals_scikit_learn_and_confidence_equals_tango(rng, size, decimals):
    labels = np.arange(size) % 5 == 0
    scores = rng.normal(labels).round(decimals)
    result = confident_roc(labels, scores)
    fpr, tpr, thresholds = metrics.roc_curve(labels, scores, drop_intermediate=False)
    np.testing.assert_allclose([result.curve.fpr, result.curve.tpr], [fpr, tpr])
    assert result.auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    interval = tango_interval(labels.sum() - result.curve.tp, result.curve.fp, size)
    confident = (interval.low <= 0) & (interval.high >= 0)
    assert result.confident_thresholds.tolist() == thresholds[confident].tolist()
    if confident.any():
        assert result.confident_tpr == pytest.approx(tpr[confident].mean())


def test_close_scores_are_not_merged():
    assert confident_roc([0, 1, 0, 1], np.array([1, 2, 3, 4]) * 1e-12).auc == 0.75


def test_row_order_does_not_matter(rng):
    labels, scores = np.array([0, 1, 0, 1]), np.array([0.2, 0.5, 0.5, 0.9])
    orders = [rng.permutation(4) for _ in range(10)]
    assert {confident_roc(labels[order], scores[order]).auc for order in orders} == {0.875}


def test_one_class_only():
    result = evaluate([0, 0, 0], [0.1, 0.2, 0.9])
    assert result.confusion.specificity == pytest.approx(2 / 3)
    assert np.isnan([result.confusion.sensitivity, result.roc.auc, result.roc.cauc]).all()


def test_label_types_are_one_class():
    result = confident_roc([0, 0.0, "0", False, True, "1.0"], [1, 2, 3, 4, 5, 6])
    assert (result.auc, result.curve.positives) == (1, 2)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([1, 1, 0], "1"),
        ([1, 1, -1], "1"),
        (["Yes", "yes", "NO"], "Yes"),
    ],
)
def test_the_positive_class(labels, positive):
    assert confident_roc(labels, [1, 2, 3]).positive == positive


def test_the_rarer_class_is_not_taken_for_the_positive_one():
    with pytest.raises(InputError, match="which class is positive"):
        confident_roc(["ok", "OK ", "ill"], [1, 2, 3])


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["ill", "ok"], {}, "'ill', 'ok'"),
        (["ill", "ok"], {"positive": "sick"}, "no label is 'sick'"),
        ([1, None], {}, "index 1 is missing"),
        ([1.0, np.nan], {}, "index 1 is missing"),
        ([1], {}, "1 labels for 2 scores"),
    ],
)
def test_unusable_labels(labels, options, message):
    with pytest.raises(InputError, match=message):
        confident_roc(labels, [0.1, 0.2], **options)


def test_measures_equal_scikit_learn(rng):
    labels, predicted = rng.random((2, 500)) < [[0.3], [0.4]]
    matrix = Confusion.of(labels, predicted)
    expected = metrics.precision_recall_fscore_support(labels, predicted, average="binary")[:3]
    assert (matrix.precision, matrix.recall, matrix.f_score) == pytest.approx(expected)
    ratios = metrics.class_likelihood_ratios(labels, predicted)
    assert (matrix.lr_positive, matrix.lr_negative) == pytest.approx(ratios)
    assert matrix.youden == pytest.approx(
        metrics.balanced_accuracy_score(labels, predicted, adjusted=True)
    )
    assert matrix.positive_predictive_value(labels.mean()) == pytest.approx(matrix.precision)


def test_hand_worked_measures_do_not_overflow():
    matrix = Confusion(*np.array([9, 1, 1, 9]) * 10**9)
    assert matrix.lr_positive == 9
    assert matrix.discriminant_power == pytest.approx(2.423, abs=5e-4)
    assert matrix.positive_predictive_value(0.01) == pytest.approx(9 / 108)
    assert matrix.negative_predictive_value(0.01) == pytest.approx(891 / 892)


def test_undefined_is_never_zero():
    never_positive = Confusion(0, 5, 0, 5)
    undefined = {name for name, value in never_positive.measures().items() if math.isnan(value)}
    assert undefined == {"precision", "lr_positive", "discriminant_power"}
    assert Confusion(3, 2, 0, 5).lr_positive == math.inf


def test_comparing_two_tests():
    few = Confusion(9, 1, 1, 9), Confusion(6, 4, 4, 6)
    assert compare_tests(*few) == "no clear difference"
    assert compare_tests(*few, confidence=None) == "better overall"
    good, poor = Confusion(900, 100, 100, 900), Confusion(600, 400, 400, 600)
    eager = Confusion(990, 10, 500, 500)
    assert compare_tests(good, poor) == "better overall"
    assert compare_tests(poor, good) == "worse overall"
    assert compare_tests(eager, good) == "better at confirming negatives"
    assert compare_tests(good, good) == "equal"
    assert compare_tests(good, Confusion(0, 5, 0, 5)) == "undefined"


def test_t_interval_equals_scipy(rng):
    folds = rng.normal(1, 2, 10)
    interval = t_interval(folds, 0.9)
    expected = stats.ttest_1samp(folds, 0).confidence_interval(0.9)
    assert (interval.low, interval.high) == pytest.approx(expected)
    assert interval.looks_normal
    assert t_interval([1, 1, 1]).looks_normal is None


def test_a_band_is_seeded_and_holds_its_share_of_plain_resamples(rng):
    labels = np.arange(400) < 60
    scores = rng.normal(1.5 * labels)
    band = roc_band(labels, scores, confidence=0.8)
    assert band.tpr_shift == roc_band(labels, scores, confidence=0.8).tpr_shift
    held, grid = [], np.linspace(0, 1, 101) * 0.999
    low, high = band.edges(grid)
    for _ in range(300):
        rows = np.append(rng.integers(0, 60, 60), rng.integers(60, 400, 340))
        fpr, tpr, _ = metrics.roc_curve(labels[rows], scores[rows])
        held.append(band.contains(fpr, tpr))
        heights = np.interp(grid, fpr, tpr)
        assert not held[-1] or ((low <= heights + 1e-9) & (heights <= high + 1e-9)).all()
    assert np.mean(held) == pytest.approx(0.8, abs=0.08)


def test_a_long_curve_gets_the_band_that_all_its_corners_would_give(rng, monkeypatch):
    labels = np.arange(12_000) < 5_000
    scores = rng.normal(1.0 * labels)
    thinned = roc_band(labels, scores, confidence=0.8)
    monkeypatch.setattr("falldown.evaluation.bands.MOST_CORNERS", labels.size)
    whole = roc_band(labels, scores, confidence=0.8)
    assert np.array_equal(thinned.tpr, whole.tpr)
    assert whole.tpr.size > 4_000
    assert thinned.tpr_shift == pytest.approx(whole.tpr_shift, rel=0.05)


def test_the_default_cutoff_for_tied_margins():
    assert evaluate([1] * 3 + [0] * 97, [5, 5, 2] + [2] * 97).cutoff == 5
