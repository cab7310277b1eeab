"""The two classifiers for which scikit-learn has nothing close to Weka's."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtr, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier

from falldown.arrays import Floats


class _Classifier(ClassifierMixin, BaseEstimator):
    def predict(self, rows: Any) -> np.ndarray:
        """The likeliest class; of equally likely ones, the first."""
        return self.classes_[self.predict_proba(rows).argmax(axis=1)]


class PrunedTree(_Classifier):
    """Near to J48: an entropy tree, cut back by C4.5's pessimistic estimate of the errors."""

    def __init__(
        self, confidence: float = 0.25, min_samples_leaf: int = 2, random_state: int | None = None
    ) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def fit(self, rows: Any, labels: Any) -> Self:
        self.grown_ = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_leaf=self.min_samples_leaf,
            random_state=self.random_state,
        ).fit(rows, labels)
        self.classes_ = self.grown_.classes_
        tree = self.grown_.tree_
        self.shares_ = tree.value[:, 0].copy()
        size = tree.n_node_samples
        wrong = np.round(size * (1 - self.shares_.max(axis=1)))
        # A leaf is charged the upper confidence limit of its error rate.
        errors = size * betaincinv(wrong + 1, size - wrong, 1 - self.confidence)

        inner = np.flatnonzero(tree.children_left >= 0)  # parents come before their children
        children = np.column_stack([tree.children_left, tree.children_right])
        cut = np.zeros(tree.node_count, bool)
        for node in inner[::-1]:
            below = errors[children[node]].sum()
            cut[node] = errors[node] <= below + 0.1
            errors[node] = errors[node] if cut[node] else below
        for node in inner:
            if cut[node]:
                cut[children[node]] = True
                self.shares_[children[node]] = self.shares_[node]
        return self

    def predict_proba(self, rows: Any) -> Floats:
        return self.shares_[self.grown_.apply(rows)]


class NaiveBayes(_Classifier):
    """Weka's: smoothed counts for nominal attributes, normals for numeric ones, gaps skipped.

    It takes a table whose numeric columns are floats.
    """

    def fit(self, rows: Any, labels: Any) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.log_counts_ = np.log(np.bincount(classes) + 1)[:, None]
        self.attributes_ = [
            (_Numeric if column.dtype.kind == "f" else _Nominal)(column.to_numpy(), classes)
            for _, column in pd.DataFrame(rows).items()
        ]
        return self

    def predict_proba(self, rows: Any) -> Floats:
        columns = (column.to_numpy() for _, column in pd.DataFrame(rows).items())
        evidence = (a.log_likelihoods(c) for a, c in zip(self.attributes_, columns, strict=True))
        return softmax(self.log_counts_ + sum(evidence), axis=0).T


class _Nominal:
    def __init__(self, values: np.ndarray, classes: np.ndarray) -> None:
        codes, categories = pd.factorize(values)
        self.categories = pd.Index(categories, dtype=object)
        known = codes >= 0
        counts = np.ones((classes.max() + 1, len(categories)))
        np.add.at(counts, (classes[known], codes[known]), 1)
        shares = counts / counts.sum(axis=1, keepdims=True)
        # The last column serves missing and unseen values, whose index is -1.
        self.log_shares = np.pad(np.log(shares), [(0, 0), (0, 1)])

    def log_likelihoods(self, values: np.ndarray) -> Floats:
        return self.log_shares[:, self.categories.get_indexer(pd.Index(values, dtype=object))]


class _Numeric:
    """Values count as measured to the mean gap between them, which bounds the deviation too."""

    def __init__(self, values: Floats, classes: np.ndarray) -> None:
        known = ~np.isnan(values)
        distinct = np.unique(values[known])
        self.step = np.ptp(distinct) / (distinct.size - 1) if distinct.size > 1 else 0.01
        samples = [self._rounded(values[known & (classes == k)]) for k in np.unique(classes)]
        self.usable = all(sample.size for sample in samples)
        if self.usable:
            self.means = np.array([[sample.mean()] for sample in samples])
            self.deviations = np.array([[max(s.std(), self.step / 6)] for s in samples])

    def _rounded(self, values: Floats) -> Floats:
        return np.rint(values / self.step) * self.step

    def log_likelihoods(self, values: Floats) -> Floats:
        if not self.usable:
            return np.zeros(values.size)
        distance = -np.abs(self._rounded(values) - self.means)
        upper, lower = (ndtr((distance + s * self.step / 2) / self.deviations) for s in (1, -1))
        return np.nan_to_num(np.log(np.maximum(upper - lower, 1e-75)))
