"""Draws one map: a window on a level's tiles, with any values, marks, agents, path and cursor."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray
from rich.segment import Segment

from tui_dq.drawing.maps.actions import ShownAction, compass_cell, list_cell
from tui_dq.drawing.maps.arrangement import CellDetail, CellSize, fit_cells, list_shape
from tui_dq.drawing.maps.cells import ALL_TIED, ARROWS, OWN_ACTION, Drawn, value_cell
from tui_dq.drawing.maps.path import LOOP, UNDECIDED, PathCell, path_cell
from tui_dq.drawing.maps.scale import Scale
from tui_dq.drawing.maps.tiles import FLOOR, look_of, tile_cell
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, centred, first_around, value_text
from tui_dq.runs.curves import Floats
from tui_dq.solver import Solution
from tui_dq.support.words import place
from tui_dq.world.grid import Indices
from tui_dq.world.world import NO_STATE, Cell, World

MOVE_BITS = 9
SIGNS = {-1.0: "-", 0.0: ALL_TIED, 1.0: "+"}
Marks = dict[int, dict[int, Role]]  # by state and action; a cell with room for one mark shows its last


class Patch:
    """Some states, and a 2-D array of their entries. A state with fewer actions repeats its last."""

    def __init__(self, world: World, states: Indices) -> None:
        self.states = states
        first = world.first_entry[states]
        self.actions = world.first_entry[states + 1] - first
        columns = np.arange(self.actions.max(initial=1))
        self.is_real = columns < self.actions[:, None]
        self.entries: Indices = first[:, None].astype(np.intp) + np.minimum(
            columns, self.actions[:, None] - 1
        )

    def greedy(self, values: Floats) -> NDArray[np.bool_]:
        is_best: NDArray[np.bool_] = values == values.max(axis=1, keepdims=True)
        return is_best & self.is_real


class Sheet(NamedTuple):
    """What a map shows of a patch: a number per state, a number per action, and the greedy actions."""

    cells: Floats
    numbers: Floats
    greedy: NDArray[np.bool_] | None


def truth_sheet(solution: Solution, patch: Patch) -> Sheet:
    """V*, Q* and an optimal policy for the patch's states."""
    chosen = np.arange(patch.entries.shape[1]) == solution.policy[patch.states, None]
    chosen[np.isnan(solution.values[patch.states])] = False
    return Sheet(solution.values[patch.states], solution.q[patch.entries], chosen)


@dataclass(frozen=True)
class Window:
    """The rectangle of a level that a map shows."""

    world: World
    top: int
    left: int
    rows: int
    columns: int

    @cached_property
    def characters(self) -> str:
        rows = self.world.level.rows[self.top : self.top + self.rows]
        return "".join(row[self.left : self.left + self.columns] for row in rows)

    @cached_property
    def grid(self) -> np.ndarray:
        return self.world.state_grid[
            self.top : self.top + self.rows, self.left : self.left + self.columns
        ].ravel()

    @cached_property
    def patch(self) -> Patch:
        return Patch(self.world, self.grid[self.grid != NO_STATE])

    @cached_property
    def row_of_state(self) -> dict[int, int]:
        """Where each state is in the patch."""
        return {state: row for row, state in enumerate(self.patch.states.tolist())}

    @property
    def is_whole(self) -> bool:
        return (self.rows, self.columns) == (self.world.height, self.world.width)

    def extent(self, width: int) -> str:
        """Words for which part of the level this is, within `width` if possible."""
        bottom, right = self.top + self.rows - 1, self.left + self.columns - 1
        corner = place((self.top, self.left))
        height, across = self.world.height, self.world.width
        rows, columns = f"rows {self.top}–{bottom} of {height}", f"{self.left}–{right} of {across}"
        wordings = [f"{rows}, columns {columns}", f"{rows}, cols {columns}"]
        if self.columns == across:
            wordings = [rows]
        elif self.rows == height:
            wordings = [f"columns {columns}"]
        part = f"rows {self.top}–{bottom}, cols {self.left}–{right}"
        wordings += [f"{part} of {height}×{across}", part, f"from {corner}"]
        return next((words for words in wordings if len(words) <= width), corner)

    def index_of(self, cell: Cell | None) -> int | None:
        if cell is None or not (
            0 <= cell[0] - self.top < self.rows and 0 <= cell[1] - self.left < self.columns
        ):
            return None
        return (cell[0] - self.top) * self.columns + cell[1] - self.left

    def lines(self, cells: list[Drawn]) -> Block:
        return [
            list(chain.from_iterable(parts))
            for first in range(0, len(cells), self.columns)
            for parts in zip(*cells[first : first + self.columns], strict=True)
        ]


class Values(NamedTuple):
    """The numbers of a window's states, and how to colour and write them."""

    sheet: Sheet
    scale: Scale
    as_text: Callable[[float], str]


