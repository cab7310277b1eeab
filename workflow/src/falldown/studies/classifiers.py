"""Classifiers from their entries in the config."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier

from falldown.arrays import Floats
from falldown.errors import InputError
from falldown.studies.seeds import random_state

Entry = Mapping[str, Any]
# scikit-learn's `predict` gives a score of exactly 0.5 to the negative class.
CUTOFF = float(np.nextafter(0.5, 1))


def tree_entry(params: Mapping[str, Any]) -> Entry:
    return {"name": "tree", "class": "sklearn.tree.DecisionTreeClassifier", "params": params}


def check_classifier(entry: Entry, *, needs_probabilities: bool) -> None:
    """Refuse at once what would fail in the middle of a run."""
    try:
        model = _unfitted(entry)
        if hasattr(model, "_parameter_constraints"):
            model._validate_params()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(str(error)) from None
    if not is_classifier(model):
        raise InputError(f"{entry['class']} is not a classifier")
    if not hasattr(model, "predict_proba"):
        if needs_probabilities:
            raise InputError(f"{entry['class']} has no predict_proba, which this study needs")
        if not hasattr(model, "decision_function"):
            raise InputError(f"{entry['class']} gives no scores")


def _unfitted(entry: Entry) -> Any:
    module, _, name = entry["class"].rpartition(".")
    kind = getattr(import_module(module), name)
    if not (isinstance(kind, type) and issubclass(kind, BaseEstimator)):
        raise TypeError(f"{entry['class']} is not a scikit-learn estimator")
    return kind(**entry.get("params", {}))


def fit(entry: Entry, rows: Any, labels: np.ndarray, rng: np.random.Generator) -> Any:
    if labels.all() or not labels.any():
        raise InputError(f"the rows for training {entry['name']!r} are all of one class")
    model = _unfitted(entry)
    if model.get_params().get("random_state", 0) is None:
        model.set_params(random_state=random_state(rng))
    if entry.get("scale"):
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        model = make_pipeline(StandardScaler(), model)
    try:
        return model.fit(rows, labels)
    except ValueError as error:
        raise InputError(f"classifier {entry['name']!r} cannot be trained: {error}") from None


def scores_of(model: Any, rows: Any) -> Floats:
    """The positive class's probability or, where there is none, its margin."""
    try:
        if hasattr(model, "predict_proba"):
            return model.predict_proba(rows)[:, 1].astype(float)
        return model.decision_function(rows).astype(float)
    except (ValueError, IndexError) as error:
        raise InputError(f"{type(model).__name__} cannot score the rows: {error}") from None


def accuracy(scores: Floats, labels: np.ndarray) -> float:
    return float(np.mean((scores >= CUTOFF) == labels))


def some_rows(count: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """The places of at most `most` of `count` rows."""
    return np.sort(rng.choice(count, min(count, most), replace=False))
