"""The names of the views, and the run up to the furthest step visited, with the present and its events."""

from itertools import accumulate

from rich.segment import Segment

from tui_dq.drawing.scene import Tab
from tui_dq.drawing.spacing import MARGIN, clamp
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, space, width_of
from tui_dq.runs.run import Run

TABS = {tab: f" {key} {tab.value} " for key, tab in enumerate(Tab, 1)}
LEFT = " " * MARGIN + "".join(TABS.values()) + "  0 "


def tab_at(x: int) -> Tab | None:
    ends = accumulate(map(len, TABS.values()))
    return next((tab for tab, end in zip(TABS, ends, strict=True) if x - MARGIN < end), None)


def _right(run: Run) -> str:
    return f" {run.furthest:,} "


def _span(run: Run, width: int) -> int:
    return max(width - len(LEFT) - len(_right(run)), 2)


def step_at(run: Run, x: int, width: int) -> int:
    """The step under a column. A column with an event gives the event's."""
    span = _span(run, width)
    column = clamp(x - len(LEFT), 0, span - 1)
    on_it = (event.step for event in run.events if _column(run, event.step, span) == column)
    return next(on_it, round(column * run.furthest / (span - 1)))


def _column(run: Run, step: int, span: int) -> int:
    return round(step * (span - 1) / max(run.furthest, 1))


def draw_timeline(run: Run, shown: Tab, width: int, styles: Styles) -> Block:
    span = _span(run, width)
    now = _column(run, run.step, span)
    cells = (
        [Segment("━", styles.dim)] * now
        + [Segment("┃", styles.key)]
        + [Segment("╌", styles.faint)] * (span - now - 1)
    )
    for column in {_column(run, event.step, span) for event in run.events}:
        cells[column] = Segment("◈", styles.key if column == now else styles.warning)
    tabs = [space(MARGIN, styles)] + [
        Segment(f"[{text.strip()}]", styles.bold) if tab is shown else Segment(text, styles.dim)
        for tab, text in TABS.items()
    ]
    return [[*tabs, Segment(LEFT[width_of(tabs) :], styles.dim), *cells, Segment(_right(run), styles.dim)]]