class Overlay(Struct, frozen=True):
    """What is drawn over a map's cells."""

    cursor: Cell | None = None
    marks: Marks = field(default_factory=dict)
    agents: Mapping[Cell, tuple[Segment, ...]] = field(default_factory=dict)
    path: Mapping[Cell, PathCell] = field(default_factory=dict)
    undecided: int = NO_STATE  # the state whose greedy action is yet to be selected, and so is not shown


NO_OVERLAY = Overlay()


def fit_window(world: World, width: int, height: int, middle: Cell | None = None) -> tuple[Window, CellSize]:
    """The window and largest cells that fit. Of a large level, the part around `middle` or the start."""
    size = fit_cells(world.height, world.width, width, height)
    rows = max(min(world.height, height // size.height), 1)
    columns = max(min(world.width, width // size.width), 1)
    row, column = middle or world.cell(int(world.starts[0]))
    top, left = first_around(row, rows, world.height), first_around(column, columns, world.width)
    return Window(world, top, left, rows, columns), size


def draw_preview(
    world: World, width: int, height: int, styles: Styles, overlay: Overlay = NO_OVERLAY
) -> Block:
    """A level's tiles, centred. Of a large level, the part around the start, with a caption."""
    window, size = fit_window(world, width, height, overlay.cursor)
    extent: Block = []
    if not window.is_whole:
        window, size = fit_window(world, width, height - 1, overlay.cursor)
        extent = [[Segment(window.extent(width), styles.dim)]]
    block = [centred(line, width, styles) for line in draw_map(window, size, styles, None, overlay) + extent]
    return [[] for _ in range((height - len(block)) // 2)] + block


def draw_map(
    window: Window,
    size: CellSize,
    styles: Styles,
    values: Values | None = None,
    overlay: Overlay = NO_OVERLAY,
) -> Block:
    tiles, characters = window.world.level.tiles, window.characters
    occupied = {
        index: cell
        for cell in (*overlay.agents, overlay.cursor)
        if cell is not None and (index := window.index_of(cell)) is not None
    }
    apart = frozenset(index for index in occupied if window.grid[index] == NO_STATE)
    cells = list(_tiles(window, size, apart, styles))
    for index, cell in occupied.items():
        character, agents = characters[index], overlay.agents.get(cell, ())
        own = size._replace(width=size.widths(window.columns)[index % window.columns])
        cells[index] = tile_cell(character, tiles[character], own, styles, agents, cell == overlay.cursor)
    if values is not None and size.detail == CellDetail.EVERY_ACTION:
        _draw_actions(cells, window, size, styles, values, overlay)
    elif values is not None:
        _draw_values(cells, window, size, styles, values, overlay)
    return window.lines(cells)


@lru_cache(maxsize=16)
def _tiles(window: Window, size: CellSize, apart: frozenset[int], styles: Styles) -> tuple[Drawn, ...]:
    """The cells without values. A run of one hazard is one wide cell, except at the indices `apart`."""
    tiles, characters = window.world.level.tiles, window.characters
    drawn = {character: tile_cell(character, tiles[character], size, styles) for character in set(characters)}
    cells = [drawn[character] for character in characters]
    widths = size.widths(window.columns)
    for column in size.narrow:
        narrow = size._replace(width=widths[column])
        cells[column :: window.columns] = [
            tile_cell(each, tiles[each], narrow, styles) for each in characters[column :: window.columns]
        ]
    hazards = "".join(each for each in drawn if look_of(each, tiles[each], styles).is_hazard)
    if not hazards:
        return tuple(cells)
    joinable = "".join("\n" if index in apart else each for index, each in enumerate(characters))
    runs = re.compile(rf"([{re.escape(hazards)}])\1+")
    for first in range(0, len(cells), window.columns):
        for run in runs.finditer(joinable, first, first + window.columns):
            count, width = len(run[0]), sum(widths[run.start() - first : run.end() - first])
            wide = tile_cell(run[1], tiles[run[1]], size._replace(width=width), styles)
            cells[run.start() : run.end()] = [wide, *[((),) * size.height] * (count - 1)]
    return tuple(cells)


def _draw_values(
    cells: list[Drawn], window: Window, size: CellSize, styles: Styles, values: Values, overlay: Overlay
) -> None:
    """Replace the cell of each state with its best value and arrow, or the marked entry's arrow."""
    world, patch, sheet = window.world, window.patch, values.sheet
    as_text, shades = partial(value_text, values.as_text), values.scale.shades(sheet.cells)
    places, labels = _places_and_labels(window)
    texts = [as_text(value) for value in sheet.cells.tolist()] if size.detail else [""] * len(places)
    looks = list(zip(texts, _policies(world, patch, sheet, size.detail), labels, shades, strict=True))
    drawn = {look: value_cell(*look, size, styles) for look in set(looks)}
    for index, look in zip(places, looks, strict=True):
        cells[index] = drawn[look]
    cursor, agents, path = _by_state(world, overlay)
    for state in {cursor, overlay.undecided, *overlay.marks, *agents, *path} & window.row_of_state.keys():
        row, agent, role = window.row_of_state[state], agents.get(state, ()), None
        text, policy, label, shade = looks[row]
        if state == overlay.undecided:
            text, policy = text and UNDECIDED, "" if text else UNDECIDED
        elif state in path:
            cells[places[row]] = path_cell(path[state], text, shade, size, styles, agent, state == cursor)
            continue
        elif state in overlay.marks:
            *_, (action, role) = overlay.marks[state].items()
            if sheet.greedy is None or not sheet.greedy[row, action]:  # Its number would pass for the best.
                text = ""
            text = text and as_text(float(sheet.numbers[row, action]))
            policy = ARROWS[world.ways[action]] if world.has_moves[state] else OWN_ACTION
        cells[places[row]] = value_cell(
            text, policy, label, shade, size, styles, role, agent, state == cursor
        )


def _draw_actions(
    cells: list[Drawn], window: Window, size: CellSize, styles: Styles, values: Values, overlay: Overlay
) -> None:
    """Replace the cell of each state with one that shows every action's value."""
    world, sheet = window.world, values.sheet
    assert sheet.greedy is not None
    cursor, agents, path = _by_state(world, overlay)
    states, (places, labels) = window.patch.states.tolist(), _places_and_labels(window)
    rows = zip(states, places, labels, sheet.numbers.tolist(), sheet.greedy.tolist(), strict=True)
    shades, pitch = values.scale.shades(sheet.numbers), sheet.numbers.shape[1]
    for row, (state, index, label, numbers, greedy) in enumerate(rows):
        names, roles, markers = world.action_names(state), overlay.marks.get(state, {}), agents.get(state, ())
        is_undecided = state == overlay.undecided
        part = None if is_undecided else path.get(state)
        if part and part.signs[-1:] in ((LOOP,), (UNDECIDED,)):
            markers = (*markers, Segment(part.signs[-1], styles.badge(part.learner)))
        shown = list(range(len(names)))
        points = not is_undecided and (len(names) == 1 or not all(greedy[: len(names)]))
        if not world.has_moves[state] and len(names) > (room := prod(list_shape(len(names), size))):
            if not is_undecided:
                shown.sort(key=lambda action: (not greedy[action], -numbers[action]))
            kept = set(sorted(shown, key=lambda action: action not in roles)[:room])
            shown = [action for action in shown if action in kept]
        actions = tuple(
            ShownAction(
                names[action],
                numbers[action],
                value_text(values.as_text, numbers[action]),
                shades[row * pitch + action],
                points and greedy[action],
                roles.get(action),
                part.learner if part and part.action == action else None,
            )
            for action in shown
        )
        if world.has_moves[state]:
            cells[index] = compass_cell(actions, label, markers, size, state == cursor, styles)
        else:
            hidden = len(names) - len(shown)
            cells[index] = list_cell(actions, hidden, label, markers, size, state == cursor, styles)


def _by_state(
    world: World, overlay: Overlay
) -> tuple[int, dict[int, tuple[Segment, ...]], dict[int, PathCell]]:
    """The overlay's cursor, agents and path, by state."""
    return (
        NO_STATE if overlay.cursor is None else int(world.state_grid[overlay.cursor]),
        {int(world.state_grid[cell]): markers for cell, markers in overlay.agents.items()},
        {int(world.state_grid[cell]): part for cell, part in overlay.path.items()},
    )


@lru_cache(maxsize=16)
def _places_and_labels(window: Window) -> tuple[list[int], list[str]]:
    """For each of a window's states, the index of its cell, and its tile's character unless it is floor."""
    places = np.flatnonzero(window.grid != NO_STATE).tolist()
    return places, [window.characters[index].replace(FLOOR, "") for index in places]


def _policies(world: World, patch: Patch, sheet: Sheet, detail: CellDetail) -> list[str]:
    """For each state, the arrows of its greedy moves, or the sign for an action of its own."""
    if sheet.greedy is None:  # With no policy to show, a cell too small for its number shows its sign.
        return ["" if detail else SIGNS.get(sign, "") for sign in np.sign(sheet.cells).tolist()]
    moves = sheet.greedy[:, :MOVE_BITS]
    codes = (moves @ (1 << np.arange(moves.shape[1]))).tolist()
    arrows = {
        code: "".join(ARROWS[move] for bit, move in enumerate(world.level.world.moves) if code >> bit & 1)
        for code in set(codes)
    }
    if len(world.level.world.moves) > 1:
        arrows[2 ** len(world.level.world.moves) - 1] = ALL_TIED
    policies = [arrows[code] for code in codes]
    for row in np.flatnonzero(~world.has_moves[patch.states] & sheet.greedy.any(axis=1)).tolist():
        policies[row] = ALL_TIED if sheet.greedy[row].sum() == patch.actions[row] > 1 else OWN_ACTION
    return policies
