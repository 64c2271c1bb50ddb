"""A comparison or a sweep as a figure for a slide. Only this module imports Matplotlib."""

import io
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from tui_dq.comparing.provenance import input_files
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.sweep import Sweep
from tui_dq.errors import InputError
from tui_dq.runs.curves import Series
from tui_dq.saving import check_not_input, write_bytes
from tui_dq.shell import command_line
from tui_dq.studies.charts import Chart, overview_charts, sweep_charts
from tui_dq.text.comparison import provenance_in_words
from tui_dq.text.sweep import sweep_headline
from tui_dq.text.titles import bands_in_words
from tui_dq.text.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".svg", ".png", ".pdf")
# From Okabe and Ito's palette for colour-blind readers. Dashes tell the lines apart in grey too.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DASHES = ("-", (0, (6, 1.5)), (0, (3, 1, 1, 1)), (0, (1.5, 1)), (0, (8, 1, 1, 1, 1, 1)))
STYLE: dict[Any, Any] = {
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "svg.fonttype": "none",
    "text.parse_math": False,  # A $ in a name is a dollar.
    "text.usetex": False,
}


def check_figure(path: Path | None = None) -> None:
    """Refuse, before any work is done, a figure that could not be made."""
    if path is not None and path.suffix.lower() not in FORMATS:
        raise InputError(f"A figure's name must end in .svg, .png or .pdf, unlike {path.name!r}.")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        install = command_line([sys.executable, "-m", "pip", "install", "matplotlib"])
        raise InputError(f"Figures need Matplotlib. Run: {install}") from None


def draw_figure(
    result: ComparisonResults | Sweep, path: Path | None = None, spread: bool = False
) -> "Figure":
    """A 16:9 figure with the verdict as its title. It is also saved, if there is a path."""
    check_figure(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if isinstance(result, Sweep):
        plan, charts, headline = result.base, sweep_charts(result), sweep_headline(result).rstrip(":")
    else:
        plan, charts = result.plan, overview_charts(result, spread)
        headline = Verdict(result).headline if len(plan.learners) > 1 else f"{plan.runs:,} runs"
    with rc_context(STYLE):
        figure = Figure(figsize=(13.33, 7.5), layout="constrained")
        rows = -(-len(charts) // 3)
        for index, chart in enumerate(charts, 1):
            _draw(figure.add_subplot(rows, -(-len(charts) // rows), index), chart)
        figure.suptitle(_in_even_lines(f"{plan.world.name}: {headline}", 105), size=15, weight="bold")
        keys = [
            _line(figure.axes[0], Series(index, plan.x[:0], np.zeros(0)), "")
            for index in range(len(plan.learners))
        ]
        keys += figure.axes[0].plot([], [], color="0.3", linestyle=":")
        labels = [*(learner.title for learner in plan.learners), "true or best value"]
        bands = bands_in_words(spread and isinstance(result, ComparisonResults))
        note = f"Bands are {bands}. {provenance_in_words(plan)}"
        legend = figure.legend(
            keys,
            labels,
            loc="outside lower center",
            ncols=min(len(labels), 5),
            frameon=False,
            title_fontsize=9,
        )
        legend.set_title(_in_even_lines(note, 190))
        if path is not None:
            check_not_input(path, input_files(plan))
            figure.savefig(image := io.BytesIO(), format=path.suffix[1:].lower(), dpi=150)
            write_bytes(path, image.getvalue())
    return figure


def _in_even_lines(text: str, widest: int) -> str:
    """Wrapped as narrowly as it can be without another line, so that no word is left alone."""
    lines = len(textwrap.wrap(text, widest))
    widths = range(min(len(text) // lines, widest), widest + 1)
    return textwrap.fill(text, next(each for each in widths if len(textwrap.wrap(text, each)) <= lines))


def _draw(axes: "Axes", chart: Chart) -> None:
    axes.set_title(chart.title, fontsize=13)
    axes.set_title(chart.note, loc="right", fontsize=10, weight="normal", color="0.4")
    axes.set(xlabel=chart.x_label, xlim=chart.x_range)
    axes.grid(alpha=0.25)
    if isinstance(chart.truth, Series):
        axes.plot(chart.truth.x, chart.truth.y, color="0.3", linestyle=":")
    elif chart.truth is not None:
        axes.axhline(chart.truth, color="0.3", linestyle=":")
    if chart.y_range:
        low, high = chart.y_range
        axes.set_ylim(low - (high - low) / 20, high + (high - low) / 20)
    if chart.why_empty:
        axes.set_yticks([])
        axes.text(0.5, 0.5, chart.why_empty, transform=axes.transAxes, ha="center", color="0.4")
    for series in chart.series:
        known = np.isfinite(series.y)  # Matplotlib would break the line at a NaN, and hide a lone point.
        x = series.x[known]
        line = _line(axes, Series(series.learner, x, series.y[known]), "o" if len(x) <= 20 else "")
        line.set_clip_on(chart.y_range is not None)
        if series.low is not None and series.high is not None:
            axes.fill_between(
                x, series.low[known], series.high[known], color=line.get_color(), alpha=0.2, linewidth=0
            )


def _line(axes: "Axes", series: Series, marker: str) -> Any:
    colour, dashes = COLOURS[series.learner % len(COLOURS)], cast(Any, DASHES[series.learner % len(DASHES)])
    return axes.plot(series.x, series.y, color=colour, linestyle=dashes, linewidth=2, marker=marker)[0]
