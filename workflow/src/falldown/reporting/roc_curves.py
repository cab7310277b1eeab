"""One ROC curve, with its confident part in bold."""

from typing import Any

import numpy as np

from falldown.arrays import Booleans, Floats

MOST_POINTS = 400


def draw_roc(panel: Any, fpr: Floats, tpr: Floats, confident: Booleans, look: dict) -> Any:
    """Returns the bold part's line, for a legend."""
    panel.plot(*_thinned(fpr, tpr, MOST_POINTS), color=look["color"], linewidth=0.7, alpha=0.8)
    bold = _thinned(fpr[confident], tpr[confident], MOST_POINTS // 10)
    return panel.plot(
        *bold, linewidth=3, markersize=3.5, markevery=max(1, bold[0].size - 1), **look
    )[0]


def _thinned(fpr: Floats, tpr: Floats, most: int) -> tuple[Floats, Floats]:
    """Points about evenly spaced along the curve, and both ends of any long step."""
    if fpr.size <= most:
        return fpr, tpr
    length = fpr + tpr
    after = length.searchsorted(np.linspace(length[0], length[-1], most))
    kept = np.union1d(after, np.maximum(after - 1, 0))
    return fpr[kept], tpr[kept]
