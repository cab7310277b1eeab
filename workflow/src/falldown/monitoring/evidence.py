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
    beyond_allowed,
    is_significant,
    sampled_intervals,
    watches,
    widened_intervals,
)
from falldown.monitoring.known import Known
from falldown.monitoring.late_labels import is_random_sample, within_bounds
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


@dataclass(frozen=True, eq=False)
class Inquiry:
    """One batch before a labelled reference."""

    known: Known
    rule: Rule
    rows: Floats  # in each cell
    d: float  # the largest of its columns'
    d_recent: float  # the same against the recent rows
    moved: bool  # whether KS found the scores to differ

    def weigh(self, batch: Summary, recent: Summary | None, level: float) -> Finding:
        """`level` is the share of alpha that the tests of the measures may spend."""
        cells, earlier = self.known.cells, None
        if recent and recent.outcomes and recent.labelled:
            found = Labelled.of(recent.outcomes, cells)
            if is_random_sample(cells, self.known.rows_in_cells(recent), found):
                cells, earlier = cells.taught(found.rows, found.right, found.confusion), found
        if not (batch.outcomes and batch.labelled):
            return self._estimated(cells, earlier, level)
        labels = Labelled.of(batch.outcomes, cells)
        if not is_random_sample(cells, self.rows, labels):
            return self._bounded(cells, earlier, labels, level)
        measured = self._measured(cells, labels, 0.8 * level)
        if measured.settled or not (estimated := self._estimated(cells, earlier, 0.2 * level)).fall:
            return measured
        return replace(estimated, remark="too few labels have come to settle it")

    def _estimated(self, cells: Cells, earlier: Labelled | None, level: float) -> Finding:
        known, rows = self.known, self.rows
        learnt_from = cells.by_class(earlier.rows) if earlier else known.totals.predicted
        estimate = from_scores(cells, rows, learnt_from)
        totals, draws = estimate.totals, estimate.draws(FEW_DRAWS)
        intervals = widened_intervals(
            known, totals, draws, self.rule.alpha, self.d_recent if earlier else self.d
        )
        if earlier:
            # Half of the variance is the luck of labels yet to come, which is no fall.
            estimate = replace(estimate, variance=estimate.variance / 2)
            watched = list(watches(known, known.totals, self.rule))
        else:
            # Estimates on both sides, from the same labels: only the scores can make them differ.
            # The rarer of two classes is judged even if the scores deny that it has rows.
            fewest = 0 if known.class_count == 2 else FEWEST_ROWS
            watched = list(watches(known, known.estimated_totals, self.rule, fewest))
        evidence: Evidence = "recent labels" if earlier else "scores"
        if not (suspects := beyond_allowed(watched, totals)):
            return Finding(evidence, intervals, None)
        draws = (estimate if earlier else from_scores(cells, rows)).draws(FEW_DRAWS)
        usual = known.totals.predicted * rows.sum() / known.top.size
        with_reference = math.sqrt(1 + rows.sum() / known.top.size)  # which is a sample too
        for watch in suspects:
            loss, noise = float(watch.loss(totals)), watch.noise(totals, draws)
            line, real = (
                watch.allowed,
                is_significant(loss, with_reference * noise, level / len(watched)),
            )
            # With fewer rows due, a class can be absent by chance, which the z test cannot see.
            real &= (
                usual.max() if watch.measure == "accuracy" else usual[watch.classes].sum()
            ) >= FEWEST_ROWS
            if not earlier:
                # A rare class's estimate swings with a few scores, so it must pass by more.
                line += 0 if watch.measure == "accuracy" else 2 * noise
                real |= self.moved
            if loss > line and real:
                return Finding(evidence, intervals, watch.fall(totals, "estimated"))
        return Finding(evidence, intervals, None)

    def _measured(self, cells: Cells, labels: Labelled, level: float) -> Finding:
        known, estimate = self.known, from_labels(cells, self.rows, labels)
        totals, draws = estimate.totals, estimate.draws(MANY_DRAWS)
        intervals = sampled_intervals(known, totals, draws, self.rule.alpha)
        watched = list(watches(known, known.totals, self.rule))
        for watch in beyond_allowed(watched, totals):
            usual = from_scores(known.cells, known.cells.rows, np.full(cells.classes, np.inf))
            noise = math.hypot(
                watch.noise(totals, draws), watch.noise(totals, usual.draws(FEW_DRAWS))
            )
            if is_significant(float(watch.loss(totals)), noise, level / len(watched)):
                return Finding("labels", intervals, watch.fall(totals, "measured"), settled=True)
        ruled_out = all(watch.chance_of_clear_fall(draws) < UNLIKELY for watch in watched)
        is_whole = labels.rows.sum() == self.rows.sum()
        settled = (ruled_out or is_whole) and not any(
            watch.is_doubtful(totals) for watch in watched
        )
        remark = "" if is_whole else "the labelled rows are taken for a random sample"
        return Finding("labels", intervals, None, settled, remark)

    def _bounded(
        self, cells: Cells, earlier: Labelled | None, labels: Labelled, level: float
    ) -> Finding:
        """The estimate, held within what the labelled rows allow."""
        bounded, extremes = within_bounds(cells, self.rows, labels)
        finding = self._estimated(bounded, earlier, level)
        classes, intervals = self.known.reported(bounded.expected(self.rows)), {}
        for name, (value, low, high) in finding.intervals.items():
            worst, best = extremes.measure(name, classes)
            low, high = float(np.fmax(low, worst)), float(np.fmin(high, best))
            intervals[name] = value, min(value, low), max(value, high)
        mostly = 2 * labels.rows.sum() > self.rows.sum()
        remark = "the labels so far are no random sample, and only bound the estimate"
        return Finding(
            "labels" if mostly else finding.evidence, intervals, finding.fall, remark=remark
        )
