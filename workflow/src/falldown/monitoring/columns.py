"""The verdict on one column of scores, by D alone."""

import math
from collections.abc import Sequence

from falldown.monitoring import kolmogorov
from falldown.monitoring.check import Check, Verdict
from falldown.monitoring.comparison import Comparison, compare_stack, effective_size
from falldown.monitoring.known import Baseline
from falldown.monitoring.order import usual_gap
from falldown.monitoring.precision import Pair
from falldown.monitoring.profile import Profile
from falldown.monitoring.significance import tie_aware_p


def judge_column(
    baseline: Baseline,
    batches: Sequence[Profile],
    pairs: Sequence[Pair],
    levels: Sequence[float],
    tolerance: float,
) -> list[Check]:
    """Each batch is tested at its level. `pairs` has them again, at the reference's precision."""
    checks = {}
    for reference, stack in pairs:
        comparisons, alphas = compare_stack(reference, stack), [levels[b] for b in stack.batches]
        p_values = tie_aware_p(reference, stack, comparisons, alphas)
        for batch, comparison, p_value in zip(stack.batches, comparisons, p_values, strict=True):
            checks[batch] = _check(
                baseline, batches[batch], comparison, p_value, levels[batch], tolerance
            )
    return [checks[batch] for batch in range(len(batches))]


def _check(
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
