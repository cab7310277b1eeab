"""`falldown sample`."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from falldown.cli.status import FINE
from falldown.cli.streams import as_csv, display_name
from falldown.errors import InputError, listed, naming, printable
from falldown.io.files import opened, write_text
from falldown.io.tables.reader import read_whole, whole_numbers
from falldown.labels import normalised
from falldown.monitoring.audit import draw_sample

OWN_COLUMNS = ("line", "score", "cutoff", "stratum", "stratum_rows", "sample_rows", "label")


def run(options: Namespace) -> int:
    if Path(options.output).exists():
        raise InputError(f"{options.output}: exists, and may hold labels: remove it first")
    if clashes := [name for name in options.keep if normalised(name) in OWN_COLUMNS]:
        raise InputError(f"--keep: the sample has its own column named {listed(clashes)}")
    with naming(display_name(options.file)), opened(options.file) as file:
        columns = [options.score, *options.keep]
        blocks = read_whole(file, columns, encoding=options.encoding)
        scores = whole_numbers(blocks, options.score)
        scored = np.flatnonzero(~np.isnan(scores))
        sample = draw_sample(scores[scored], options.size, cutoff=options.cutoff, seed=options.seed)

    starts = np.cumsum([0, *map(len, blocks)])
    records = []
    for i, row in enumerate(scored[sample.rows]):
        index = starts.searchsorted(row, side="right") - 1
        block, place = blocks[index], row - starts[index]
        records.append(
            {
                "line": block.places[place],
                **{name: block.columns[name][place].as_py() for name in options.keep},
                "score": sample.scores[i],
                "cutoff": sample.cutoff,
                "stratum": sample.strata[i],
                "stratum_rows": sample.stratum_rows[i],
                "sample_rows": sample.rows.size,
                "label": "",
            }
        )
    write_text(options.output, as_csv(records))
    print(f"Drew {len(records):,} of the {scored.size:,} rows that have a score.")
    print(f"Fill in the label column, then run: falldown audit {printable(options.output)}")
    return FINE
