"""The inspector: one cell's row in every table, beside Q*."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.card.rows import Columns, LabelledRow
from tui_dq.drawing.text import Block, cut, fit, heading, width_of, wrapped
from tui_dq.playground.panels.layers import values_of
from tui_dq.playground.scene import Scene
from tui_dq.support.words import number, place
from tui_dq.world.world import NO_STATE, Cell

LONGEST_NAME = 10
TINY, LARGE = 1e-4, 0.1  # Beside a large value a tiny one is written ≈0, to leave room for more actions.


def inspected_cell(scene: Scene) -> Cell:
    """The cursor's cell, or without a cursor the one just updated."""
    records = scene.run.records
    return scene.cursor or (records[scene.shown[0]].cell if records else scene.position(0))


def focused_action(scene: Scene, chosen: int | None, table: tuple[int, int] | None = None) -> int:
    """The chosen action of the inspected cell, or else the best in a learner's table."""
    world = scene.run.world
    state = int(world.state_grid[inspected_cell(scene)])
    if state == NO_STATE:
        return 0
    learner, index = table or (scene.shown[0], 0)
    values = scene.run.tables(learner)[world.row(state), index]
    return int(values.argmax()) if chosen is None else chosen % len(values)


def inspector_height(scene: Scene) -> int:
    """Its full height: for each learner, its name, its tables and the row that it acts on."""
    return 3 + sum(1 + learner.tables + (learner.tables > 1) for learner in scene.run.learners)


def draw_inspector(scene: Scene, action: int | None, width: int, height: int) -> Block:
    """Draw the inspected cell. `action` is kept in view if the cell has more than fit."""
    run, styles, cell = scene.run, scene.styles, inspected_cell(scene)
    state, tile = int(run.world.state_grid[cell]), run.world.tile(cell)
    title = f"Cell {place(cell)}"
    if state == NO_STATE:
        if tile.wall:
            what = "A wall"
        elif tile.end:
            what = "Landing here ends the episode"
        else:
            what = f"It sends the agent to {tile.to}"
        return [
            heading(title, width, styles),
            *wrapped(f"{what}, so no table has a row for it.", width, styles.dim),
        ]

    names, span = run.world.action_names(state), run.world.row(state)
    entries, rows = np.arange(span.start, span.stop), []
    owners: list[int] = []
    has_large = run.solution is not None and (np.abs(run.solution.q[span]) >= LARGE).any()
    as_text = _beside_large if has_large else number
    is_full = inspector_height(scene) <= height
    fits_acting = inspector_height(scene) - len(run.learners) <= height  # with no lines for the names
    fits_all = 3 + sum(learner.tables for learner in run.learners) <= height
    for learner in range(len(run.learners)) if fits_all else scene.shown:
        tables, its = values_of(scene, learner, entries), run.learners[learner]
        named = dict(zip(its.table_names, tables.T, strict=True))
        if its.tables > 1 and fits_acting:
            named["mean" if its.rule.acts_on == "mean" else "min"] = its.acting_values(tables)
        for name, values in named.items():
            best = np.flatnonzero(values == values.max()).tolist()
            marks = dict.fromkeys(best if len(best) < len(names) else (), (("", "*"), styles.bold))
            label = [Segment(name, styles.learner(learner, bold=True))]
            explain = partial(_explain_value, scene.name(learner), name, values, names, place(cell))
            rows.append(LabelledRow(label, values.item, marks, as_text, explain))
            owners.append(learner)
    focus = focused_action(scene, action)
    # With no lines for the names, the tables' letters are enough, unless two are the same.
    if not is_full and len({row.label[0].text for row in rows}) < len(rows):
        for row, owner in zip(rows, owners, strict=True):
            row.label.append(
                Segment(f" {cut(scene.name(owner, is_short=True), LONGEST_NAME)}", styles.learner(owner))
            )
    rows = rows[: height - 3]
    if run.solution is not None:
        true_q = run.solution.q[span]
        marks = dict.fromkeys(np.flatnonzero(run.solution.optimal[span]).tolist(), (("", "*"), styles.bold))
        rows.append(
            LabelledRow(
                [Segment("true Q*", styles.dim)],
                true_q.item,
                marks,
                as_text,
                explain=lambda each: explanations.true_value(true_q[each], names[each], place(cell)),
            )
        )

    label_width = max((width_of(row.label) for row in rows), default=0)
    columns = Columns(names, rows, focus, width - label_width)
    more = f"+{columns.hidden} more: [ ]" if columns.hidden else "* highest"
    block = [
        heading(title, width, styles, more),
        fit([], label_width, styles) + columns.names(styles, None if action is None else focus),
    ]
    for index, row in enumerate(rows):
        if is_full and index < len(owners) and owners.index(owners[index]) == index:
            block.append([Segment(scene.name(owners[index]), styles.learner(owners[index], bold=True))])
        block.append(fit(row.label, label_width, styles) + columns.numbers(row, styles.text))
    return block


def _explain_value(
    learner: str, table: str, values: NDArray[np.float64], names: Sequence[str], cell: str, action: int
) -> str:
    where = f"table {table}" if len(table) == 1 else f"the {table} of its tables"
    return explanations.table_value(learner, where, values[action], names[action], cell)


def _beside_large(value: float) -> str:
    return "≈0" if 0 < abs(value) < TINY else number(value)
