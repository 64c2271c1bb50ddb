"""One map: a window on the level, showing its tiles or one layer of numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain

import numpy as np
from rich.style import Style

from tui_dq.drawing.maps.arrangement import CellSize, Detail
from tui_dq.drawing.maps.cells import (
    ALL_TIED,
    ARROWS,
    Drawn,
    Entry,
    actions_cell,
    inner,
    tile_cell,
    value_cell,
)
from tui_dq.drawing.maps.layers import Marks, Patch, Sheet
from tui_dq.drawing.styles import SHADES, Styles
from tui_dq.drawing.text import Block, value_text
from tui_dq.level.schema import Level, Tile
from tui_dq.text.rewards import reward_in_brief
from tui_dq.world.world import NO_STATE, Cell, World

Visitors = dict[Cell, tuple[tuple[str, Style], ...]]
MOVE_BITS = 9
SIGNS = {-1.0: "-", 0.0: ALL_TIED, 1.0: "+"}


@dataclass(frozen=True)
class Window:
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


@lru_cache(maxsize=256)
def caption_of(tile: Tile) -> str:
    """A few characters on what is special about a tile."""
    rewards = [tile.reward] if tile.reward is not None else [each.reward for each in tile.actions[:1]]
    words = [reward_in_brief(each) for each in rewards if each is not None]
    if tile.to is not None:
        words.append(f"→{tile.to}")
    if tile.wind is not None:
        words.append(ARROWS[tile.wind])
    return " ".join(words)


def draw_tile(
    level: Level,
    character: str,
    size: CellSize,
    styles: Styles,
    visitors: tuple[tuple[str, Style], ...] = (),
    is_cursor: bool = False,
) -> Drawn:
    tile, scheme = level.tiles[character], styles.scheme
    paper = scheme.wall if tile.wall else scheme.floor if tile.has_actions else scheme.paper
    return tile_cell(
        character * (character != "."), caption_of(tile), visitors, paper, size, is_cursor, styles
    )


def _tiles(window: Window, size: CellSize, cursor: Cell | None, styles: Styles) -> list[Drawn]:
    level = window.world.level
    by_character = {
        character: draw_tile(level, character, size, styles) for character in set(window.characters)
    }
    cells = [by_character[character] for character in window.characters]
    if (index := window.index_of(cursor)) is not None:
        cells[index] = draw_tile(level, window.characters[index], size, styles, is_cursor=True)
    return cells


def draw_world(
    window: Window, size: CellSize, visitors: Visitors, cursor: Cell | None, styles: Styles
) -> Block:
    cells = _tiles(window, size, cursor, styles)
    for cell, marks in visitors.items():
        if (index := window.index_of(cell)) is not None:
            cells[index] = draw_tile(
                window.world.level, window.characters[index], size, styles, marks, cell == cursor
            )
    return window.lines(cells)


def draw_sheet(
    window: Window,
    sheet: Sheet,
    marks: Marks,
    scale: float,
    as_text: Callable[[float], str],
    size: CellSize,
    cursor: Cell | None,
    styles: Styles,
) -> Block:
    world, patch, cells = window.world, window.patch, _tiles(window, size, cursor, styles)
    as_text = partial(value_text, as_text)
    # Any value but 0 gets some colour, so that the first faint news of a reward can be seen spreading.
    sizes = np.ceil(np.minimum(np.nan_to_num(np.abs(sheet.cells) / scale), 1) * SHADES)
    shades = np.copysign(sizes, sheet.cells).astype(int).tolist()
    places, states = np.flatnonzero(window.grid != NO_STATE).tolist(), patch.states.tolist()
    cursor_state = NO_STATE if cursor is None else world.state_grid[cursor]

    if size.detail == Detail.EVERY_ACTION and sheet.greedy is not None:
        for row, (place, state, shade) in enumerate(zip(places, states, shades, strict=True)):
            entries, hidden = _entries(
                world, state, sheet.numbers[row], sheet.greedy[row], marks, as_text, inner(size)[1]
            )
            cells[place] = actions_cell(
                entries, hidden, bool(world.has_moves[state]), shade, size, state == cursor_state, styles
            )
        return window.lines(cells)

    texts = [as_text(value) for value in sheet.cells.tolist()] if size.detail else [""] * len(states)
    drawn: dict[tuple[str, str, int], Drawn] = {}
    for place, state, look in zip(
        places,
        states,
        zip(texts, _policies(world, patch, sheet, size.detail), shades, strict=True),
        strict=True,
    ):
        if state in marks or state == cursor_state:
            chips = tuple((role, _label(world, state, action)) for role, action in marks.get(state, ()))
            cells[place] = value_cell(
                look[0], look[1], chips, look[2], size, bool(state == cursor_state), styles
            )
        elif look in drawn:
            cells[place] = drawn[look]
        else:
            cells[place] = drawn[look] = value_cell(look[0], look[1], (), look[2], size, False, styles)
    return window.lines(cells)


def _label(world: World, state: int, action: int) -> str:
    return ARROWS[world.ways[action]] if world.has_moves[state] else world.action_names(state)[action]


def _policies(world: World, patch: Patch, sheet: Sheet, detail: Detail) -> list[str]:
    """For each state, the arrows of its greedy moves, or the name of its first greedy action."""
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
        greedy, names = sheet.greedy[row], world.action_names(patch.states[row])
        policies[row] = ALL_TIED if greedy.sum() == len(names) > 1 else names[greedy.argmax()]
    return policies


def _entries(
    world: World,
    state: int,
    row: np.ndarray,
    is_greedy: np.ndarray,
    marks: Marks,
    as_text: Callable[[float], str],
    lines: int,
) -> tuple[tuple[Entry, ...], int]:
    """The actions that a large cell lists, and how many more there are."""
    names, here = world.action_names(state), marks.get(state, [])
    numbers, greedy = row.tolist(), is_greedy.tolist()
    actions = list(range(len(names)))
    if not world.has_moves[state] and len(names) > lines:
        marked = {action for _, action in here}
        actions.sort(key=lambda action: (action not in marked, not greedy[action], -numbers[action]))
        actions = sorted(actions[: lines - 1])
    entries = tuple(
        Entry(
            names[action],
            as_text(numbers[action]),
            greedy[action],
            tuple(role for role, each in here if each == action),
        )
        for action in actions
    )
    return entries, len(names) - len(actions)
