"""Classes, columns, precisions, missing values and thresholds: none is guessed wrongly."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.special import expit
from sklearn import model_selection
from sklearn.datasets import make_blobs, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from falldown import InputError, Reference, compare_classifiers, confident_roc, evaluate, roc_band

SCORES = np.array([0.9, 0.8, 0.7, 0.2, 0.1])
WAYS = {
    "roc": lambda labels, scores, **options: confident_roc(labels, scores, **options).positive,
    "evaluate": lambda labels, scores, **options: evaluate(labels, scores, **options).roc.positive,
    "reference": lambda labels, scores, **options: (
        Reference.from_scores(scores, labels, **options).positive
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("classes", "column", "positive"),
    [
        ([1, 0], "s0", "1"),
        (["Yes", "no"], "score", "Yes"),
        (["Class1", "Class2"], "Class1", "Class1"),
        ([2, 1], "prob_2", "2"),
        ([0, 1], "P(0)", "0"),
        (["spam", "ham"], ".pred_spam", "spam"),
        (["spam", "N/A"], "p_spam", "spam"),
        ([0, 1], "pred_proba_0", "0"),
        ([0, 1], "class_0_prob", "0"),
        ([1, 0], "model_0_score", "1"),
        (["negative", "positive"], "negative_score", "negative"),
        (["yes", "no"], "no_show_prob", "yes"),
        (["ham", "spam"], "not_spam_prob", None),
        ([2, 1], "model_2", None),
        ([2, 1], None, None),
        (["ham", "spam"], "not_spam", None),
    ],
)
def test_one_rule_for_the_positive_class(way, classes, column, positive):
    labels, scores = np.repeat(classes, [3, 2]), pd.Series(SCORES, name=column)
    if positive:
        assert WAYS[way](labels, scores) == positive
    else:
        with pytest.raises(InputError, match="cannot tell which class is positive"):
            WAYS[way](labels, scores)
    assert WAYS[way](labels, scores, positive=classes[0]) == str(classes[0])


def test_the_commands_follow_that_rule(cli):
    pd.DataFrame(
        {"truth": np.repeat(["Class1", "Class2"], [3, 2]), "Class1": SCORES, "s": SCORES}
    ).to_csv("a.csv")
    assert cli("evaluate a.csv --label truth --score Class1 --format json").json[0]["auc"] == 1
    assert (
        "'Class1' is predicted"
        in cli("reference a.csv --label truth --score Class1 --output r").out
    )
    for command in ("evaluate", "reference --output r"):
        assert "--positive" in cli(f"{command} a.csv --label truth --score s").err


@pytest.mark.parametrize(
    "names",
    [
        list(map(str, range(12))),
        list(range(12)),
        list(range(1, 13)),
        list("zyxabcDEFghi"),
        ["ham", "spam"],
        [2, 1],
        [False, True],
    ],
)
def test_the_columns_of_predict_proba_find_their_classes(names):
    rows, codes = make_blobs(1500, centers=len(names), cluster_std=1.5, random_state=0)
    labels = np.array(names)[codes]
    model = LogisticRegression(max_iter=30, solver="newton-cholesky").fit(rows, labels)
    table, accuracy = model.predict_proba(rows), model.score(rows, labels)
    reference = Reference.from_scores(table, labels)
    assert reference.measures["accuracy"] == pytest.approx(accuracy)
    assert reference.check(table, labels).accuracy == pytest.approx(accuracy)
    assert evaluate(labels, table).row()["accuracy"] == pytest.approx(accuracy)
    if len(names) == 2:
        assert confident_roc(labels, table).auc == pytest.approx(roc_auc_score(labels, table[:, 1]))
        assert roc_band(labels, table, resamples=5).tpr[-1] == 1
        for place, name in enumerate(model.classes_):
            single = Reference.from_scores(table[:, place], labels, positive=name)
            assert single.check(table).ks_d == 0
            assert Reference.from_scores(table, labels, positive=name).measures == single.measures


def test_a_rounding_error_does_not_move_the_cutoff():
    result = evaluate([1, 1, 1, 0, 0, 0], [1.0000000000000007, 0.3, 0.25, 0.2, 0.1, -1e-9])
    assert (result.cutoff, result.confusion.accuracy) == (0.5, pytest.approx(4 / 6))


def printed(pattern):
    return lambda scores: np.array([float(pattern % score) for score in scores])


def bfloat16(scores):
    return ((scores.astype(np.float32).view(np.uint32) + 0x8000) & 0xFFFF0000).view(np.float32)


PRECISIONS = {
    "float16": lambda s: s.astype(np.float16),
    "float16 as text": lambda s: np.array([float(str(one)) for one in s.astype(np.float16)]),
    "float32": lambda s: s.astype(np.float32),
    "float32 as text": lambda s: np.array([float(str(one)) for one in s.astype(np.float32)]),
    "bfloat16": bfloat16,
    **{pattern: printed(pattern) for pattern in ("%.15g", "%.6g", "%.2f", "%.6f")},
}
SOURCES = {
    "saturated": lambda rng, n: expit(rng.normal(-400, 500, n)),
    "sure": lambda rng, n: expit(rng.normal(0, 15, n)),
    "rare": lambda rng, n: expit(rng.normal(-9 + 12 * (rng.random(n) < 0.01), 2)),
    "tree": lambda rng, n: rng.choice(np.random.default_rng(1).beta(0.2, 0.5, 30), n),
}


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("source", SOURCES)
def test_the_same_scores_at_another_precision_are_stable(rng, source, precision):
    scores = SOURCES[source](rng, 4000)
    labels, coarse = rng.random(scores.size) < scores, PRECISIONS[precision](scores)
    for before, now in ((scores, coarse), (coarse, scores)):
        check = Reference.from_scores(before, labels).check(now)
        assert (check.verdict, check.ks_d < 0.005) == ("stable", True)


@pytest.mark.parametrize("rows", [30, 100, 1000])
def test_small_batches_of_two_decimals_keep_the_false_alarm_rate(rng, rows):
    reference = Reference.from_scores(SOURCES["rare"](rng, 20_000))
    batches = SOURCES["rare"](rng, (200, rows)).round(2)
    assert np.mean([reference.check(batch).verdict != "stable" for batch in batches]) < 0.075


def with_a_gap(values):
    gap = [*values[:2], None, *values[3:]]
    return [
        gap,
        [*values[:2], pd.NA, *values[3:]],
        [*values[:2], float("nan"), *values[3:]],
        np.ma.masked_array(values, [0, 0, 1, 0, 0]),
        pd.Series(gap).convert_dtypes(),
        pd.Series(gap, dtype="category"),
        pa.array(gap),
    ]


def test_a_missing_value_is_missing_in_every_container():
    labels = [1, 1, 1, 0, 0]
    for column in [*with_a_gap(labels), *with_a_gap(list("yyynn"))]:
        with pytest.raises(InputError, match="label at index 2 is missing"):
            evaluate(column, SCORES)
    for column in with_a_gap(labels):
        assert Reference.from_scores(SCORES, labels).check(SCORES, column).labelled == 4
    for column in with_a_gap(SCORES.tolist()):
        assert Reference.from_scores(SCORES).check(column).missing == 1
    days = pd.date_range("2024-01-01", periods=5).to_pydatetime().tolist()
    for column in [*with_a_gap([1, 2, 3, 4, 5]), *with_a_gap(days), [*days[:2], pd.NaT, *days[3:]]]:
        with pytest.raises(InputError, match="time at index 2 is missing"):
            Reference.from_scores(SCORES, times=column)


def test_na_is_a_class_only_where_it_must_be():
    reference = Reference.from_scores(SCORES, ["spam"] * 3 + ["N/A"] * 2, positive="spam")
    assert reference.check(SCORES[3:], ["N/A", "n/a"]).labelled == 2
    other = Reference.from_scores(SCORES, ["spam"] * 3 + ["ham"] * 2, positive="spam")
    assert other.check(SCORES, ["spam"] * 3 + ["N/A"] * 2).labelled == 3
    for labels in (["1", "1", "1", "NA", "NA"], ["a", "a", "b", "NA", "NA"]):
        with pytest.raises(InputError, match="index 3 is missing"):
            evaluate(labels, SCORES, positive=labels[0])


def test_series_are_paired_by_their_index():
    labels, scores = pd.Series([1, 1, 1, 0, 0]), pd.Series(SCORES)[::-1]
    assert confident_roc(labels, scores).auc == evaluate(labels, scores).roc.auc == 1
    assert Reference.from_scores(scores, labels).check(scores, labels).accuracy == 1
    assert compare_classifiers(labels, {"a": scores}).evaluations["a"].roc.auc == 1
    assert confident_roc(labels.set_axis(range(10, 15)), scores).auc == 0  # no index in common


@pytest.fixture
def training():
    return make_classification(1500, weights=[0.8], flip_y=0.1, random_state=0)


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_from_estimator_uses_the_classifiers_own_threshold(training, wrap):
    model = wrap(model_selection.FixedThresholdClassifier(LogisticRegression(), threshold=0.1))
    reference = Reference.from_estimator(model, *training)
    assert reference.cutoff == 0.1
    assert reference.measures["accuracy"] == pytest.approx(
        model.fit(*training).score(*training), abs=0.03
    )
    assert Reference.from_estimator(model, *training, cutoff=0.3).cutoff == 0.3
    assert Reference.from_estimator(LogisticRegression(), *training).cutoff == 0.5


def test_from_estimator_follows_a_tuned_threshold(training):
    model = model_selection.TunedThresholdClassifierCV(LogisticRegression(), cv=2).fit(*training)
    assert Reference.from_estimator(model, *training, cv=3).cutoff == pytest.approx(
        model.best_threshold_, abs=0.003
    )


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"cv": None}, 1500),
        ({"cv": np.int64(3)}, 1500),
        ({"cv": model_selection.TimeSeriesSplit(4)}, 1200),
        ({"cv": model_selection.GroupKFold(3), "groups": np.arange(1500) // 50}, 1500),
        ({"cv": 3, "groups": np.arange(1500) // 50}, 1500),
        ({"groups": np.arange(1500) // 500}, 1500),  # fewer groups than folds
    ],
)
def test_from_estimator_takes_any_folds(training, options, rows):
    reference = Reference.from_estimator(LogisticRegression(), *training, **options)
    assert reference.top.size == rows
    assert (
        reference.check(LogisticRegression().fit(*training).predict_proba(training[0])).verdict
        != "alarm"
    )


@pytest.mark.parametrize("kind", [str, int])
def test_twelve_classes_of_which_the_rows_lack_one(rng, kind):
    classes = sorted(map(kind, range(12)))
    labels = [kind(label) for label in rng.integers(0, 11, 300)]
    scores = 0.4 * rng.dirichlet(np.ones(12), 300)
    scores[np.arange(300), [classes.index(label) for label in labels]] += 0.6
    scores[:30] = np.roll(scores[:30], 1, axis=1)
    check = Reference.from_scores(scores, labels).check(scores, labels)
    assert check.accuracy == pytest.approx(0.9)


def test_two_columns_that_start_with_their_class():
    table = pd.DataFrame({"class_1_prob": SCORES, "class_0_prob": 1 - SCORES})
    assert confident_roc([1, 1, 1, 0, 0], table).auc == 1
