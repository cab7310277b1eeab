"""The verdict on a batch: stable, shifted or alarm."""

import math
from dataclasses import replace
from typing import Any

from falldown.monitoring import kolmogorov
from falldown.monitoring.bounds import least_error, most_lost
from falldown.monitoring.check import SEVERITY as SEVERITY
from falldown.monitoring.check import Check as Check
from falldown.monitoring.check import Verdict
from falldown.monitoring.comparison import compare_profiles, effective_size
from falldown.monitoring.evidence import Inquiry
from falldown.monitoring.failures import Failure, failures
from falldown.monitoring.findings import Intervals
from falldown.monitoring.known import Baseline, Known
from falldown.monitoring.order import usual_gap
from falldown.monitoring.precision import at_common_precision
from falldown.monitoring.profile import Profile
from falldown.monitoring.rule import Rule as Rule
from falldown.monitoring.significance import missing_rise_p, tie_aware_p
from falldown.monitoring.summary import Summary

# How the tests share alpha. KS has what is left.
MISSING_SHARE, FAILURE_SHARE, MEASURE_SHARE = 0.2, 0.05, 0.5


def judge(known: Known, batch: Summary, rule: Rule, recent: Summary | None = None) -> Check:
    """Test each column, the missing scores, plain failures and, with labels, the measures."""
    top = batch.columns[-1]
    missing_level = MISSING_SHARE * rule.level if known.top.missing or top.missing else 0
    measure_level = MEASURE_SHARE * rule.level if known.calibration else 0
    failure_level = FAILURE_SHARE * rule.level
    column_level = (rule.level - missing_level - measure_level - failure_level) / len(batch.columns)

    pairs = [
        at_common_precision(b.profile, now)
        for b, now in zip(known.baselines, batch.columns, strict=True)
    ]
    checks = [
        _judge_column(baseline, *pair, column_level, rule.tolerance)
        for baseline, pair in zip(known.baselines, pairs, strict=True)
    ]
    check = max(checks, key=lambda check: (SEVERITY[check.verdict], check.ks_d))
    if len(checks) > 1:
        named = "" if check.verdict == "stable" else f"{check.column}: "
        check = replace(check, reason=named + check.reason, missing=top.missing)
    failed = [
        failure
        for failure in failures(known, batch, *pairs[-1], failure_level)
        if top.size > known.seasonal.get(failure.key, 0)
    ]
    if known.calibration:
        check = _by_measures(known, batch, recent, rule, check, checks, failed)
    elif failed:
        check = replace(
            check, verdict="alarm", reason="; ".join(failure.reason for failure in failed)
        )
    if missing_level and missing_rise_p(known.top, top) <= missing_level:
        also = f"; {check.reason}" if check.verdict == "alarm" else ""
        check = replace(check, verdict="alarm", reason=missing_reason(known.top, top) + also)
    return check


def _by_measures(
    known: Known,
    batch: Summary,
    recent: Summary | None,
    rule: Rule,
    check: Check,
    columns: list[Check],
    failed: list[Failure],
) -> Check:
    """With a labelled reference, D decides nothing. A fall or a plain failure is the alarm."""
    rows, d = known.rows_in_cells(batch), max(column.ks_d for column in columns)
    recent = recent if recent and recent.labelled else None
    d_recent = (
        max(compare_profiles(*p).ks_d for p in zip(recent.columns, batch.columns, strict=True))
        if recent
        else d
    )
    inquiry = Inquiry(known, rule, rows, d, d_recent, moved=check.verdict != "stable")
    finding = inquiry.weigh(batch, recent, MEASURE_SHARE * rule.level)
    if finding.settled:
        failed = []
    elif failed and recent and finding.evidence == "recent labels":
        failed = _not_cleared(known, recent, rule, failed)

    verdict, reasons = check.verdict, [check.reason]
    if failed or finding.fall:
        verdict, reasons = "alarm", [sign.reason for sign in [*failed, finding.fall] if sign]
    elif (
        verdict == "alarm"
        and rule.allowed_loss is not None
        and (known.knows_classes or finding.settled)
    ):
        verdict, reasons = "shifted", ["the scores have moved, but no measure shows a fall"]
    elif verdict == "stable" and finding.evidence == "labels":
        reasons = ["the labels show no fall"]
    return replace(
        check,
        **as_fields(finding.intervals),
        verdict=verdict,
        reason="; ".join(filter(None, [*reasons, finding.remark])),
        evidence="scores" if failed and not finding.fall else finding.evidence,
        labelled=batch.labelled,
        measure=finding.fall.measure if finding.fall else None,
        max_loss=most_lost(known, rows, columns[-1].ks_d, rule.alpha),
        min_error=least_error(known, rows, rule.alpha),
    )


def _not_cleared(known: Known, recent: Summary, rule: Rule, failed: list[Failure]) -> list[Failure]:
    """A failure is excused if the recent rows showed it too, and their labels ruled out a fall."""
    earlier = Inquiry(known, rule, known.rows_in_cells(recent), 0, 0, moved=False).weigh(
        recent, None, rule.level
    )
    if earlier.fall or not earlier.settled:
        return failed
    pair = at_common_precision(known.top, recent.columns[-1])
    seen = {failure.key for failure in failures(known, recent, *pair, FAILURE_SHARE * rule.level)}
    return [failure for failure in failed if failure.key not in seen]


def as_fields(intervals: Intervals) -> dict[str, Any]:
    return {
        name + ending: value
        for name, values in intervals.items()
        for ending, value in zip(("", "_low", "_high"), values, strict=True)
    }


def missing_reason(reference: Profile, batch: Profile) -> str:
    before, now = (side.missing / (side.size + side.missing) for side in (reference, batch))
    return f"missing scores rose from {100 * before:.3g}% to {100 * now:.3g}%"


def _judge_column(
    baseline: Baseline, reference: Profile, batch: Profile, alpha: float, tolerance: float
) -> Check:
    """By D alone. The two profiles are at the same precision."""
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
