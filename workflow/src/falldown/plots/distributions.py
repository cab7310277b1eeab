"""Two distribution functions, with the KS gap between them."""

from typing import Any

import numpy as np

from falldown.monitoring.comparison import Comparison
from falldown.monitoring.profile import Profile
from falldown.plots.style import BLUE, VERMILION

MOST_STEPS = 500


def draw_gap(
    panel: Any, reference: Profile, batch: Profile, gap: Comparison, names: tuple[str, str]
) -> None:
    for profile, name, colour in zip((reference, batch), names, (BLUE, VERMILION), strict=True):
        shares = profile.cumulative[1:] / profile.size
        drawn = np.arange(shares.size)
        if shares.size > MOST_STEPS:
            drawn = np.unique(shares.searchsorted(np.linspace(0, 1, MOST_STEPS)))
        last = max(reference.values[-1], batch.values[-1])
        x, y = [profile.values[0], *profile.values[drawn], last], [0, *shares[drawn], 1]
        panel.step(x, y, where="post", color=colour, label=name)
    ends = gap.reference_share, gap.batch_share
    panel.plot([gap.gap_at] * 2, ends, "k_-", linewidth=2, label="the largest gap, D")
    panel.text(0.03, 0.97, f"D = {gap.ks_d:.3f}", transform=panel.transAxes, va="top")
