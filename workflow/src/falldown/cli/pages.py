"""The pages that `falldown monitor` and `falldown evaluate` write."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import FuncFormatter, MaxNLocator

from falldown.errors import printable
from falldown.evaluation.summary import Evaluation
from falldown.io.files import FilePath, write_text
from falldown.monitoring.comparison import compare_profiles
from falldown.monitoring.precision import at_common_precision
from falldown.monitoring.profile import Profile
from falldown.monitoring.verdict import SEVERITY
from falldown.plots.distributions import draw_gap
from falldown.plots.html import template
from falldown.plots.roc_curves import draw_roc
from falldown.plots.style import BELOW, BLUE, GREY, ORANGE, VERMILION, Plot, line_styles, new_plot
from falldown.reference.reference import Reference

TEMPLATES = Path(__file__).parent / "templates"
# What keeps a page under 500 kB. CSV and JSON have every batch.
MOST_ROWS = 300
MOST_MARKERS = 600
MOST_CURVES = 14
LONGEST_LABEL = 40
VERDICT_STYLES = {"stable": (BLUE, "o"), "shifted": (ORANGE, "s"), "alarm": (VERMILION, "^")}

Record = Mapping[str, Any]
Rows = Sequence[Sequence[str]]


def write_monitor_page(
    path: FilePath,
    records: Sequence[Record],
    rows: Rows,
    notes: Sequence[str],
    reference: Reference,
    worst: tuple[Record, Sequence[Profile]],
    tolerance: float,
) -> None:
    verdicts = [record["verdict"] for record in records]
    summary = ", ".join(f"{verdicts.count(v):,} {v}" for v in dict.fromkeys(verdicts))
    shown = _gravest(records, MOST_ROWS)
    if len(shown) < len(records):
        notes = [f"The table has the {MOST_ROWS} gravest of {len(records):,} batches.", *notes]
    figures = {
        "D of each batch. Above the grey line, a difference is significant.": _timeline(
            records, tolerance
        ),
        f"The gravest batch, {worst[0]['batch']}, against the reference.": _gap(reference, *worst),
    }
    table = [rows[0], *(rows[i + 1] for i in shown)]
    _write(path, f"Monitoring: {summary}", figures, table, notes)


def write_evaluation_page(
    path: FilePath, results: Mapping[str, Evaluation], rows: Rows, notes: Sequence[str]
) -> None:
    figure, (left, right) = new_plot(3.8, 1, 2)
    drawn = list(results)[:MOST_CURVES]
    lines = []
    for name, style in line_styles(drawn).items():
        roc = results[name].roc
        lines.append(draw_roc(left, roc.curve.fpr, roc.curve.tpr, roc.is_confident, style))
        right.plot(abs(roc.aved), roc.cauc, markersize=8, clip_on=False, **style)
    left.set(xlabel="false-positive rate", ylabel="true-positive rate")
    right.set(xlabel="|AveD| (lower is better)", ylabel="CAUC (higher is better)")
    right.update_datalim([(0, 0)])
    right.autoscale_view()
    right.locator_params(nbins=4)
    # Passed by hand, since Matplotlib would drop a name that starts with an underscore.
    figure.legend(lines, map(_label, drawn), loc=BELOW, ncols=3)
    caption = (
        "ROC curves, bold where confident, and CAUC against AveD for those that have such a part."
    )
    if len(drawn) < len(results):
        caption += f" The first {MOST_CURVES} columns are drawn."
    _write(path, "Evaluation", {caption: figure}, rows, notes)


def _write(
    path: FilePath, title: str, figures: Mapping[str, Plot], rows: Rows, notes: Sequence[str]
) -> None:
    with warnings.catch_warnings(action="ignore"):  # of glyphs that the browser will have
        drawn = {caption: Markup(figure.svg()) for caption, figure in figures.items()}
    page = template(TEMPLATES / "command.html").render(
        title=title, figures=drawn, rows=rows, notes=notes
    )
    write_text(path, page)


def _label(name: str) -> str:
    return printable(name if len(name) <= LONGEST_LABEL else "…" + name[1 - LONGEST_LABEL :])


def _gravest(records: Sequence[Record], most: int) -> list[int]:
    def gravity(i: int) -> tuple[int, float]:
        return SEVERITY.get(records[i]["verdict"], len(SEVERITY)), records[i]["ks_d"] or 0

    return sorted(sorted(range(len(records)), key=gravity)[-most:])


def _timeline(records: Sequence[Record], tolerance: float) -> Plot:
    figure, [panel] = new_plot(3.4)
    # With too many batches, each marker is the gravest of a few neighbours.
    groups = np.array_split(np.arange(len(records)), min(len(records), MOST_MARKERS))
    places = [g[0] + _gravest([records[i] for i in g], 1)[0] for g in groups]
    judged = [i for i in places if records[i]["ks_d"] is not None]
    limits = [records[i]["threshold"] for i in judged]
    edges = np.repeat(judged, 2) + np.tile([-0.5, 0.5], len(judged))
    panel.plot(edges, np.repeat(limits, 2), color=GREY, linewidth=0.8, label="significance")
    panel.axhline(tolerance, color="black", linewidth=0.8, linestyle=":", label="tolerance")
    for verdict, (colour, marker) in VERDICT_STYLES.items():
        if chosen := [i for i in judged if records[i]["verdict"] == verdict]:
            heights = [records[i]["ks_d"] for i in chosen]
            panel.plot(chosen, heights, marker, color=colour, label=verdict, clip_on=False)
    names = {i: _label(record["batch"]) for i, record in enumerate(records)}
    panel.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    panel.xaxis.set_major_formatter(FuncFormatter(lambda x, _: names.get(x, "")))
    for label in panel.get_xticklabels():
        label.set(rotation=30, ha="right")
    panel.set(ylabel="D", ylim=(0, None), xlim=(-0.5, len(records) - 0.5))
    figure.legend_below(panel, columns=5)
    return figure


def _gap(reference: Reference, record: Record, batch: Sequence[Profile]) -> Plot:
    column = [baseline.name for baseline in reference.baselines].index(record["column"])
    before, now = at_common_precision(reference.baselines[column].profile, batch[column])
    figure, [panel] = new_plot(3)
    draw_gap(panel, before, now, compare_profiles(before, now), ("reference", "batch"))
    panel.set(xlabel=_label(record["column"]), ylabel="share of rows up to the score")
    figure.legend_below(panel)
    return figure
