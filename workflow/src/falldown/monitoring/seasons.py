"""The plain failures that an ordered reference shows by itself, like nights without positives."""

from operator import itemgetter

from falldown.arrays import Floats
from falldown.monitoring.failures import failures_of_classes, failures_of_scores
from falldown.monitoring.known import Known
from falldown.monitoring.order import stretches
from falldown.monitoring.stack import stacked
from falldown.monitoring.summary import Summary

LEVEL = 0.01  # the chance that independent rows show any, at one length


def seasonal_failures(known: Known, table: Floats) -> dict[str, float]:
    """Each failure's key, and the largest batch that it excuses. `table` is in time order."""
    found: dict[str, float] = {}
    for largest, parts in stretches(len(table)):
        batches = [Summary.of(table[part], known.edges) for part in parts]
        if not (batches := [batch for batch in batches if batch.columns[-1].size]):
            continue
        level = LEVEL / len(parts)
        failures = list(failures_of_classes(known, batches, level))
        for stack in stacked([batch.columns[-1] for batch in batches]):
            failures += failures_of_scores(known, known.top, stack, level)
        for _, failure in sorted(failures, key=itemgetter(0)):
            # A stretch without a class also excuses a batch with few of it.
            for key in (failure.key, failure.key.replace("none", "few")):
                found.setdefault(key, min(largest, 2.0**62))
    return found
