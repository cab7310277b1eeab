"""Labels that have come for only some rows. Those may be no random sample of the batch."""

import numpy as np

from falldown.arrays import Floats
from falldown.monitoring import kolmogorov
from falldown.monitoring.calibration import Cells
from falldown.monitoring.comparison import effective_size
from falldown.monitoring.estimates import Labelled
from falldown.monitoring.measures import Totals
from falldown.monitoring.significance import rise_p

LEAST_RANDOM_P = 0.01  # below this, the labelled rows are no random sample


def is_random_sample(cells: Cells, rows: Floats, labels: Labelled) -> bool:
    """Whether the labelled rows are like the others. Labels may come sooner for one class."""
    others = rows - labels.rows
    n, m = labels.rows.sum(), others.sum()
    if m == 0:
        return True
    gap = np.abs(labels.rows.cumsum() / n - others.cumsum() / m).max()
    if kolmogorov.tail(gap * np.sqrt(effective_size(n, m))) < LEAST_RANDOM_P:
        return False
    # KS is blunt for a rare class, so compare each predicted class's share too.
    seen, all_rows = cells.by_class(labels.rows), cells.by_class(rows)
    p = _uneven_p(seen, all_rows)
    # If the scores have failed they show nothing, but labels all of one class still do.
    true = labels.confusion.sum(axis=0)[: cells.classes]
    due = cells.expected(labels.rows).actual
    one_sided = true.max() == n and np.exp(due[true.argmax()] - n) < LEAST_RANDOM_P / 10
    return p >= LEAST_RANDOM_P and not one_sided


def _uneven_p(seen: Floats, all_rows: Floats) -> float:
    """Fisher's test of the class whose labelled share is furthest out, allowing for the choice."""
    n, total = seen.sum(), all_rows.sum()
    k = (np.abs(seen - all_rows * n / total) / np.sqrt(all_rows + 1)).argmax()
    labelled, others = (seen[k], n), (all_rows[k] - seen[k], total - n)
    return min(rise_p(*labelled, *others), rise_p(*others, *labelled)) * 2 * (seen.size - 1)


def within_bounds(cells: Cells, rows: Floats, labels: Labelled) -> tuple[Cells, Totals]:
    """What labels say when they are no random sample: no more than that these rows were so.

    Gives the chances, moved no further than the labels force, and two totals: with every other row
    wrong, and with every other row right.
    """
    fewest, most = labels.right, rows - (labels.rows - labels.right)
    chance = np.where(
        rows > 0, np.clip(rows * cells.chance, fewest, most) / np.maximum(rows, 1), cells.chance
    )
    mistakes = cells.mistakes_in(labels.confusion)
    extremes = np.array([cells.by_class(fewest), cells.by_class(most)])
    predicted = np.tile(cells.by_class(rows), (2, 1))
    return Cells(cells.predicted, cells.rows, chance, mistakes), Totals.of(
        predicted, extremes, mistakes
    )
