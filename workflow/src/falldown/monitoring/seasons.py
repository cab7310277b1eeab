"""The plain failures that an ordered reference shows by itself, like nights without positives."""

from falldown.arrays import Floats
from falldown.monitoring.failures import failures
from falldown.monitoring.known import Known
from falldown.monitoring.order import stretches
from falldown.monitoring.summary import Summary

LEVEL = 0.01  # the chance that independent rows show any, at one length


def seasonal_failures(known: Known, table: Floats) -> dict[str, float]:
    """Each failure's key, and the largest batch that it excuses. `table` is in time order."""
    found: dict[str, float] = {}
    for largest, parts in stretches(len(table)):
        for part in parts:
            stretch = Summary.of(table[part], known.edges)
            if stretch.columns[-1].size:
                for failure in failures(
                    known, stretch, known.top, stretch.columns[-1], LEVEL / len(parts)
                ):
                    # A stretch without a class also excuses a batch with few of it.
                    for key in {failure.key, failure.key.replace("none", "few")}:
                        found.setdefault(key, min(largest, 2.0**62))
    return found
