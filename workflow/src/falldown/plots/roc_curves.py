"""One ROC curve, with its confident part in bold."""

from typing import Any

import numpy as np

from falldown.arrays import Booleans, Floats

MOST_POINTS = 300


def draw_roc(panel: Any, fpr: Floats, tpr: Floats, confident: Booleans, style: dict) -> Any:
    """Returns the bold part's line, for a legend."""
    thin = {"color": style["color"], "linestyle": style.get("linestyle", "-")}
    panel.plot(*_evenly(fpr, tpr, MOST_POINTS), linewidth=0.7, alpha=0.8, **thin)
    bold = _evenly(fpr[confident], tpr[confident], MOST_POINTS // 10)
    return panel.plot(
        *bold, linewidth=3, markersize=3.5, markevery=max(1, bold[0].size - 1), **style
    )[0]


def _evenly(fpr: Floats, tpr: Floats, count: int) -> tuple[Floats, Floats]:
    """Points evenly spaced along the curve, and the corner before each.

    That thins a long curve, and lets a straight segment bend as it should on a stretched axis.
    """
    if fpr.size < 2:
        return fpr, tpr
    length = fpr + tpr
    steps = np.linspace(length[0], length[-1], count)
    steps = np.union1d(steps, length[length.searchsorted(steps, side="right") - 1])
    return np.interp(steps, length, fpr), np.interp(steps, length, tpr)
