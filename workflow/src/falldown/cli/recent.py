"""The latest labelled batches, which help to judge one whose labels have not come."""

import re
from collections import deque

from falldown.monitoring.summary import Summary

ENOUGH_LABELS = 200
ISO_DATE = re.compile(r"\d{4}-(\d\d|W\d\d)")  # such names sort by time


class RecentLabels:
    """Holds as few of the latest batches as have enough labels between them."""

    def __init__(self) -> None:
        self.batches: deque[tuple[str, Summary]] = deque()

    def add(self, name: str, batch: Summary) -> None:
        if batch.labelled:
            self.batches.append((name, batch))
            total = sum(summary.labelled for _, summary in self.batches)
            while total - self.batches[0][1].labelled >= ENOUGH_LABELS:
                total -= self.batches.popleft()[1].labelled

    def before(self, name: str) -> Summary | None:
        """The batches so far, but for any whose date shows that it came after this one."""
        earlier = [
            summary
            for other, summary in self.batches
            if not (ISO_DATE.match(name) and ISO_DATE.match(other) and other > name)
        ]
        return Summary.pooled(earlier) if earlier else None
