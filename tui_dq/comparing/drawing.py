"""Charts, tables and maps of bias as lines of text, for the compare screen and the compare command."""

import re
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.comparing.charts import Chart, overlap_captions
from tui_dq.comparing.judgement import TIE, UNCLEAR
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.scoreboard import (
    MOST_IN_PAIRS,
    NOT_JUDGED,
    Scoreboard,
    Table,
    scoreboard,
    summary,
    sweep_summary,
    tuned_scoreboard,
)
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.tuning import Tuning
from tui_dq.comparing.verdict import Verdict, tuned_headline
from tui_dq.drawing.maps.cells import number_width
from tui_dq.drawing.maps.render import Sheet, Values, draw_map, fit_window
from tui_dq.drawing.maps.scale import draw_ramp, number_format, scale_of
from tui_dq.drawing.plot import count_label, draw_title, plot
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    beside,
    heading,
    padded,
    ruled,
    width_of,
    wrapped,
)
from tui_dq.learning.learner import short_names
from tui_dq.support.words import round_number
from tui_dq.world.world import Cell

GAP = 3
MAP_GAP, NARROWEST_MAP = 2, 12


def draw_charts(charts: Sequence[Chart], across: int, width: int, height: int, styles: Styles) -> Block:
    """A grid that fills the given size."""
    across = min(across, len(charts))
    rows = -(-len(charts) // across)
    each_width, each_height = (width + GAP) // across - GAP, height // rows
    room = each_height - (rows > 1)  # A blank line parts the rows.
    blocks = [padded(_draw_chart(chart, each_width, room, styles), each_height) for chart in charts]
    return [
        line
        for first in range(0, len(blocks), across)
        for line in beside(blocks[first : first + across], each_width, GAP, styles)
    ]


def _draw_chart(chart: Chart, width: int, height: int, styles: Styles) -> Block:
    top = _draw_chart_title(chart, width, styles)
    if chart.why_empty:
        return [*top, *wrapped(chart.why_empty, width, styles.dim)]
    hidden = overlap_captions(chart.series, chart.names, chart.y_range)
    texts = [" ".join([*hidden, *chart.captions[:1]]), *(chart.captions or [""])]
    versions = [wrapped(text, width, styles.dim) if text else [] for text in texts]
    is_count = chart.x_label in ("step", "episode")
    caption = next((each for each in versions if len(each) <= height // 4), versions[-1])
    dots = plot(
        chart.series,
        width,
        height - len(top) - len(caption),
        styles,
        truth=chart.truth,
        x_range=chart.x_range,
        x_label=f"{chart.x_label}s" if is_count else chart.x_label,
        x_text=count_label if is_count else round_number,
        y_range=chart.y_range,
        y_unit="%" if chart.is_percent else "",
        x_names=chart.x_names,
        names=chart.names,
        truth_name=chart.truth_name,
    )
    return [*top, *dots, *caption]


def _draw_chart_title(chart: Chart, width: int, styles: Styles) -> Block:
    """With what the vertical axis measures, if that fits on the title's line."""
    note = "" if chart.note == chart.truth_name else chart.note
    title = [Segment(chart.title, styles.bold), Segment(f": {chart.meaning}", styles.text)]
    if chart.meaning and width_of(title) + cell_len(note) + 3 <= width:
        return [ruled(title, width, styles, note)]
    return draw_title(chart.title, note, width, styles)


def draw_legend(bands: str, width: int, styles: Styles) -> Block:
    """The curves bear their names, so only the bands need a key."""
    return wrapped(f"Bands: {bands}.", width, styles.dim)


def draw_scoreboard(board: Scoreboard, width: int, styles: Styles) -> Block:
    """Each learner's name is in its colour, and what names no winner is dim."""
    named = {name: styles.learner(index, bold=True) for index, name in enumerate(board.names)}
    named |= dict.fromkeys((TIE, UNCLEAR, NOT_JUDGED), styles.dim)
    block: Block = []
    for table in board.tables:
        for row, cells in enumerate(table):
            plain = styles.dim if row < board.title_rows else styles.text
            block.append([Segment(cell, named.get(cell.strip(), plain)) for cell in cells])
        block.append([])
    return block[:-1] + draw_footnotes([board.key], width, styles)


def draw_footnotes(notes: Sequence[str], width: int, styles: Styles) -> Block:
    return wrapped(text, width, styles.dim) if (text := " ".join(notes).strip()) else []


def draw_tuning(plan: Plan, tuning: Tuning, width: int, styles: Styles) -> Block:
    board = draw_scoreboard(tuned_scoreboard(plan, tuning, width), width, styles)
    return [*wrapped(tuned_headline(plan, tuning), width, styles.bold), [], *board]


def draw_details(verdict: Verdict, width: int, styles: Styles) -> Block:
    """The final results, the start's bias, and any gaps that the scoreboard has no room for."""
    comparison = verdict.comparison
    block = draw_summary(comparison, width, styles)
    if verdict.bias:
        block += [[], *wrapped(verdict.bias, width, styles.text)]
    if len(comparison.results) > MOST_IN_PAIRS:
        gaps = scoreboard(comparison, verdict.judgement, width, in_pairs=True)
        block += [[], *draw_scoreboard(gaps, width, styles)]
    return block


def draw_summary(result: ComparisonResults | Sweep, width: int, styles: Styles) -> Block:
    """The final results, with their spread over the runs if there is room."""
    if isinstance(result, Sweep):
        return _in_sections(sweep_summary(result), 2, short_names(result.base.learners), width, styles)
    names = short_names(result.plan.learners)
    wide = draw_table(_aligned_at_margins(summary(result, with_spread=True), 1), styles, names)
    if width_of(wide[0]) <= width:
        return wide
    return _in_sections(summary(result, with_spread=False), 1, names, width, styles)


def _in_sections(table: Table, fixed: int, names: Sequence[str], width: int, styles: Styles) -> Block:
    """Columns that do not fit go on below, again after the first `fixed` columns."""
    aligned = _aligned_at_margins(table, fixed)
    widths = [max(map(cell_len, column)) + 2 for column in zip(*aligned, strict=True)]
    end = fixed + 1
    while end < len(widths) and sum(widths[: end + 1]) <= width:
        end += 1
    block = draw_table([row[:end] for row in aligned], styles, names)
    if end >= len(widths):
        return block
    return [
        *block,
        [],
        *_in_sections([row[:fixed] + row[end:] for row in table], fixed, names, width, styles),
    ]


def _aligned_at_margins(table: Table, fixed: int) -> Table:
    """Below the first row and after the first `fixed` columns, each cell's first number ends at one place."""
    titles, *rows = (list(row) for row in table)
    for column in range(fixed, len(titles)):
        lengths = [len(re.split("[± ]", row[column])[0]) for row in rows]
        for row, length in zip(rows, lengths, strict=True):
            row[column] = " " * (max(lengths) - length) + row[column]
    return [titles, *rows]


def draw_table(table: Table, styles: Styles, names: Sequence[str] = ()) -> Block:
    """A cell that is one of the learners' `names` has that learner's colour."""
    colours = {name: styles.learner(index, bold=True) for index, name in enumerate(names)}
    widths = [max(map(cell_len, column)) + 2 for column in zip(*table, strict=True)]
    return [
        [
            Segment(
                set_cell_size(text, width),
                colours.get(text, styles.bold if row == 0 else styles.dim if column == 0 else styles.text),
            )
            for column, (text, width) in enumerate(zip(cells, widths, strict=True))
        ]
        for row, cells in enumerate(table)
    ]


def draw_bias_maps(
    comparison: ComparisonResults, width: int, height: int, styles: Styles, middle: Cell | None = None
) -> Block:
    """A level that is too large shows the part around `middle`, or around the start."""
    world = comparison.plan.world
    if comparison.solution is None:
        return [
            heading("Mean signed bias", width, styles),
            *wrapped(comparison.why_unsolved, width, styles.dim),
        ]
    everyone = comparison.results[: max((width + MAP_GAP) // (NARROWEST_MAP + MAP_GAP), 1)]
    count = len(everyone)
    room = (width + MAP_GAP) // count - MAP_GAP
    window, size = fit_window(world, room, height - 2, middle)
    above, larger = fit_window(world, width, (height - 1) // count - 1, middle)
    is_stacked = above.is_whole and (not window.is_whole or larger.detail > size.detail)
    if is_stacked:
        window, size, room = above, larger, width
    states, reachable = window.patch.states, comparison.solution.reachable
    biases = [np.where(reachable[states], results.bias_by_state[states], np.nan) for results in everyone]
    scale, span = scale_of(np.concatenate(biases)), min(max(window.columns * size.width, 24), room)
    as_text = number_format(scale, min(number_width(size), 6))
    maps = []
    for index, bias in enumerate(biases):
        title = [Segment(short_names(comparison.plan.learners)[index], styles.learner(index, bold=True))]
        part = "" if window.is_whole else window.extent(span - width_of(title) - 3)
        cells = draw_map(window, size, styles, Values(Sheet(bias, bias[:, None], None), scale, as_text))
        maps.append([ruled(title, span, styles, part), *cells])
    lines = [line for each in maps for line in each] if is_stacked else beside(maps, span, MAP_GAP, styles)
    whole_width = max(map(width_of, lines))
    margin = Segment(" " * ((width - whole_width) // 2), styles.text)
    return [*([margin, *line] for line in lines), draw_ramp("Mean signed bias", scale, width, styles)]
