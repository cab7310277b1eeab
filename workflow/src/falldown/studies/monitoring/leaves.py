"""A tree seen through its leaves: their counts, and the measures that the paper tried on them."""

from typing import Any

import numpy as np
from scipy.stats import wilcoxon

from falldown.arrays import Booleans, Integers
from falldown.monitoring.profile import Profile
from falldown.studies.monitoring.cell import Scoring, cell


def leaf_counts(model: Any, rows: np.ndarray, labels: Booleans) -> Integers:
    """For each node, the negative and the positive rows that end there."""
    nodes = model.tree_.node_count
    return np.bincount(2 * model.apply(rows) + labels, minlength=2 * nodes).reshape(nodes, 2)


def cut(model: Any, depth: int | None, counts: Integers) -> Integers:
    """Several data sets' leaf counts, as if the tree had stopped growing at this depth."""
    tree, ends_at = model.tree_, np.arange(model.tree_.node_count)
    if depth is not None:
        too_deep = (tree.compute_node_depths() > depth) & (tree.children_left >= 0)
        for node in np.flatnonzero(too_deep):  # parents come before their children
            ends_at[[tree.children_left[node], tree.children_right[node]]] = ends_at[node]
    merged = np.zeros_like(counts)
    np.add.at(merged.swapaxes(0, 1), ends_at, counts.swapaxes(0, 1))
    return merged


def tree_cells(training: Integers, tests: Integers) -> list[dict[str, Any]]:
    """Each test set's cell, from leaf counts alone. A leaf's score is its share of positives."""
    is_leaf = training.any(axis=1)
    training, tests = training[is_leaf], tests[:, is_leaf]
    scores = training[:, 1] / training.sum(axis=1)
    predicted, order = training.argmax(axis=1), scores.argsort()

    def scoring(counts: Integers) -> Scoring:
        rows, right = counts.sum(axis=1), counts[np.arange(len(counts)), predicted]
        seen = order[rows[order] > 0]
        profile = Profile.from_sorted(scores[seen], rows[seen])
        return Scoring(profile, rows @ predicted / rows.sum(), right.sum() / rows.sum())

    reference, measures = scoring(training), leaf_measures(training.sum(axis=1), tests.sum(axis=2))
    return [
        cell(reference, scoring(test))
        | {"leaves": scores.size}
        | {k: v[i] for k, v in measures.items()}
        for i, test in enumerate(tests)
    ]


def leaf_measures(training_rows: Integers, test_rows: Integers) -> dict[str, np.ndarray]:
    """Compare each test set's shares of rows in the leaves. Higher is always more alarming."""
    sizes = test_rows.sum(axis=1, keepdims=True)
    before, now = training_rows / training_rows.sum(), test_rows / sizes
    differs = (now != before).any(axis=1)
    signed_rank, six_sigma = np.zeros((2, len(now)))
    if differs.any():
        change = (now - before)[differs]
        signed_rank[differs] = 1 - wilcoxon(change, method="approx", axis=1).pvalue
        six_sigma[differs] = (abs(change) / np.sqrt(before * (1 - before) / sizes[differs])).max(
            axis=1
        )
    cosine = now @ before / np.sqrt((now**2).sum(axis=1) * (before @ before))
    return {
        "signed_rank": signed_rank,
        "cosine": np.where(differs, 1 - cosine, 0),
        "kullback_leibler": (now * np.log(np.where(now > 0, now / before, 1))).sum(axis=1),
        "six_sigma": six_sigma,
    }
