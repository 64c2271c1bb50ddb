"""One cell's entries as bars, large: a line for each action, and a column for each table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.bars import draw_signed_bar
from tui_dq.drawing.inspector import inspected_cell
from tui_dq.drawing.maps.layers import values_of
from tui_dq.drawing.scene import MapLayer, Scene
from tui_dq.drawing.text import Block, centred, cut, fit, heading, right, shortened, space
from tui_dq.formatting import number, place, short_count
from tui_dq.runs.curves import Floats
from tui_dq.world.world import NO_STATE

GAP, LONGEST_NAME, NARROWEST_COLUMN, WIDEST_COLUMN = 3, 14, 14, 60
HEADING_LINES = 4


class _Column(NamedTuple):
    owner: str
    table: str
    colour: Style
    values: Floats


def cell_values_height(scene: Scene) -> int:
    """With every action, and a blank line between them."""
    state = int(scene.run.world.state_grid[inspected_cell(scene)])
    return HEADING_LINES + (0 if state == NO_STATE else 2 * len(scene.run.world.action_names(state)))


def draw_cell_values(scene: Scene, width: int, height: int) -> Block:
    """Of the inspected cell. The counts layer gives update counts, and the truth layer adds Q*."""
    world, styles, cell = scene.run.world, scene.styles, inspected_cell(scene)
    if (state := int(world.state_grid[cell])) == NO_STATE:
        return [heading(f"Cell {place(cell)} has no entries", width, styles)]
    is_counts, names = scene.map_layer is MapLayer.COUNTS, world.action_names(state)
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
        is_highest = not is_counts and value == column.values.max() > column.values.min()
        text = right(as_text(value), number_width) + ("* " if is_highest else "  ")
        bar_width = column_width - len(text)
        bar = draw_signed_bar(float(np.nan_to_num(value)), least, most, bar_width, column.colour, styles)
        return [Segment(text, styles.bold if is_highest else styles.text), *bar]

    title = f"{'Updates' if is_counts else 'Values'} at cell {place(cell)}"
    has_highest = not is_counts and any(each.values.max() > each.values.min() for each in columns)
    notes = ["* highest"] if has_highest else []
    if len(actions) < len(names):
        notes.insert(0, f"{len(actions)} of {len(names)} actions")
    table = [
        across("", [[Segment(cut(each.owner, column_width), each.colour)] for each in columns]),
        across("", [[Segment(each.table, styles.bold)] for each in columns]),
    ]
    is_spaced = 2 * len(actions) + HEADING_LINES <= height
    for action in actions:
        table += [[]] if is_spaced else []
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
    """In their order. Where not all fit, the highest."""
    return sorted(np.argsort(-values, kind="stable")[: max(most, 1)].tolist())
