"""The talk's experiments, on cases whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from falldown.studies.evaluation import counterexamples, coverage, measures
from falldown.studies.evaluation.definitions import THE_FOUR, claims_by_definition


def test_the_counterexamples_give_the_slides_numbers():
    tables = counterexamples.run(confidence=0.95)
    slides = tables["counterexamples"].set_index("slide")
    assert slides.accuracy[11].tolist() == [0.6, 0.6]
    assert slides.specificity[12].tolist() == [0.8, 0]
    assert slides.precision[13].tolist() == pytest.approx([0.9524, 0.3333], abs=1e-4)
    assert tables["fold_counterexample"].high.tolist() == pytest.approx(
        [2.262 * 5 / 3] * 20, abs=1e-3
    )


def test_each_claim_counts_the_data_sets_on_which_it_holds():
    # Columns are stump, tree, forest and naive Bayes. Rows are data sets, least balanced first.
    values = {
        "cauc": [[1, 2, 3, 4], [1, 2, 3, 4], [1, 3, 2, 0]],
        "auc": [[2, 2, 3, 1], [1, 2, 3, 1], [1, 4, 3, 1]],
        "aved": [[0, 0, -0.2, 0.1], [0, 0, 0.1, -0.2], [0, 0, 0.2, 0.1]],
        "confident_tpr": [[1, 1, 1, 2], [1, 1, 2, 1], [1, 1, 2, np.nan]],
    }
    table = pd.DataFrame(
        {"data_set": np.repeat(list("abc"), 4), "classifier": THE_FOUR * 3, "seed": 0}
    )
    for name, rows in values.items():
        table[name] = table[f"{name}_through_ties"] = np.ravel(rows)
    sets = pd.DataFrame({"data_set": list("abc"), "status": "", "minority_share": [0.1, 0.2, 0.3]})
    counts = claims_by_definition(table.assign(absolute_aved=0), sets).set_index(
        ["definition", "claim"]
    )
    assert counts.holds_on["default"].to_dict() == {
        "tree beats stump": 3,
        "forest beats tree": 2,
        "tree beats forest, two most balanced": 1,
        "Bayes beats forest": 2,
        "Bayes beats forest on both axes": 1,
        "Bayes beats forest by TP rate": 1,
        "stump's AUC at least tree's": 1,
        "forest has the best AUC": 2,
        "AUC and CAUC pick other winners": 2,
    }
    assert counts.holds_on["absolute AveD", "Bayes beats forest on both axes"] == 0


def test_an_interval_at_a_half_covers_about_half_the_time():
    sizes = {"rows": 1000, "minority_rows": [300], "folds": 10, "repeats": 400}
    table = coverage.run(seed=1, confidence=0.5, band_repeats=100, band_resamples=50, **sizes)
    assert table["coverage"].coverage.tolist() == pytest.approx([0.5] * 3, abs=0.12)


def test_measures_of_the_docs_example(tmp_path):
    labels = np.array([1, 1, 1, 0, 1, 0, 0, 1] + [0] * 7, bool)
    scores = pd.DataFrame({"label": labels, "score": np.repeat([0.9, 0.5, 0.1], [4, 3, 8])})
    runs = [scores.assign(classifier="a"), scores.assign(classifier="b", score=labels * 1.0)]
    pd.concat(runs).assign(data_set="d", seed=0, cutoff=0.7).to_parquet(tmp_path / "s.parquet")
    tables = measures.run(
        score_files=[tmp_path / "s.parquet"],
        data_sets=pd.DataFrame({"data_set": ["d"], "status": "", "minority_share": 1 / 3}),
        seed=1,
        confidence=0.95,
        prevalence=0.5,
        band_resamples=20,
    )
    first = tables["confident_roc"].iloc[0]
    assert first[["cauc", "aved", "absolute_aved", "tp", "fp"]].tolist() == pytest.approx(
        [0.14, -1 / 30, 0.1, 3, 1]
    )
    # Through the ties, the rows from the 1st to the 9th are confident: up to (0.475, 0.85).
    assert first.cauc_through_ties == pytest.approx(0.075 * 0.375 + 0.14 + 0.175 * 0.825)
    assert tables["baselines"].set_index("classifier").auc["perfect"] == 1
    assert tables["likelihood_comparisons"].accuracy_lead.tolist() == pytest.approx([-0.2])
