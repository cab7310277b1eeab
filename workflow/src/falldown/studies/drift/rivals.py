"""Other label-free measures of drift, and estimates of accuracy, to compare ours with."""

import numpy as np
from scipy.spatial.distance import jensenshannon

from falldown.arrays import Booleans, Floats
from falldown.studies.classifiers import accuracy

BINS = 10


def binned_distances(reference: Floats, batch: Floats) -> dict[str, float]:
    """The population stability index and Jensen-Shannon distance, on the reference's deciles."""
    edges = np.unique(np.quantile(reference, np.arange(1, BINS) / BINS, method="lower"))
    before, now = (
        (np.bincount(edges.searchsorted(scores), minlength=edges.size + 1) + 0.5)
        / (scores.size + 0.5 * (edges.size + 1))
        for scores in (reference, batch)
    )
    return {
        "psi": float((now - before) @ np.log(now / before)),
        "jensen_shannon": float(np.nan_to_num(jensenshannon(before, now, base=2))),
    }


def confidence(scores: Floats) -> Floats:
    return np.maximum(scores, 1 - scores)


def average_thresholded_confidence(reference: Floats, labels: Booleans, batch: Floats) -> float:
    """ATC: the share of the batch above the confidence that the reference's accuracy marks.

    Rows tied at that confidence count in the part that makes it exact on the reference.
    """
    before, now = confidence(reference), confidence(batch)
    right = accuracy(reference, labels)
    threshold = np.quantile(before, 1 - right, method="inverted_cdf")
    part = (right - np.mean(before > threshold)) / np.mean(before == threshold)
    return float(np.mean(now > threshold) + part * np.mean(now == threshold))
