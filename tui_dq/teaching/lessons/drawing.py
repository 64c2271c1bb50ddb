"""Draws what a lesson shows in place of the playground's panels: a world, a cell, accounts or charts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.comparing.charts import Chart, curve_chart, each_run_chart, sweep_charts
from tui_dq.comparing.drawing import draw_charts, draw_legend, draw_scoreboard
from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import POLICY_VALUE
from tui_dq.comparing.scoreboard import scoreboard
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.maps.render import Overlay, draw_preview
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    centred,
    cut,
    draw_signed_bar,
    fit,
    heading,
    padded,
    right,
    shortened,
    space,
    width_of,
    wrapped,
)
from tui_dq.explaining.drawing import draw_parts, draw_steps
from tui_dq.explaining.words import question
from tui_dq.learning.learner import short_names
from tui_dq.playground.panels.inspector import inspected_cell
from tui_dq.playground.panels.layers import values_of
from tui_dq.playground.panels.maps import agents_of
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.curves import Floats, bands_in_words
from tui_dq.support.words import counted, number, place, short_count
from tui_dq.teaching.lessons.caption import LessonPage
from tui_dq.teaching.lessons.schema import Subject
from tui_dq.world.world import NO_STATE

GAP, LONGEST_NAME, NARROWEST_COLUMN, WIDEST_COLUMN = 3, 14, 14, 60
HEADING_LINES = 4
WIDE_SCREEN, SHORTEST_CHART, MOST_LUCKY_STEPS = 150, 7, 8
SHORTEST_WORLD, ROOMY_WORLD, ROOMY_CHART = 5, 9, 14


def draw_exhibit(page: LessonPage, subject: Subject | None, scene: Scene, width: int, height: int) -> Block:
    """The page's subject while the view is focused on it, and otherwise the page's comparison."""
    if scene.is_focused and subject in ("world", "update"):
        return _draw_world(scene, width, height)
    if scene.is_focused and subject == "cell":  # A mark on the highest could answer a question.
        return _draw_cell(scene, width, height, marks_highest=page.prediction is None)
    if scene.is_focused and subject == "account":
        return _draw_accounts(page, scene, width, height)
    return _draw_many_seeds(page, width, height, scene.styles)


def _draw_world(scene: Scene, width: int, height: int) -> Block:
    overlay = Overlay(scene.cursor, {}, agents_of(scene, range(1) if scene.run.is_shared else scene.shown))
    return draw_preview(scene.run.world, width, height, scene.styles, overlay)


def _draw_cell(scene: Scene, width: int, height: int, marks_highest: bool) -> Block:
    """The cursor's entries; and above them, if there is room, the world that the cell is in."""
    state = int(scene.run.world.state_grid[inspected_cell(scene)])
    actions = 0 if state == NO_STATE else len(scene.run.world.action_names(state))
    world_height = height - HEADING_LINES - actions
    if world_height - actions >= ROOMY_WORLD:
        world_height -= actions  # for blank lines between the actions
    if world_height < SHORTEST_WORLD:
        return _draw_cell_values(scene, width, height, marks_highest)
    world = padded(_draw_world(scene, width, world_height - 1), world_height)
    return world + _draw_cell_values(scene, width, height - world_height, marks_highest)


class _Column(NamedTuple):
    owner: str
    table: str
    colour: Style
    values: Floats


