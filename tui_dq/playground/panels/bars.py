"""The playground's bars: the status line, the tabs with the timeline, and a number's explanation."""

from functools import partial
from itertools import accumulate

from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    MARGIN,
    Block,
    clamp,
    heading,
    space,
    width_of,
    wrapped,
)
from tui_dq.playground.scene import Scene, Tab
from tui_dq.runs.run import Run

TABS = {tab: f" {key} {tab.value} " for key, tab in enumerate(Tab, 1)}
BEFORE_TRACK = " " * MARGIN + "".join(TABS.values()) + "  0 "


def draw_status(scene: Scene, state: str, tab: Tab, cards: int, width: int) -> Block:
    """The status line. `cards` is how many updates fit in full."""
    run, shown = scene.run, scene.shown
    facts = [f"step {run.step:,}", state]
    if tab is not Tab.CURVES and not scene.is_focused and len(shown) < len(run.learners):
        facts.append(f"learners {shown[0] + 1}–{shown[-1] + 1} of {len(run.learners)}: tab")
    elif tab is Tab.UPDATE and len(shown) > cards:
        facts.append("tab: in full")
    settings = settings_in_brief(run.settings, run.learners)
    explainers = {each: partial(explanations.setting, each) for each in settings}
    explainers[facts[0]] = partial(explanations.step, run.step)
    [[name, *rest]] = draw_bar(run.world.level.name, facts, settings, width, scene.styles)
    return [
        [
            name,
            *(
                figure(each.text, each.style, explainers[each.text])
                if each.style and each.text in explainers
                else each
                for each in rest
            ),
        ]
    ]


def draw_explanation(sentence: str, width: int, styles: Styles) -> Block:
    title = heading("This number", width, styles, "/ next number   esc closes")
    return [title, *wrapped(sentence or "It is no longer on screen.", width, styles.bold)]


def draw_timeline(run: Run, shown: Tab, width: int, styles: Styles) -> Block:
    span = _track_width(run, width)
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
    return [
        [
            *tabs,
            Segment(BEFORE_TRACK[width_of(tabs) :], styles.dim),
            *cells,
            Segment(_end_label(run), styles.dim),
        ]
    ]


def tab_at(x: int) -> Tab | None:
    ends = accumulate(map(len, TABS.values()))
    return next((tab for tab, end in zip(TABS, ends, strict=True) if x - MARGIN < end), None)


def step_at(run: Run, x: int, width: int) -> int:
    """The step at column `x` of the timeline, or that of an event drawn there."""
    span = _track_width(run, width)
    column = clamp(x - len(BEFORE_TRACK), 0, span - 1)
    on_it = (event.step for event in run.events if _column(run, event.step, span) == column)
    return next(on_it, round(column * run.furthest / (span - 1)))


def _end_label(run: Run) -> str:
    return f" {run.furthest:,} "


def _track_width(run: Run, width: int) -> int:
    return max(width - len(BEFORE_TRACK) - len(_end_label(run)), 2)


def _column(run: Run, step: int, span: int) -> int:
    return round(step * (span - 1) / max(run.furthest, 1))
