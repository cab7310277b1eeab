"""The counterexamples of slides 11 to 14, and the true coverage of the three intervals."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from falldown.plots.formats import MEASURE_NAMES, number, percent
from falldown.plots.style import BLUE, GREY, VERMILION, Plot, line_styles, new_plot
from falldown.studies.report.caveats import RECONSTRUCTED
from falldown.studies.report.tables import Printed, fixed, formatted

SLIDES = {
    11: "equal accuracy",
    12: "equal precision and recall",
    13: "better in ROC space, worse in precision",
}
SHOWN = ("accuracy", "precision", "sensitivity", "specificity")


def draw(
    *, counterexamples: pd.DataFrame, fold_counterexample: pd.DataFrame, coverage: pd.DataFrame
) -> dict:
    columns: dict = {"slide": ("Slide", str), "side": ("Side", str)}
    columns |= {key: (key.upper(), number) for key in ("tp", "fn", "fp", "tn")}
    columns |= {key: (MEASURE_NAMES[key], lambda v: percent(v, 2)) for key in (*SHOWN, "fp_rate")}
    coverage_columns = {
        "method": ("Interval", str),
        "minority_rows": ("Minority rows", number),
        "repeats": ("Trials", lambda count: number(count) if count else "exact"),
        "coverage": ("Coverage", percent),
        "width": ("Mean width", fixed(3)),
    }
    setting = f"{coverage.rows.iloc[0]:,} rows, nominal level {coverage.nominal.iloc[0]:.0%}"
    return {
        "counterexample_plots": _counterexamples(counterexamples, fold_counterexample),
        "coverage_curves": _coverage(coverage),
        "counterexamples": Printed(RECONSTRUCTED, formatted(counterexamples, columns)),
        "coverage": Printed(
            f"Coverage: {setting}.",
            formatted(coverage.sort_values("method", kind="stable"), coverage_columns),
        ),
    }


def _counterexamples(matrices: pd.DataFrame, folds: pd.DataFrame) -> Plot:
    figure, axes = new_plot(5, 2, 2, note=RECONSTRUCTED)
    places = np.arange(len(SHOWN))
    for panel, (slide, title) in zip(axes, SLIDES.items(), strict=False):
        rows = matrices[matrices.slide == slide].to_dict("records")
        for row, offset, colour in zip(rows, (-0.2, 0.2), (BLUE, VERMILION), strict=True):
            heights, label = [row[key] for key in SHOWN], f"{row['side']} classifier"
            bars = panel.bar(places + offset, heights, 0.38, color=colour, label=label)
            panel.bar_label(bars, fmt=lambda v: f"{100 * v:.3g}", fontsize=7)
        panel.set_xticks(places, ["accuracy", "precision", "recall", "specificity"])
        panel.set(title=f"Slide {slide}: {title}", ylim=(0, 1.12))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    _folds(axes[3], folds)
    figure.legend_below(axes)
    return figure


def _folds(panel: Any, folds: pd.DataFrame) -> None:
    groups = folds.groupby("classifier")
    for place, ((_, part), colour) in enumerate(zip(groups, (BLUE, VERMILION), strict=True)):
        panel.plot(place + (part.fold - 8) * 0.045, part.difference, "o", color=colour, ms=3.5)
        ends = part.low.iloc[0], part.high.iloc[0]
        panel.plot([place + 0.25] * 2, ends, "k_-", label="t interval")
    panel.axhline(0, color=GREY, linewidth=0.6, linestyle=":")
    panel.set_xticks([0, 1], ["classifier 1", "classifier 2"])
    panel.set(title="Slide 14: equal t intervals", ylabel="each fold's difference, points")


def _coverage(coverage: pd.DataFrame) -> Plot:
    figure, axes = new_plot(2.9, 1, 2, sharex=True)
    for method, style in line_styles(coverage.method).items():
        part = coverage[coverage.method == method]
        error = 2 * np.sqrt(part.coverage * (1 - part.coverage) / part.repeats.replace(0, np.inf))
        axes[0].errorbar(part.minority_rows, part.coverage, error, elinewidth=0.7, **style)
        axes[1].plot(part.minority_rows, part.width, **style)
    axes[0].axhline(coverage.nominal.iloc[0], color=GREY, linewidth=0.6, linestyle=":")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    sizes = coverage.minority_rows.unique()
    for panel, title in zip(axes, ("Coverage", "Mean width"), strict=True):
        panel.set(title=title, xscale="log", xlabel=f"minority rows, of {coverage.rows.iloc[0]:,}")
        panel.set_xticks(sizes, map(str, sizes))
        panel.minorticks_off()
    axes[0].invert_xaxis()
    figure.legend_below(axes)
    return figure
