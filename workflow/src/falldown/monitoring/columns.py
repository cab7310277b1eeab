"""The verdict on one column of scores, by D alone."""

import math

from falldown.monitoring import kolmogorov
from falldown.monitoring.check import Check, Verdict
from falldown.monitoring.comparison import Comparison, effective_size
from falldown.monitoring.known import Baseline
from falldown.monitoring.order import usual_gap
from falldown.monitoring.profile import Profile


def judge_column(
    baseline: Baseline,
    batch: Profile,
    comparison: Comparison,
    p_value: float,
    alpha: float,
    tolerance: float,
) -> Check:
    n, m = baseline.profile.size, batch.size
    by_chance = kolmogorov.critical_value(alpha) / math.sqrt(effective_size(n, m))
    usual_variation = usual_gap(baseline.variation, m, alpha)
    threshold = min(1.0, math.hypot(by_chance, usual_variation))
    too_small = by_chance > tolerance > 0

    verdict: Verdict = "stable"
    if usual_variation and comparison.ks_d < threshold:
        reason = f"within the reference's own variation (D up to {threshold:.3f})"
    elif p_value > alpha:
        reason = "no significant difference"
    elif comparison.ks_d <= tolerance:
        verdict, reason = "shifted", f"significant, but D is within the tolerance of {tolerance:g}"
    else:
        verdict, reason = "alarm", f"significant, and D is beyond the tolerance of {tolerance:g}"
    if too_small and verdict == "stable":
        smaller = "reference" if n < m else "batch"
        reason += f"; the {smaller} is too small to show a shift of {tolerance:g}"
    return Check(
        **vars(comparison),
        verdict=verdict,
        reason=reason,
        column=baseline.name,
        size=m + batch.missing,
        missing=batch.missing,
        p_value=p_value,
        threshold=threshold,
        too_small=too_small,
    )
