"""The verdict on a batch: stable, shifted or alarm."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from falldown.monitoring.bounds import least_error, most_lost
from falldown.monitoring.check import SEVERITY as SEVERITY
from falldown.monitoring.check import Check as Check
from falldown.monitoring.columns import judge_column
from falldown.monitoring.comparison import compare_profiles, compare_stack
from falldown.monitoring.evidence import Inquiry
from falldown.monitoring.failures import Failure, failures_of_classes, failures_of_scores
from falldown.monitoring.findings import Intervals
from falldown.monitoring.known import Known
from falldown.monitoring.precision import stacks_at_common_precision
from falldown.monitoring.profile import Profile
from falldown.monitoring.rule import Rule as Rule
from falldown.monitoring.significance import missing_rise_p, tie_aware_p
from falldown.monitoring.summary import Summary

# How the tests share alpha. KS has what is left.
MISSING_SHARE, FAILURE_SHARE, MEASURE_SHARE = 0.2, 0.05, 0.5


def judge(
    known: Known, batches: Sequence[Summary], rule: Rule, recents: Sequence[Summary | None]
) -> list[Check]:
    """Test each column, the missing scores, plain failures and, with labels, the measures.

    Each batch gets the verdict that it would get alone. `recents` has each one's recent rows.
    """
    levels = [_column_level(known, batch.columns[-1], rule) for batch in batches]
    checks: list[list[Check]] = [[] for _ in batches]  # one for each column
    found = list(failures_of_classes(known, batches, FAILURE_SHARE * rule.level))
    for place, baseline in enumerate(known.baselines):
        profiles = [batch.columns[place] for batch in batches]
        for usual, stack in stacks_at_common_precision(baseline.profile, profiles):
            alphas = [levels[number] for number in stack.numbers]
            comparisons = compare_stack(usual, stack)
            p_values = tie_aware_p(usual, stack, comparisons, alphas)
            for i, comparison, p in zip(stack.numbers, comparisons, p_values, strict=True):
                checks[i].append(
                    judge_column(baseline, profiles[i], comparison, p, levels[i], rule.tolerance)
                )
            if baseline is known.baselines[-1]:
                found += failures_of_scores(known, usual, stack, FAILURE_SHARE * rule.level)

    failed: list[list[Failure]] = [[] for _ in batches]
    for number, failure in found:
        failed[number].append(failure)
    signs = zip(batches, recents, checks, failed, strict=True)
    return [_verdict(known, rule, *own) for own in signs]


def _column_level(known: Known, top: Profile, rule: Rule) -> float:
    missing_level = MISSING_SHARE * rule.level if top.missing or known.top.missing else 0
    measure_level = MEASURE_SHARE * rule.level if known.calibration else 0
    others = rule.level - missing_level - measure_level - FAILURE_SHARE * rule.level
    return others / len(known.baselines)


def _verdict(
    known: Known,
    rule: Rule,
    batch: Summary,
    recent: Summary | None,
    checks: Sequence[Check],
    failed: list[Failure],
) -> Check:
    top, check = batch.columns[-1], checks[0]
    if len(checks) > 1:
        check = max(checks, key=lambda check: (SEVERITY[check.verdict], check.ks_d))
        named = "" if check.verdict == "stable" else f"{check.column}: "
        check = replace(check, reason=named + check.reason, missing=top.missing)
    failed = [failure for failure in failed if top.size > known.seasonal.get(failure.key, 0)]
    if known.calibration:
        check = _by_measures(known, batch, recent, rule, check, checks, failed)
    elif failed:
        check = replace(
            check, verdict="alarm", reason="; ".join(failure.reason for failure in failed)
        )
    if top.missing and missing_rise_p(known.top, top) <= MISSING_SHARE * rule.level:
        also = f"; {check.reason}" if check.verdict == "alarm" else ""
        check = replace(check, verdict="alarm", reason=missing_reason(known.top, top) + also)
    return check


def _by_measures(
    known: Known,
    batch: Summary,
    recent: Summary | None,
    rule: Rule,
    check: Check,
    columns: Sequence[Check],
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
    level = FAILURE_SHARE * rule.level
    [tops] = stacks_at_common_precision(known.top, recent.columns[-1:])
    before = *failures_of_classes(known, [recent], level), *failures_of_scores(known, *tops, level)
    seen = {failure.key for _, failure in before}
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
