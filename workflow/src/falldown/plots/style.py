"""The one style of all figures."""

import io
import textwrap
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, NullFormatter
from matplotlib.transforms import Bbox

# Okabe and Ito's colours, which stay distinct under colour blindness. Shapes differ too.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#666666"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, "black", SKY, ORANGE)
MARKERS = "os^DvPX*"  # one more than the colours, so that no pair comes again soon
BELOW: Any = "outside lower center"
USUAL_FONT = 8.5  # points, for which the figures' heights are given
WIDTH = 7.2  # inches: that of a page's text
# The workflow replaces these by the config's.
SIZES = {"width": WIDTH, "font_size": USUAL_FONT}

SETTINGS: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "figure.labelsize": "medium",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "falldown",
    "text.parse_math": False,  # a $ in a user's name is a dollar sign
}


class Plot(Figure):
    """A figure whose files are the same on every run."""

    caveat = ""  # what was fitted, reconstructed or substituted

    def save(self, path: Path) -> None:
        """A PNG stands alone, so it gets the caveat. Other formats leave that to a caption."""
        # Matplotlib labels a logarithmic axis in maths notation, which is turned off above.
        for axis in (axis for panel in self.axes for axis in (panel.xaxis, panel.yaxis)):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter(NullFormatter())
        if layout := self.get_layout_engine():
            layout.execute(self)
            self.set_layout_engine(None)  # every format keeps this layout
        if path.suffix == ".png":
            self._save_with_caveat(path)
        elif path.suffix == ".pdf":
            self.savefig(path, metadata={"CreationDate": None, "Subject": self.caveat})
        else:
            self.savefig(path, metadata={"Date": None, "Description": self.caveat})

    def _save_with_caveat(self, path: Path) -> None:
        (width, height), size = self.get_size_inches(), 0.9 * SIZES["font_size"]
        lines = textwrap.wrap(self.caveat, int(width * 72 / (0.55 * size)))
        strip = 1.4 * size / 72 * len(lines)
        for legend in self.legends:  # or it would sink into the strip, with the picture's edge
            legend.set_bbox_to_anchor((0, 0, 1, 1), self.transFigure)
        note = self.text(
            0.99, 0, "\n".join(lines), size=size, ha="right", va="top", color=GREY, style="italic"
        )
        about = {"Caveat": self.caveat, "Share": str(height / (height + strip))}
        self.savefig(path, bbox_inches=Bbox([[0, -strip], [width, height]]), metadata=about)
        note.remove()

    def svg(self) -> str:
        text = io.StringIO()
        self.savefig(
            text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Type", "Format"))
        )
        return text.getvalue()[text.getvalue().index("<svg") :]

    def legend_below(self, axes: Any, columns: int = 4) -> None:
        """One legend for the labels in any of the panels."""
        entries: dict[str, Any] = {}
        for panel in np.ravel(axes):
            handles, labels = panel.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
        self.legend(entries.values(), entries.keys(), loc=BELOW, ncols=columns)


def new_plot(
    height: float, rows: int = 1, columns: int = 1, *, note: str = "", **options: Any
) -> tuple[Plot, Any]:
    """A figure and its panels, as a flat array. The note says what was fitted or substituted.

    This sets the style of the whole process, because Matplotlib reads it until a figure is saved.
    So it is for studies and pages, and the public plots never call it.
    """
    matplotlib.rcParams.update(SETTINGS | {"font.size": SIZES["font_size"]})
    size = SIZES["width"], height * SIZES["font_size"] / USUAL_FONT
    figure = Plot(figsize=size, layout="constrained")
    figure.caveat = " ".join(note.split())
    return figure, figure.subplots(rows, columns, squeeze=False, **options).ravel()


def panels(
    count: int, row_height: float, *, most_columns: int = 3, **options: Any
) -> tuple[Plot, Any]:
    """A grid with exactly `count` panels."""
    columns = min(count, most_columns)
    rows = -(-count // columns)
    figure, axes = new_plot(row_height * rows + 0.7, rows, columns, **options)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def line_styles(names: Any) -> dict[Any, dict[str, Any]]:
    """A colour, a shape and a label for each distinct name, in order."""
    styles = zip(dict.fromkeys(names), cycle(COLOURS), cycle(MARKERS))
    return {name: {"color": c, "marker": m, "label": str(name)} for name, c, m in styles}
