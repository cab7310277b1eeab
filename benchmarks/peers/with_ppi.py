"""Prediction-powered inference of each batch's confusion matrix. Prints JSON.

with_ppi.py verdicts FOLDER N...     the matrices from uniform samples of each size N
"""

import json
import sys
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_pointestimate


def matrix(scores, labels, cutoff, size, rng):
    """Each cell is a mean over rows. The scores predict it, and the labels correct them."""
    chances = np.column_stack([1 - scores, scores]) if scores.ndim == 1 else scores
    predicted = (scores >= cutoff).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
    one_hot = np.eye(chances.shape[1])
    true, guessed = (
        (classes[:, :, None] * one_hot[predicted][:, None, :]).reshape(len(labels), -1)
        for classes in (one_hot[labels.astype(int)], chances)
    )
    drawn, rest = np.split(rng.permutation(len(labels)), [size])
    shares = true[drawn].mean(axis=0)
    if rest.size > 1 and guessed.std(axis=0).max() > 1e-9:
        shares = ppi_mean_pointestimate(true[drawn], guessed[drawn], guessed[rest])
    return (len(labels) * shares.clip(0)).reshape(one_hot.shape).tolist()


def verdicts(path, sizes):
    group, rng = np.load(path), np.random.default_rng(int(path.stem))
    parts = (np.split(group[name], group["ends"][:-1]) for name in ("scores", "labels"))
    return [
        {f"ppi {size}": matrix(*batch, group["cutoff"], size, rng) for size in sizes}
        for batch in zip(*parts, strict=True)
    ]


if __name__ == "__main__":
    groups, sizes = sorted(Path(sys.argv[2]).glob("*.npz")), list(map(int, sys.argv[3:]))
    print(json.dumps([verdicts(group, sizes) for group in groups]))
