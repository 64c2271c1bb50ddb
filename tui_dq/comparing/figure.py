"""A comparison or a sweep as a figure for a slide or a paper. Only this module imports Matplotlib."""

import io
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_dq.comparing.charts import Chart, Names, charts_of
from tui_dq.comparing.plan import Plan, input_files, provenance_in_words
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.scoreboard import sweep_headline
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.verdict import Verdict
from tui_dq.learning.learner import colours_of, full_names
from tui_dq.runs.curves import Series, bands_in_words
from tui_dq.support.errors import InputError
from tui_dq.support.saving import check_not_input, write_bytes
from tui_dq.support.shell import command_line, install_advice
from tui_dq.support.words import counted, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".svg", ".png", ".pdf")
# The first seven are Okabe and Ito's, for colour-blind readers. Dashes and markers work in grey too.
COLOURS = (
    "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000",
    "#882255", "#7F7F19", "#332288",
)  # fmt: skip
DASHES = ("-", (0, (6, 1.5)), (0, (3, 1, 1, 1)), (0, (2.5, 1.5)), (0, (8, 1, 1, 1, 1, 1)))
MARKERS = "os^DvPX*<>h"  # One more than the colours, so that no two of 64 learners have both alike.
FEW_POINTS, MARKERS_ON_A_CURVE = 20, 5
HEADLINE_PER_INCH = 22  # characters, in about three lines; a longer verdict would crowd out the charts
WIDEST, PANEL = 13.33, (4.4, 3.3)  # in inches
STYLE: dict[Any, Any] = {
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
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
        raise InputError(f"Figures need Matplotlib. {install_advice('matplotlib')}") from None


def draw_figure(
    result: ComparisonResults | Sweep,
    path: Path | None = None,
    spread: bool = False,
    chart: Names = None,
    title: str | None = None,
) -> "Figure":
    """The picked charts, or else the first. It is saved if there is a path."""
    check_figure(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    plan = result.base if isinstance(result, Sweep) else result.plan
    charts = charts_of(result, chart, spread)
    rows = -(-len(charts) // (3 if len(charts) <= 6 else 4))
    columns = -(-len(charts) // rows)
    width, height = min(PANEL[0] * columns + 2.6, WIDEST), PANEL[1] * rows + 2
    title = f"{plan.world.name}: {_headline(result, width)}" if title is None else str(title)
    with rc_context(STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        for index, each in enumerate(charts, 1):
            _draw(figure.add_subplot(rows, columns, index), each, colours_of(plan.learners), width / columns)
        if lines := [
            _in_even_lines(printable(line), int(7.9 * width)) for line in title.splitlines() if line.strip()
        ]:
            figure.suptitle("\n".join(lines), size=15, weight="bold")
        _add_legend(figure, plan, charts, _note(result, plan, charts, spread))
        if path is not None:
            check_not_input(path, input_files(plan))
            figure.savefig(image := io.BytesIO(), format=path.suffix[1:].lower(), dpi=300)
            write_bytes(path, image.getvalue())
    return figure


def _headline(result: ComparisonResults | Sweep, inches: float) -> str:
    if isinstance(result, Sweep):
        return sweep_headline(result)
    if len(result.results) > 1 and len(headline := Verdict(result).headline) <= HEADLINE_PER_INCH * inches:
        return headline
    return f"{counted(result.runs, 'run')} of {result.plan.horizon}"


def _add_legend(figure: "Figure", plan: Plan, charts: list[Chart], note: str) -> None:
    """The learners' lines, under a note on what made the figure."""
    from matplotlib.lines import Line2D

    has_markers = any(_has_markers(chart, len(plan.learners)) for chart in charts)
    keys = [
        Line2D([], [], **_pen(index, colours_of(plan.learners), has_markers))
        for index in range(len(plan.learners))
    ]
    labels = full_names(plan.learners)
    if any(chart.truth is not None for chart in charts):
        keys.append(Line2D([], [], color="0.3", linestyle=":"))
        labels.append("true or best value")
    width = figure.get_figwidth()
    columns = max(1, min(len(labels), int(width / (0.75 + 0.085 * max(map(len, labels))))))
    legend = figure.legend(
        keys,
        labels,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=11,
        title_fontsize=9,
        handlelength=3,
        columnspacing=1.2,
    )
    legend.set_title(_in_even_lines(note, int(14 * width)))


def _note(result: ComparisonResults | Sweep, plan: Plan, charts: list[Chart], spread: bool) -> str:
    """What the bands are, and the flags that made the figure."""
    spread &= not isinstance(result, Sweep)
    note = f"{counted(plan.runs, 'seed')} of {plan.horizon}. "
    if any(series.low is not None for chart in charts for series in chart.series):
        note += f"{'Bars' if charts[0].x_names else 'Bands'} are {bands_in_words(spread)}. "
        if spread and any(chart.is_percent for chart in charts):
            note += f"For wrong first actions they are {bands_in_words(False)}. "
    note += provenance_in_words(plan)
    return f"{note} {command_line(['--sweep', result.text])}" if isinstance(result, Sweep) else note


def _in_even_lines(text: str, widest: int) -> str:
    """Wrapped as narrowly as it can be without another line, so that no word is left alone."""
    lines = len(textwrap.wrap(text, widest))
    widths = range(min(len(text) // lines, widest), widest + 1)
    return textwrap.fill(text, next(each for each in widths if len(textwrap.wrap(text, each)) <= lines))


def _draw(axes: "Axes", chart: Chart, colours: tuple[int, ...], inches: float) -> None:
    if inches < PANEL[0]:  # There is no room for the note beside the title.
        axes.set_title(chart.title, fontsize=12, pad=18)
        axes.text(0, 1.02, chart.note, transform=axes.transAxes, va="bottom", fontsize=10, color="0.4")
    else:
        axes.set_title(chart.title, fontsize=13)
        axes.set_title(chart.note, loc="right", fontsize=10, weight="normal", color="0.4")
    axes.grid(alpha=0.25)
    if isinstance(chart.truth, Series):
        axes.plot(chart.truth.x, chart.truth.y, color="0.3", linestyle=":")
    elif chart.truth is not None:
        axes.axhline(chart.truth, color="0.3", linestyle=":")
    for series in chart.series:
        _draw_series(axes, chart, series, colours)
    _set_scales(axes, chart)
    if chart.why_empty:
        axes.set_yticks([])
        why = textwrap.fill(chart.why_empty, 30)
        axes.text(0.5, 0.5, why, transform=axes.transAxes, ha="center", color="0.4")
    if chart.captions:
        versions = [textwrap.wrap(caption, int(12 * inches)) for caption in chart.captions]
        lines = next((each for each in versions if len(each) <= 3), versions[-1])
        axes.annotate(
            "\n".join(lines),
            (0.5, 0),
            (0, -3),
            xycoords=axes.xaxis.label,
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=9,
            color="0.3",
        )


def _set_scales(axes: "Axes", chart: Chart) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    left, right = chart.x_range
    axes.set(xlabel=chart.x_label, xlim=chart.x_range)
    if chart.x_names:
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if len("".join(chart.x_names)) > 24 else {}
        axes.set_xticks(range(len(chart.x_names)), chart.x_names, **slant)
    elif 0 < 50 * left <= right:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    elif all((series.x % 1 == 0).all() for series in chart.series):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if chart.is_percent:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(PercentFormatter())
    if chart.y_range:
        low, high = chart.y_range
        axes.set_ylim(low - (high - low) / 20, high + (high - low) / 20)


def _draw_series(axes: "Axes", chart: Chart, series: Series, colours: tuple[int, ...]) -> None:
    learners = len(colours)
    known = np.isfinite(series.y)  # Matplotlib would break the line at a NaN, and hide a lone point.
    x, y = series.x[known], series.y[known]
    pen = _pen(series.learner, colours, _has_markers(chart, learners))
    if chart.x_names and series.high is not None:
        # Nothing lies between named values, so no line joins them. Learners stand side by side.
        shift = 0.5 * (series.learner - np.mean([each.learner for each in chart.series])) / learners
        pen["linestyle"] = "none"
        axes.errorbar(x + shift, y, series.high[known] - y, capsize=3, **pen)
        return
    # Each learner's markers begin at a different point, so that none hides another's.
    stride = 1 if len(x) <= FEW_POINTS else len(x) // MARKERS_ON_A_CURVE
    markevery = ((2 * series.learner + 1) * stride // (2 * learners), stride)
    axes.plot(x, y, markevery=markevery, clip_on=chart.y_range is not None or not len(x), **pen)
    if series.low is not None and series.high is not None:
        axes.fill_between(
            x, series.low[known], series.high[known], color=pen["color"], alpha=0.2, linewidth=0
        )


def _has_markers(chart: Chart, learners: int) -> bool:
    return learners > 3 or any(np.isfinite(series.y).sum() <= FEW_POINTS for series in chart.series)


def _pen(learner: int, colours: tuple[int, ...], has_markers: bool) -> dict[str, Any]:
    return {
        "color": COLOURS[colours[learner]],
        "linestyle": DASHES[learner % len(DASHES)],
        "linewidth": 1.6,
        "markersize": 6,
        "markerfacecolor": "white",  # A filled marker would be lost in a noisy curve.
        "marker": MARKERS[learner % len(MARKERS)] if has_markers else "",
    }
