"""The numbers and marks on each map, for each of the layers that can be chosen."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct

from tui_dq.drawing.maps.render import Marks, Patch, Sheet, truth_sheet
from tui_dq.drawing.styles import Role
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.curves import Floats
from tui_dq.runs.narration import Phase
from tui_dq.runs.row_names import sources_of
from tui_dq.runs.selection import Kind, selection_of
from tui_dq.world.grid import Indices
from tui_dq.world.world import NO_STATE


class Layer(Struct, frozen=True):
    """One map: its name, a function that gives its numbers, and the update's marks on it."""

    name: str
    sheet: Callable[[Patch], Sheet]
    marks: Marks


class Group(Struct, frozen=True):
    """The maps of one learner, or of the truth."""

    learner: int | None
    layers: list[Layer]


def groups_of(scene: Scene, learners: range) -> list[Group]:
    """The maps of the scene's layer: one for each table of each learner, or the one of Q*."""
    run = scene.run
    if scene.map_layer in (MapLayer.ERROR, MapLayer.TRUTH) and run.solution is None:
        return []
    if scene.map_layer is MapLayer.TRUTH and run.solution is not None:
        return [Group(None, [Layer("Q*", partial(truth_sheet, run.solution), {})])]
    groups = []
    for learner in learners:
        names = run.learners[learner].table_names
        if scene.map_layer is not MapLayer.DIFFERENCE:
            layers = [
                Layer(name, partial(_table, scene, learner, table), marks_on(scene, learner, name))
                for table, name in enumerate(names)
            ]
            groups.append(Group(learner, layers))
        elif len(names) > 1:
            groups.append(Group(learner, [Layer("A−B", partial(_difference, scene, learner), {})]))
    return groups


def acting_groups(scene: Scene, learners: range) -> list[Group]:
    """One map for each learner, on the values that it acts on."""
    if scene.map_layer in (MapLayer.TRUTH, MapLayer.DIFFERENCE) or (
        scene.map_layer is MapLayer.ERROR and not scene.run.solution
    ):
        return groups_of(scene, learners)
    return [Group(learner, [Layer("", partial(_table, scene, learner, None), {})]) for learner in learners]


def _table(scene: Scene, learner: int, table: int | None, patch: Patch) -> Sheet:
    """One table's sheet. With no table, that of the values acted on, and of all the tables' updates."""
    if table is None:
        values = acting_values(scene, learner, patch.entries)
    else:
        values = values_of(scene, learner, patch.entries)[..., table]
    greedy, solution = patch.greedy(values), scene.run.solution
    if scene.map_layer is MapLayer.COUNTS:
        by_table = scene.run.update_counts(learner)[patch.entries].astype(np.float64)
        counts = by_table.sum(axis=-1) if table is None else by_table[..., table]
        if (record := scene.unwritten(learner)) and table in (None, record.update.lookup.updated.index):
            counts -= patch.entries == record.entry
        return Sheet((counts * patch.is_real).sum(axis=1), counts, greedy)
    if scene.map_layer is MapLayer.ERROR and solution is not None:
        return Sheet(
            values.max(axis=1) - solution.values[patch.states], values - solution.q[patch.entries], greedy
        )
    return Sheet(values.max(axis=1), values, greedy)


def _difference(scene: Scene, learner: int, patch: Patch) -> Sheet:
    """A cell shows the difference at the action that the learner would take."""
    values = values_of(scene, learner, patch.entries)
    greedy = patch.greedy(scene.run.learners[learner].acting_values(values))
    differences = values[..., 0] - values[..., 1]
    return Sheet(differences[np.arange(len(greedy)), greedy.argmax(axis=1)], differences, greedy)


def marks_on(scene: Scene, learner: int, table: str) -> Marks:
    """The entries of one table that the latest update selected, looked up and wrote."""
    found: list[tuple[int, int, Role]] = []  # Each takes precedence over those before it.
    for record in scene.run.records[learner : learner + 1]:
        if record.lookup:
            selection, state = selection_of(record), record.update.next
            if selection.kind is not Kind.MIX:  # A mix is of the whole row, so no one entry is marked.
                if scene.reached >= Phase.EVALUATE and table in sources_of(selection.evaluator):
                    found += [(state, action, Role.EVALUATE) for action in selection.looked_up]
                if scene.reached >= Phase.SELECT and table in sources_of(selection.selector):
                    found.append((state, selection.action, Role.SELECT))
        if scene.reached >= Phase.WRITE and table == record.updated:
            found.append((record.update.state, record.update.action, Role.WRITE))
    marks: Marks = {}
    for state, action, role in found:
        marks.setdefault(state, {}).pop(action, None)
        marks[state][action] = role
    return marks


def undecided_state(scene: Scene, learner: int) -> int:
    """The next state, while slow mode has yet to show what is selected there."""
    record = scene.unwritten(learner)
    return record.update.next if record and record.lookup and scene.reached < Phase.SELECT else NO_STATE


def acting_values(scene: Scene, learner: int, entries: Indices) -> Floats:
    return scene.run.learners[learner].acting_values(values_of(scene, learner, entries))


def values_of(scene: Scene, learner: int, entries: Indices) -> Floats:
    """Every table's values of some entries, as far as slow mode has got."""
    values = scene.run.tables(learner)[entries]
    if record := scene.unwritten(learner):
        values[entries == record.entry, record.update.lookup.updated.index] = record.update.old
    return values
