"""Charts, tables and verdicts as lines of text, for the compare screen and the compare command."""

import re
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.axes import count_label
from tui_dq.drawing.plot import draw_title, plot
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    beside,
    padded,
    right,
    ruled,
    side_by_side,
    space,
    width_of,
    wrapped,
)
from tui_dq.formatting import round_number
from tui_dq.studies.charts import Chart
from tui_dq.studies.comparison import Comparison
from tui_dq.text.captions import overlap_captions
from tui_dq.text.comparison import Table, summary
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import COLUMN_GAP, LOWER, NOT_JUDGED, WORKING, scoreboard
from tui_dq.text.sweep import sweep_answers, sweep_headline, sweep_summary
from tui_dq.text.tuning import tuning_notes
from tui_dq.text.verdict import QUESTIONS, Verdict

GAP, NARROWEST_OUTCOME = 3, 20
INDENT = max(map(len, QUESTIONS)) + 2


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


def draw_summary(result: Comparison | Sweep, width: int, styles: Styles) -> Block:
    """The final results, with their spread over the runs if there is room."""
    if isinstance(result, Sweep):
        return _in_sections(sweep_summary(result), 2, short_names(result.base.learners), width, styles)
    names = short_names(result.plan.learners)
    wide = draw_table(_aligned_at_margins(summary(result, with_spread=True), 1), styles, names)
    if width_of(wide[0]) <= width:
        return wide
    return _in_sections(summary(result, with_spread=False), 1, names, width, styles)


def _aligned_at_margins(table: Table, fixed: int) -> Table:
    """Below the first row and after the first `fixed` columns, each cell's first number ends at one place."""
    titles, *rows = (list(row) for row in table)
    for column in range(fixed, len(titles)):
        lengths = [len(re.split("[± ]", row[column])[0]) for row in rows]
        for row, length in zip(rows, lengths, strict=True):
            row[column] = " " * (max(lengths) - length) + row[column]
    return [titles, *rows]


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


def draw_verdict(result: Comparison | Sweep, width: int, styles: Styles) -> Block:
    """The sentence, the scoreboard and its notes."""
    if isinstance(result, Sweep):
        return wrapped(sweep_headline(result), width, styles.bold) + _answers(
            sweep_answers(result, short_names(result.base.learners)), width, styles
        )
    verdict = Verdict(result)
    return [
        *wrapped(verdict.headline, width, styles.bold),
        *draw_scoreboard(result, verdict, width, styles),
        *draw_verdict_notes(result, verdict, width, styles),
    ]


def draw_verdict_notes(comparison: Comparison, verdict: Verdict, width: int, styles: Styles) -> Block:
    tuned = tuning_notes(comparison.plan, comparison.tuning) if comparison.tuning else []
    return [line for note in (*verdict.notes, *tuned) for line in wrapped(note, width, styles.text)]


def draw_intervals(verdict: Verdict, width: int, styles: Styles) -> list[Block]:
    """A block for each learner after the first."""
    names, blocks = short_names(verdict.comparison.plan.learners), []
    for later in range(1, len(names)):
        table = verdict.gaps(later, names)
        block = wrapped(f"{names[later]} less {names[0]}, with 95% intervals", width, styles.bold)
        figures = draw_table(_aligned_at_margins([row[:2] for row in table], 1), styles)
        indent = width_of(figures[0])
        for line, (*_, outcome) in zip(figures, table, strict=True):
            style = styles.bold if line is figures[0] else styles.text
            words = wrapped(outcome, max(width - indent, NARROWEST_OUTCOME), style)
            block += side_by_side([line], indent, words, styles)
        blocks.append(block)
    return blocks


def draw_scoreboard(
    comparison: Comparison, verdict: Verdict, width: int, styles: Styles, will_tune: bool = False
) -> Block:
    """Each learner's name is in its colour, and figures are aligned on the right."""
    board = scoreboard(comparison, verdict.judgement, comparison.tuning, will_tune, width)
    names = short_names(comparison.plan.learners)
    colours = {name: styles.learner(index, bold=True) for index, name in enumerate(names)}
    has_rows = len(names) > 2  # one for each learner, whose name follows its place
    title_rows = 2 if has_rows else 1
    block: Block = []
    for row, cells in enumerate(board):
        line = []
        for column, cell in enumerate(cells):
            name = cell[3:].strip() if has_rows and column == 0 else cell.strip()
            is_figure = not has_rows and 0 < column <= len(names) + 1
            plain = styles.dim if row < title_rows or name in (WORKING, LOWER, NOT_JUDGED) else styles.text
            text = right(name, cell_len(cell)) if is_figure else cell
            line += [Segment(text, colours.get(name, plain)), space(COLUMN_GAP, styles)]
        block.append(line[:-1])
    return block


def _answers(answers: list[tuple[str, str]], width: int, styles: Styles) -> Block:
    return [
        [space(INDENT, styles) if number else Segment(question.ljust(INDENT), styles.bold), *line]
        for question, text in answers
        for number, line in enumerate(wrapped(text, width - INDENT, styles.text))
    ]
