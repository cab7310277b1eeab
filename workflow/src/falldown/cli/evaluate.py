"""`falldown evaluate`."""

from argparse import Namespace
from collections.abc import Sequence

from falldown.cli.status import FINE
from falldown.cli.streams import Record, display_name, refuse_overwriting, show
from falldown.errors import listed, naming
from falldown.evaluation.summary import evaluate
from falldown.io.files import opened
from falldown.io.tables.reader import (
    read_whole,
    whole_labels,
    whole_numbers,
)
from falldown.plots.formats import MEASURE_NAMES, number


def run(options: Namespace) -> int:
    refuse_overwriting(options.html, [options.file])
    with naming(display_name(options.file)), opened(options.file) as file:
        columns = [options.label, *options.score]
        blocks = read_whole(file, columns, encoding=options.encoding)
        labels = whole_labels(blocks, options.label)
        results = {
            name: evaluate(
                labels,
                whole_numbers(blocks, name, complete=True),
                positive=options.positive,
                cutoff=options.cutoff,
                confidence=options.confidence,
            )
            for name in options.score
        }
    records = [
        {
            "score": name,
            "positive": result.roc.positive,
            "size": labels.codes.size,
            **result.row(options.prevalence),
            "confident_thresholds": result.roc.confident_thresholds.tolist(),
        }
        for name, result in results.items()
    ]
    rows, notes = _table(records), _notes(records, options.confidence)
    if len(labels.names) > 2:
        notes.insert(1, f"All others of {listed(labels.names)} count as negative.")
    if options.html:
        from falldown.cli.pages import write_evaluation_page  # imports Matplotlib

        write_evaluation_page(options.html, results, rows, notes)
    show(options.format, records, rows, notes)
    return FINE


def _table(records: Sequence[Record]) -> list[list[str]]:
    def span(thresholds: list[float]) -> str:
        return f"{number(thresholds[-1])} to {number(thresholds[0])}" if thresholds else "none"

    rows = [["measure", *(record["score"] for record in records)]]
    for key, name in MEASURE_NAMES.items():
        if key in records[0]:
            rows.append([name, *(number(record[key]) for record in records)])
        if key == "confident_points":
            spans = (span(record["confident_thresholds"]) for record in records)
            rows.append(["confident thresholds", *spans])
    return rows


def _notes(records: Sequence[Record], confidence: float) -> list[str]:
    first = records[0]
    notes = [
        f"Positive class: {first['positive']!r}, "
        f"{first['tp'] + first['fn']:,} of {first['size']:,} rows.",
        "A score at or above the cut-off predicts it.",
        f"Tango's {100 * confidence:g}% interval: (false negatives - false positives) / rows.",
        "CAUC grows with the number of errors too: read it beside the confident TP rate.",
    ]
    if any(record["auc"] < 0.5 for record in records):
        notes.append("An AUC below 0.5: if high scores mean the other class, give --positive.")
    return notes
