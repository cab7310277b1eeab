"""What a labelled reference says of a batch, on the best evidence there is."""

import math
from dataclasses import dataclass, replace

import numpy as np

from falldown.arrays import Floats
from falldown.monitoring.calibration import Cells
from falldown.monitoring.check import Evidence
from falldown.monitoring.estimates import Labelled, from_labels, from_scores
from falldown.monitoring.findings import (
    FEWEST_ROWS,
    UNLIKELY,
    Fall,
    Intervals,
    sampled_intervals,
    watches,
    widened_intervals,
)
from falldown.monitoring.known import Known
from falldown.monitoring.late_labels import is_random_sample, within_bounds
from falldown.monitoring.measures import Totals
from falldown.monitoring.rule import Rule
from falldown.monitoring.summary import Summary

FEW_DRAWS, MANY_DRAWS = 200, 2000  # enough for a deviation, and for a quantile


@dataclass(frozen=True, eq=False)
class Finding:
    evidence: Evidence
    intervals: Intervals
    fall: Fall | None
    settled: bool = False  # labels have spoken, so signs in the scores no longer count
    remark: str = ""


def weigh(
    known: Known, batch: Summary, recent: Summary | None, d: float, rule: Rule, level: float
) -> Finding:
    """`d` is the batch's distance from the reference, and `level` what the tests may spend."""
    cells, rows = known.cells, known.rows_in_cells(batch)
    evidence: Evidence = "scores"
    learnt_from = known.totals.predicted
    if recent and recent.outcomes and recent.labelled:
        earlier = Labelled.of(recent.outcomes, cells)
        if is_random_sample(cells, known.rows_in_cells(recent), earlier):
            cells = cells.taught(earlier.rows, earlier.right, earlier.confusion)
            evidence, learnt_from = "recent labels", cells.by_class(earlier.rows)

    def estimated(cells: Cells, level: float) -> Finding:
        return _estimated(known, cells, rows, evidence, learnt_from, d, rule, level)

    if not (batch.outcomes and batch.labelled):
        return estimated(cells, level)
    labels = Labelled.of(batch.outcomes, cells)
    if is_random_sample(cells, rows, labels):
        measured = _measured(known, cells, rows, labels, rule, level)
        if measured.settled:
            return measured
        # So few labels cannot overrule an alarm from the scores.
        finding = estimated(cells, level / 4)
        return (
            replace(finding, remark="too few labels have come to settle it")
            if finding.fall
            else measured
        )
    bounded, extremes = within_bounds(cells, rows, labels)
    finding = estimated(bounded, level)
    classes = known.reported(bounded.expected(rows))
    intervals = {}
    for name, (value, low, high) in finding.intervals.items():
        worst, best = extremes.measure(name, classes)
        intervals[name] = (
            value,
            min(value, np.fmax(low, worst).item()),
            max(value, np.fmin(high, best).item()),
        )
    mostly = 2 * batch.labelled > rows.sum()
    remark = "the labels so far are no random sample, and only bound the estimate"
    return Finding("labels" if mostly else evidence, intervals, finding.fall, remark=remark)


def _estimated(
    known: Known,
    cells: Cells,
    rows: Floats,
    evidence: Evidence,
    learnt_from: Floats,
    d: float,
    rule: Rule,
    level: float,
) -> Finding:
    estimate = from_scores(cells, rows, learnt_from)
    totals, draws = estimate.totals, estimate.draws(FEW_DRAWS)
    intervals = widened_intervals(known, totals, draws, rule.alpha, d)
    if evidence == "scores":
        # Estimates on both sides, from the same labels: only the scores can make them differ.
        # A rare class is judged even if the scores deny that it has rows.
        fewest = 0 if len(known.baselines) == 1 else FEWEST_ROWS
        watched = watches(known, known.cells.expected(known.cells.rows), rule, fewest)
        draws = from_scores(cells, rows).draws(FEW_DRAWS)
    else:
        watched = watches(known, known.totals, rule)
        draws = replace(estimate, variance=estimate.variance / 2).draws(FEW_DRAWS)
    with_reference = math.sqrt(1 + rows.sum() / known.top.size)  # whose scores are a sample too
    for watch in watched:
        if watch.has_fallen(
            totals, with_reference * watch.noise(totals, draws), level / len(rule.measures)
        ):
            return Finding(evidence, intervals, watch.fall(totals, "estimated"))
    return Finding(evidence, intervals, None)


def _measured(
    known: Known, cells: Cells, rows: Floats, labels: Labelled, rule: Rule, level: float
) -> Finding:
    estimate = from_labels(cells, rows, labels)
    totals, draws, usual = estimate.totals, estimate.draws(MANY_DRAWS), _usual_draws(known)
    intervals = sampled_intervals(known, totals, draws, rule.alpha)
    watched = list(watches(known, known.totals, rule))
    for watch in watched:
        noise = math.hypot(watch.noise(totals, draws), watch.noise(totals, usual))
        if watch.has_fallen(totals, noise, level / len(watched)):
            return Finding("labels", intervals, watch.fall(totals, "measured"), settled=True)
    ruled_out = all(watch.chance_of_clear_fall(draws) < UNLIKELY for watch in watched)
    return Finding("labels", intervals, None, settled=ruled_out or labels.rows.sum() == rows.sum())


def _usual_draws(known: Known) -> Totals:
    """The reference's own measures are those of a sample too."""
    cells = known.cells
    return from_scores(cells, cells.rows, np.full(cells.classes, np.inf)).draws(FEW_DRAWS)