def _draw_cell_values(scene: Scene, width: int, height: int, marks_highest: bool) -> Block:
    """A bar for each entry of the inspected cell: its value, or in the counts layer its updates."""
    world, styles, cell = scene.run.world, scene.styles, inspected_cell(scene)
    if (state := int(world.state_grid[cell])) == NO_STATE:
        return [heading(f"Cell {place(cell)} has no entries", width, styles)]
    is_counts, names = scene.map_layer is MapLayer.COUNTS, world.action_names(state)
    marks_highest = marks_highest and not is_counts
    name_width = min(max(map(cell_len, names)), LONGEST_NAME)
    columns = _columns(scene, state)[: max((width - name_width) // (NARROWEST_COLUMN + GAP), 1)]
    column_width = min((width - name_width) // len(columns) - GAP, WIDEST_COLUMN)
    actions = _shown_actions(columns[0].values, height - HEADING_LINES)
    as_text: Callable[[float], str] = short_count if is_counts else number
    every = np.nan_to_num(np.concatenate([column.values[actions] for column in columns]))
    number_width = max(len(as_text(value)) for value in every.tolist())
    least, most = min(every.min(), 0.0), max(every.max(), 0.0)

    def across(first: str, cells: Sequence[list[Segment]]) -> list[Segment]:
        line = fit([Segment(first, styles.text)], name_width, styles)
        for each in cells:
            line += [space(GAP, styles), *fit(each, column_width, styles)]
        return centred(line, width, styles)

    def entry(column: _Column, action: int) -> list[Segment]:
        value = float(column.values[action])
        is_highest = marks_highest and value == column.values.max() > column.values.min()
        text = right(as_text(value), number_width) + ("* " if is_highest else "  ")
        bar_width = column_width - len(text)
        bar = draw_signed_bar(float(np.nan_to_num(value)), least, most, bar_width, column.colour, styles)
        return [Segment(text, styles.bold if is_highest else styles.text), *bar]

    title = f"{'Updates' if is_counts else 'Values'} at cell {place(cell)}"
    has_highest = marks_highest and any(each.values.max() > each.values.min() for each in columns)
    notes = ["* highest"] if has_highest else []
    if len(actions) < len(names):
        notes.insert(0, f"{len(actions)} of {len(names)} actions")
    table = [
        across("", [[Segment(cut(each.owner, column_width), each.colour)] for each in columns]),
        across("", [[Segment(each.table, styles.bold)] for each in columns]),
    ]
    is_spaced = 2 * len(actions) + HEADING_LINES <= height
    for action in actions:
        if is_spaced:
            table.append([])
        table.append(across(shortened(names[action], name_width), [entry(each, action) for each in columns]))
    above: Block = [[] for _ in range((height - 1 - len(table)) // 2)]
    return [heading(title, width, styles, ", ".join(notes)), *above, *table]


def _columns(scene: Scene, state: int) -> list[_Column]:
    run, styles, row = scene.run, scene.styles, scene.run.world.row(state)
    columns = []
    for learner in scene.shown:
        if scene.map_layer is MapLayer.COUNTS:
            tables = run.update_counts(learner)[row].astype(float)
        else:
            tables = values_of(scene, learner, np.arange(row.start, row.stop))
        name, colour = scene.name(learner, is_short=True), styles.learner(learner, bold=True)
        for table, values in zip(run.learners[learner].table_names, tables.T, strict=True):
            columns.append(_Column(name, f"table {table}", colour, values))
    if scene.map_layer is MapLayer.TRUTH and run.solution is not None:
        columns.append(_Column("The truth", "Q*", styles.dim, run.solution.q[row]))
    return columns


def _shown_actions(values: Floats, most: int) -> list[int]:
    """The `most` actions with the highest values, in action order."""
    return sorted(np.argsort(-values, kind="stable")[: max(most, 1)].tolist())


def _draw_accounts(page: LessonPage, scene: Scene, width: int, height: int) -> Block:
    """The parts of each shown learner's value; and as many of the first one's luckiest steps as fit."""
    styles = scene.styles
    accounts = [each for each in page.accounts if each.entry.learner in scene.shown]
    if not accounts:
        return _waiting(page.problem or "Replaying the run.", width, styles)
    first = accounts[0]
    block = [*wrapped(question(first), width, styles.bold), []]
    block += draw_parts(accounts, slice(None), width, styles)
    steps = min(height - len(block) - 4, len(first.steps), MOST_LUCKY_STEPS)
    if steps > 0:
        name = short_names(scene.run.learners)[first.entry.learner]
        block += [[], heading(f"Where {name}'s luck came from", width, styles)]
        block += draw_steps(scene.run, first, range(steps), styles)
    return _in_the_middle(block, width, height, styles)


def _draw_many_seeds(page: LessonPage, width: int, height: int, styles: Styles) -> Block:
    study = page.study
    if study is None or not study.has_results:
        words = page.problem or "The first time, the chart takes a few seconds to begin."
        return _waiting(words, width, styles)
    board: Block = []
    with study.lock:
        result = study.result
        charts = sweep_charts(result)[:1] if isinstance(result, Sweep) else _charts(result, page.charts)
        if isinstance(result, Comparison) and "scoreboard" in page.charts:
            board = draw_scoreboard(scoreboard(result, judge(result), width), width, styles)
    if board and (not charts or height - len(board) < SHORTEST_CHART):
        return _in_the_middle(board, width, height, styles)
    below = _in_the_middle(board, width, 0, styles)
    if board and height - len(board) > ROOMY_CHART:
        below = [[], *below]
    if not board and page.charts != ("policy_worth",):  # That chart shows each run, and has no bands.
        below = [centred(line, width, styles) for line in draw_legend(bands_in_words(False), width, styles)]
    across, room = min(len(charts), 3 if width >= WIDE_SCREEN else 2), max(height - len(below), 1)
    return [*padded(draw_charts(charts, across, width, room, styles), room), *below]


def _charts(comparison: Comparison, names: tuple[str, ...]) -> list[Chart]:
    """The named charts. If the level has none of them, the chart of the final policies' values."""
    charts = [curve_chart(comparison, name) for name in names if name in comparison.results[0].curves]
    if "policy_worth" in names or not (charts or "scoreboard" in names):
        charts.append(each_run_chart(comparison, POLICY_VALUE))
    return charts


def _waiting(words: str, width: int, styles: Styles) -> Block:
    return [[], *wrapped(words, width, styles.dim)]


def _in_the_middle(block: Block, width: int, height: int, styles: Styles) -> Block:
    margin = space(max(width - max(map(width_of, block), default=0), 0) // 2, styles)
    return [[] for _ in range((height - len(block)) // 2)] + [[margin, *line] for line in block]


def draw_study_status(study: Study, width: int, styles: Styles) -> Block:
    plan = study.plan
    settings = settings_in_brief(plan.settings, plan.learners)[1:]  # all but the seed
    facts = [f"{counted(plan.runs, 'seed')} of {plan.horizon}"]
    return draw_bar(plan.world.name, facts, settings, width, styles)
