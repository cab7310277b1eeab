"""The verdict on a batch: stable, shifted or alarm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from falldown import defaults
from falldown.arrays import require_fraction
from falldown.errors import InputError
from falldown.monitoring import kolmogorov
from falldown.monitoring.accuracy import Calibration, estimate_accuracy
from falldown.monitoring.comparison import Comparison, compare_profiles, effective_size
from falldown.monitoring.harm import sign_of_harm
from falldown.monitoring.order import Variation, usual_gap
from falldown.monitoring.precision import at_common_precision
from falldown.monitoring.profile import Profile
from falldown.monitoring.significance import missing_rise_p, tie_aware_p

Verdict = Literal["stable", "shifted", "alarm"]
SEVERITY = {"stable": 0, "shifted": 1, "alarm": 2}
MISSING_SHARE_OF_ALPHA = 0.2


@dataclass(frozen=True, eq=False)
class Baseline:
    """One score column of a reference."""

    name: str
    profile: Profile
    variation: tuple[Variation, ...] = ()


@dataclass(frozen=True)
class Rule:
    """The settings of a verdict. `Reference.check` explains them."""

    alpha: float = defaults.ALPHA
    tolerance: float = defaults.TOLERANCE
    allowed_loss: float | None = defaults.ALLOWED_LOSS
    batches: int = 1

    def __post_init__(self) -> None:
        require_fraction("alpha", self.alpha)
        for name, value in (("tolerance", self.tolerance), ("allowed loss", self.allowed_loss)):
            if not 0 <= (value or 0) < 1:
                raise InputError(f"the {name} must be at least 0 and below 1, not {value}")
        if self.batches < 1:
            raise InputError(f"the number of batches must be at least 1, not {self.batches}")

    @property
    def level(self) -> float:
        """Each batch's share of alpha (Bonferroni), valid though they share a reference."""
        return self.alpha / self.batches


@dataclass(frozen=True)
class Check(Comparison):
    """A `Comparison` with its verdict. With several columns, it describes the gravest one.

    Attributes
    ----------
    verdict, reason
        `stable`, `shifted` or `alarm`, and why.
    column
        The score column described.
    size, missing
        The rows, and how many of them have no score.
    p_value
        The p-value of the verdict's test, which knows about ties, for this column alone.
    threshold
        About the smallest D that would be significant.
    too_small
        Whether a shift the size of the tolerance could go unseen.
    accuracy, accuracy_low, accuracy_high
        With a labelled reference, the estimated accuracy and its interval.
    max_loss, min_error
        Two bounds, each under an assumption: see docs/monitoring.md.

    Examples
    --------
    >>> from falldown import Reference
    >>> check = Reference.from_scores([0.1, 0.9] * 500).check([0.1] * 200)
    >>> check.verdict, check.ks_d
    ('alarm', 0.5)
    """

    verdict: Verdict
    reason: str
    column: str
    size: int
    missing: int
    p_value: float
    threshold: float
    too_small: bool
    # With a labelled reference; see monitoring.accuracy.
    accuracy: float | None = None
    accuracy_low: float | None = None
    accuracy_high: float | None = None
    max_loss: float | None = None
    min_error: float | None = None


def judge(
    baselines: Sequence[Baseline],
    batch: Sequence[Profile],
    calibration: Calibration | None,
    rule: Rule,
) -> Check:
    """Test each column and the missing scores. Together the tests spend the rule's level."""
    # The last column lacks a score wherever any column does.
    last, last_batch = baselines[-1].profile, batch[-1]
    missing_level = MISSING_SHARE_OF_ALPHA * rule.level if last.missing or last_batch.missing else 0
    column_level = (rule.level - missing_level) / len(baselines)
    checks = [
        _judge_column(baseline, profile, column_level, rule.tolerance)
        for baseline, profile in zip(baselines, batch, strict=True)
    ]
    worst = max(checks, key=lambda check: (SEVERITY[check.verdict], check.ks_d))
    if len(checks) > 1:
        named = "" if worst.verdict == "stable" else f"{worst.column}: "
        worst = replace(worst, reason=named + worst.reason, missing=last_batch.missing)
    if calibration is not None:
        worst = _with_accuracy(worst, calibration, last, last_batch, checks[-1].ks_d, rule)
    if missing_level and missing_rise_p(last, last_batch) <= missing_level:
        also = "" if worst.verdict == "stable" else f"; {worst.reason}"
        worst = replace(worst, verdict="alarm", reason=missing_reason(last, last_batch) + also)
    return worst


def _with_accuracy(
    check: Check,
    calibration: Calibration,
    reference: Profile,
    batch: Profile,
    ks_d: float,
    rule: Rule,
) -> Check:
    """Add the estimates. With two classes they also decide whether a large shift is an alarm."""
    estimate = estimate_accuracy(calibration, reference, batch, ks_d=ks_d, alpha=rule.alpha)
    check = replace(check, **vars(estimate))
    if check.verdict != "alarm" or calibration.cutoff is None or rule.allowed_loss is None:
        return check
    sign = sign_of_harm(
        calibration, estimate, reference, batch, ks_d=ks_d, allowed_loss=rule.allowed_loss
    )
    if sign:
        return replace(check, reason=f"D is beyond the tolerance, and {sign}")
    reason = "D is beyond the tolerance, but there is no sign of lost accuracy"
    return replace(check, verdict="shifted", reason=reason)


def missing_reason(reference: Profile, batch: Profile) -> str:
    before, now = (side.missing / (side.size + side.missing) for side in (reference, batch))
    return f"missing scores rose from {100 * before:.3g}% to {100 * now:.3g}%"


def _judge_column(baseline: Baseline, batch: Profile, alpha: float, tolerance: float) -> Check:
    reference, batch = at_common_precision(baseline.profile, batch)
    comparison = compare_profiles(reference, batch)
    p_value = tie_aware_p(reference, batch, comparison, alpha)
    size = effective_size(reference.size, batch.size)
    by_chance = kolmogorov.critical_value(alpha) / math.sqrt(size)
    usual_variation = usual_gap(baseline.variation, batch.size, alpha)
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
        smaller = "reference" if reference.size < batch.size else "batch"
        reason += f"; the {smaller} is too small to show a shift of {tolerance:g}"
    return Check(
        **vars(comparison),
        verdict=verdict,
        reason=reason,
        column=baseline.name,
        size=batch.size + batch.missing,
        missing=batch.missing,
        p_value=p_value,
        threshold=threshold,
        too_small=too_small,
    )
