"""From an estimated confusion matrix to measures with intervals, and to whether one has fallen."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from falldown import defaults
from falldown.arrays import Booleans, Floats
from falldown.monitoring.known import Known
from falldown.monitoring.measures import Totals
from falldown.monitoring.rule import Rule

FEWEST_ROWS = 10  # of a class, for its measures to count
# The measures of one class rest on fewer rows than accuracy, and so are allowed more loss.
CLASS_ALLOWANCE = 3.0
CLEAR_FALL = 2.5  # times the allowed loss: what a check with labels must not miss
UNLIKELY = 0.15  # the chance of a clear fall below which labels have ruled one out
WORDS = {"f_score": "F-score", "youden": "Youden's index"}

Intervals = dict[str, tuple[float, float, float]]  # each measure's value, low and high


@dataclass(frozen=True, eq=False)
class Watch:
    """One measure whose fall is an alarm, and the reference's totals to hold it against."""

    measure: str
    subject: str
    before: Totals
    allowed: float
    classes: Booleans
    fewest: float  # rows that a class must have, to count

    def values(self, now: Totals) -> tuple[Floats, Floats]:
        """The reference's and the batch's, over the same classes."""
        counted = self.classes & (now.actual >= self.fewest)
        if self.measure != "accuracy":
            counted = counted & np.isfinite(self.before.each[self.measure] + now.each[self.measure])
        return self.before.measure(self.measure, counted), now.measure(self.measure, counted)

    def loss(self, now: Totals) -> Floats:
        """Nothing is lost if no class counts."""
        before, after = self.values(now)
        return np.where(np.isnan(after), 0, before - after)

    def noise(self, now: Totals, draws: Totals) -> float:
        """The deviation of the draws, over the classes that count now."""
        return deviation(draws.measure(self.measure, self.classes & (now.actual >= self.fewest)))

    def chance_of_clear_fall(self, draws: Totals) -> float:
        return float(np.mean(self.loss(draws) > CLEAR_FALL * self.allowed))

    def is_doubtful(self, now: Totals) -> bool:
        """Whether classes too small to count show a clear fall. Labels then excuse no failure."""
        return bool(replace(self, fewest=1).loss(now) > CLEAR_FALL * self.allowed)

    def fall(self, now: Totals, how: str) -> "Fall":
        before, after = self.values(now)
        return Fall(self.measure, f"the {how} {self.subject} fell from {before:.1%} to {after:.1%}")


@dataclass(frozen=True)
class Fall:
    measure: str
    reason: str


def watches(
    known: Known, before: Totals, rule: Rule, fewest: float = FEWEST_ROWS
) -> Iterator[Watch]:
    """Of two classes the rarer one is judged. Of many, the mean over those with enough rows."""
    classes, whose = before.actual > 0, " over the classes"
    if known.class_count == 2:
        classes = np.arange(2) == int(known.totals.actual[1] <= known.totals.actual[0])
        whose = "" if (classes == known.reported(before)).all() else " of the rarer class"
    for name in rule.measures:
        if name == "accuracy":
            yield Watch(name, name, before, rule.allowed, classes, fewest)
        elif name in known.measures:
            subject = WORDS.get(name, name) + whose
            yield Watch(name, subject, before, CLASS_ALLOWANCE * rule.allowed, classes, fewest)


def sampled_intervals(known: Known, totals: Totals, draws: Totals, alpha: float) -> Intervals:
    """Each measure between the quantiles of its draws."""
    classes, found = known.reported(totals), {}
    for name in defaults.MEASURES:
        value, drawn = float(totals.measure(name, classes)), draws.measure(name, classes)
        drawn = np.sort(np.append(drawn[~np.isnan(drawn)], value))
        tail = int(drawn.size * alpha / 2)
        found[name] = _clipped(name, value, drawn[tail], drawn[-1 - tail])
    return found


def widened_intervals(
    known: Known, totals: Totals, draws: Totals, alpha: float, d: float
) -> Intervals:
    """For an estimate: sampling error, and room for the scores' meaning to have changed.

    Nothing bounds that change. On real shifts it grows with D, and docs/monitoring.md says how
    much room was needed there.
    """
    z, classes, found = -NormalDist().inv_cdf(alpha / 2), known.reported(totals), {}
    for name in known.measures:
        value = float(totals.measure(name, classes))
        margin = z * deviation(draws.measure(name, classes)) + d * (1 if name == "accuracy" else 2)
        found[name] = _clipped(name, value, value - margin, value + margin)
    return found


def gravest_first(watched: Iterable[Watch], now: Totals) -> list[Watch]:
    return sorted(watched, key=lambda watch: -float(watch.loss(now)) / (watch.allowed + 1e-9))


def beyond_allowed(watched: Iterable[Watch], now: Totals) -> list[Watch]:
    """Those that have lost more than they may, the gravest first."""
    return gravest_first([watch for watch in watched if watch.loss(now) > watch.allowed], now)


def is_significant(loss: float, noise: float, level: float) -> bool:
    return bool(loss > -NormalDist().inv_cdf(level) * noise)


def deviation(drawn: Floats) -> float:
    defined = drawn[~np.isnan(drawn)]
    if not defined.size:
        return np.nan
    apart = defined - defined.sum() / defined.size
    return math.sqrt(apart @ apart / defined.size)


def _clipped(name: str, value: float, low: float, high: float) -> tuple[float, float, float]:
    if np.isnan(value):
        return value, value, value
    least = -1.0 if name == "youden" else 0.0
    return value, max(least, float(min(low, value))), min(1.0, float(max(high, value)))
