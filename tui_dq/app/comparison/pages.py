"""The compare screen's pages. The verdict is on all of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rich.segment import Segment

from tui_dq.comparing.measures import Measure, measures_of
from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.charts import GAP, draw_charts, draw_legend, draw_summary, draw_verdicts
from tui_dq.drawing.maps.bias import draw_bias_maps
from tui_dq.drawing.spacing import clamp
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, centred, padded, side_by_side, space, width_of
from tui_dq.studies.charts import Chart, curve_charts, spread_chart
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.sweep_charts import sweep_charts
from tui_dq.text.titles import bands_in_words
from tui_dq.world.world import Cell

CHART_WIDTH, CHART_HEIGHT = 36, 9
ROOMY_WIDTH, ROOMY_HEIGHT, DETAILS_HEIGHT = 170, 46, 10
VERDICT_HEIGHT = 10
SPREAD_MEASURES = (Measure.START_ERROR, Measure.EARNED, Measure.POLICY_VALUE)


@dataclass
class Choices:
    """What the user has turned to."""

    page: int = 0
    intervals: bool = False
    spread: bool = False
    middle: Cell | None = None
    first_row: int = 0


def draw_page(
    result: Comparison | Sweep, choices: Choices, width: int, height: int, styles: Styles
) -> tuple[str, Block]:
    """Which page this is, and its lines."""
    blocks = draw_verdicts(result, min(width, 150), styles, choices.intervals)
    if choices.intervals:
        return "intervals", _scrolled(
            [line for each in blocks for line in (*each, [])][:-1], choices, height, styles
        )
    is_roomy = isinstance(result, Comparison) and width >= ROOMY_WIDTH and height >= ROOMY_HEIGHT
    verdict, most = blocks[0], height - CHART_HEIGHT - 1 - (DETAILS_HEIGHT + 2 if is_roomy else 0)
    if len(verdict) > most:
        verdict = [*verdict[: most - 1], [Segment("Press i for the rest.", styles.dim)]]
    # The charts keep their size while the verdict's length changes with the numbers.
    below = padded(verdict, min(max(len(verdict), VERDICT_HEIGHT), most))
    if isinstance(result, Comparison) and is_roomy:
        table = _table(result, 0, width * 3 // 5, DETAILS_HEIGHT, styles)
        left = max(map(width_of, table)) + GAP
        maps = draw_bias_maps(result, max(width - left, 1), DETAILS_HEIGHT + 1, styles, choices.middle)
        below = [*padded(side_by_side(table, left, maps, styles), DETAILS_HEIGHT + 2), *below]
    room = height - len(below) - 1
    pages = _pages(result, choices, width, room, styles)
    name, draw = pages[choices.page % len(pages)]
    where = f"{name} {choices.page % len(pages) + 1}/{len(pages)}"
    return where, [*padded(draw(), room), [], *below]


def _scrolled(block: Block, choices: Choices, height: int, styles: Styles) -> Block:
    if len(block) <= height:
        return block
    first = clamp(choices.first_row, 0, len(block) - height + 1)
    return [*block[first : first + height - 1], [Segment("↑ ↓ for more rows", styles.dim)]]


def _pages(
    result: Comparison | Sweep, choices: Choices, width: int, height: int, styles: Styles
) -> list[tuple[str, Callable[[], Block]]]:
    across = min(3, (width + GAP) // (CHART_WIDTH + GAP))
    count = across * min(2, max((height - 1) // CHART_HEIGHT, 1))
    is_sweep = isinstance(result, Sweep)
    if isinstance(result, Sweep):
        curves, each_run = sweep_charts(result), []
    else:
        curves = curve_charts(result, choices.spread)
        each_run = [spread_chart(result, each) for each in measures_of(result) if each in SPREAD_MEASURES]
    charts = curves + each_run
    bands = bands_in_words(choices.spread and not is_sweep)
    legend = [centred(line, width, styles) for line in draw_legend(bands, width, styles)]

    def grid(some: list[Chart]) -> Block:
        room = max(height - len(legend), 1)
        return [*padded(draw_charts(some, across, width, room, styles), room), *legend]

    def bias_map(comparison: Comparison) -> Block:
        maps = draw_bias_maps(comparison, width, height, styles, choices.middle)
        return _in_the_middle(maps, width, height, styles)

    def table() -> Block:
        return _in_the_middle(_table(result, choices.first_row, width, height, styles), width, height, styles)

    pages: list[tuple[str, Callable[[], Block]]] = [
        ("curves" if first < len(curves) else "each run", partial(grid, charts[first : first + count]))
        for first in range(0, len(charts), count)
    ]
    if isinstance(result, Comparison):
        pages.append(("bias map", partial(bias_map, result)))
    return [*pages, ("table", table)]


def _table(result: Comparison | Sweep, first_row: int, width: int, height: int, styles: Styles) -> Block:
    heading, *rows = draw_summary(result, width, styles)
    first_row = clamp(first_row, 0, len(rows) - height + 2)
    more = [[Segment("↑ ↓ for more rows", styles.dim)]] if len(rows) > height - 1 else []
    return [heading, *rows[first_row : first_row + height - 1 - len(more)], *more]


def _in_the_middle(block: Block, width: int, height: int, styles: Styles) -> Block:
    indent = space(max(width - max(map(width_of, block)), 0) // 2, styles)
    return [*([] for _ in range((height - len(block)) // 2)), *([indent, *line] for line in block)]
