"""The page that `falldown evaluate` writes."""

from collections.abc import Mapping, Sequence

from falldown.cli.page_writer import Rows, write_page
from falldown.evaluation.summary import Evaluation
from falldown.io.files import FilePath
from falldown.plots.axes import short_label
from falldown.plots.roc_curves import draw_roc
from falldown.plots.style import BELOW, line_styles, new_plot

MOST_CURVES = 14  # keeps a page under 500 kB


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
    figure.legend(lines, map(short_label, drawn), loc=BELOW, ncols=3)
    caption = (
        "ROC curves, bold where confident, and CAUC against AveD for those that have such a part."
    )
    if len(drawn) < len(results):
        caption += f" The first {MOST_CURVES} columns are drawn."
    write_page(path, "Evaluation", {caption: figure}, rows, notes)
