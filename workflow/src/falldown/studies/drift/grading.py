"""The truth about a batch, from all its labels. It shares no code with the monitor that it grades.

A confusion matrix has a row for each true class and a column for each predicted one. Of two
classes, the second is positive.
"""

from dataclasses import dataclass

import numpy as np

from falldown.arrays import Floats

MEASURES = ("accuracy", "recall", "precision", "f_score", "youden")
FEWEST_ROWS = 10  # of a class in a batch, for its F-score to count


@dataclass(frozen=True)
class Limits:
    """Pairs of losses: in accuracy, and in F-score."""

    healthy: tuple[float, float] = (0.02, 0.05)
    fallen: tuple[float, float] = (0.05, 0.15)

    def grade(self, lost: Floats) -> str:
        if (lost > self.fallen).any():
            return "fallen"
        return "healthy" if (lost < self.healthy).all() else "between"

    def nearer_fallen(self, lost: Floats) -> bool:
        """The verdict of a method that has only a point estimate."""
        return bool((lost > np.add(self.healthy, self.fallen) / 2).any())


USUAL_LIMITS = Limits()
# A day has few rows of a rare class, so its F-score varies more by chance.
RARE_LIMITS = Limits(healthy=(0.02, 0.10), fallen=(0.05, 0.20))


def confusion(
    scores: Floats, labels: np.ndarray, cutoff: float | None, weights: Floats | None = None
) -> Floats:
    """One column of scores is cut at the cut-off. Of several, the highest names the class."""
    if scores.ndim == 1:
        classes, predicted = 2, np.greater_equal(scores, cutoff)  # type: ignore[arg-type]
    else:
        classes, predicted = scores.shape[1], scores.argmax(axis=1)
    cells = np.bincount(classes * labels.astype(int) + predicted, weights, classes**2)
    return cells.reshape(classes, classes).astype(float)


def _by_class(matrix: Floats) -> dict[str, Floats]:
    """Of the positive class, or of each of many. What is undefined is NaN."""
    right, true, predicted = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = {
            "rows": true,
            "recall": right / true,
            "precision": right / predicted,
            "f_score": np.where(true > 0, 2 * right / (true + predicted), np.nan),
            "youden": right / true - (predicted - right) / (true.sum() - true),
        }
    return {name: value[1:] if len(matrix) == 2 else value for name, value in values.items()}


def true_measures(matrix: Floats) -> dict[str, float]:
    """With many classes, each is the mean over the classes for which it is defined."""
    result, by_class = {"accuracy": matrix.trace() / matrix.sum()}, _by_class(matrix)
    for name in MEASURES[1:]:
        defined = by_class[name][~np.isnan(by_class[name])]
        result[name] = defined.mean() if defined.size else np.nan
    return result


def losses(reference: Floats, batch: Floats) -> Floats:
    """The accuracy and the F-score that were lost. Without a class that counts, no F-score is."""
    before, now = _by_class(reference), _by_class(batch)
    counted = (now["rows"] >= FEWEST_ROWS) & (before["rows"] > 0)
    f_score = (before["f_score"] - now["f_score"])[counted].mean() if counted.any() else 0
    return np.array([reference.trace() / reference.sum() - batch.trace() / batch.sum(), f_score])
