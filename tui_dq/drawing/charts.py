"""Charts, tables and verdicts as lines of text, for the compare screen and the compare command."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.plot import draw_title, plot
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    beside,
    padded,
    space,
    width_of,
    wrapped,
)
from tui_dq.formatting import round_number, short_count
from tui_dq.studies.charts import Chart
from tui_dq.studies.comparison import Comparison
from tui_dq.text.comparison import Table, summary
from tui_dq.text.scoreboard import as_lines, scoreboard
from tui_dq.text.sweep import sweep_answers, sweep_headline, sweep_summary
from tui_dq.text.tuning import tuning_notes
from tui_dq.text.verdict import QUESTIONS, Verdict

GAP = 2
INDENT = max(map(len, QUESTIONS)) + 2


def draw_charts(charts: Sequence[Chart], across: int, width: int, height: int, styles: Styles) -> Block:
    """A grid that fills the given size."""
    across = min(across, len(charts))
    rows = -(-len(charts) // across)
    each_width, each_height = (width + GAP) // across - GAP, height // rows
    blocks = [padded(_draw_chart(chart, each_width, each_height, styles), each_height) for chart in charts]
    return [
        line
        for first in range(0, len(blocks), across)
        for line in beside(blocks[first : first + across], each_width, GAP, styles)
    ]


def _draw_chart(chart: Chart, width: int, height: int, styles: Styles) -> Block:
    top = draw_title(chart.title, "" if chart.note == chart.truth_name else chart.note, width, styles)
    if chart.why_empty:
        return [*top, *wrapped(chart.why_empty, width, styles.dim)]
    versions = [wrapped(caption, width, styles.dim) for caption in chart.captions] or [[]]
    caption = next((each for each in versions if len(each) <= height // 4), versions[-1])
    dots = plot(
        chart.series,
        width,
        height - len(top) - len(caption),
        styles,
        chart.truth,
        chart.x_range,
        chart.x_label,
        short_count if chart.x_label in ("step", "episode") else round_number,
        chart.y_range,
        "%" if chart.is_percent else "",
        chart.x_names,
        chart.names,
        chart.truth_name,
    )
    return [*top, *dots, *caption]


def draw_legend(bands: str, width: int, styles: Styles) -> Block:
    """The curves bear their names, so only the bands need a key."""
    return wrapped(f"Bands: {bands}.", width, styles.dim)


def draw_table(table: Table, styles: Styles) -> Block:
    widths = [max(map(cell_len, column)) + 2 for column in zip(*table, strict=True)]
    return [
        [
            Segment(
                set_cell_size(text, width),
                styles.bold if row == 0 else styles.dim if column == 0 else styles.text,
            )
            for column, (text, width) in enumerate(zip(cells, widths, strict=True))
        ]
        for row, cells in enumerate(table)
    ]


def draw_summary(result: Comparison | Sweep, width: int, styles: Styles) -> Block:
    """The final results, with their spread over the runs if there is room."""
    if isinstance(result, Sweep):
        return draw_table(sweep_summary(result), styles)
    wide = draw_table(summary(result, with_spread=True), styles)
    return wide if width_of(wide[0]) <= width else draw_table(summary(result, with_spread=False), styles)


def draw_verdicts(
    result: Comparison | Sweep, width: int, styles: Styles, intervals: bool = False
) -> list[Block]:
    """The verdict; then, on request, a block of intervals for each learner after the first."""
    if isinstance(result, Sweep):
        return [_answers(sweep_headline(result), sweep_answers(result), width, styles)]
    verdict = Verdict(result)
    notes = [*verdict.notes, *(tuning_notes(result.plan, result.tuning) if result.tuning else [])]
    blocks = [
        [
            *draw_scoreboard(result, verdict, width, styles),
            *(line for note in notes for line in wrapped(note, width, styles.text)),
        ]
    ]
    first, *others = verdict.judgement.labels
    for later, label in enumerate(others if intervals else [], 1):
        blocks.append(
            _answers(f"{label} against {first}, with 95% intervals", verdict.answers(later), width, styles)
        )
    return blocks


def draw_scoreboard(comparison: Comparison, verdict: Verdict, width: int, styles: Styles) -> Block:
    """The verdict's sentence, and its scoreboard."""
    board = scoreboard(comparison, verdict.judgement, comparison.tuning, comparison.is_tuning, width)
    title_rows = 2 if len(comparison.results) > 2 else 1
    return [
        *wrapped(verdict.headline, width, styles.bold),
        *(
            [Segment(line, styles.dim if row < title_rows else styles.text)]
            for row, line in enumerate(as_lines(board))
        ),
    ]


def _answers(headline: str, answers: list[tuple[str, str]], width: int, styles: Styles) -> Block:
    block = wrapped(headline, width, styles.bold)
    for question, text in answers:
        for number, line in enumerate(wrapped(text, width - INDENT, styles.text)):
            block.append(
                [space(INDENT, styles) if number else Segment(question.ljust(INDENT), styles.key), *line]
            )
    return block
