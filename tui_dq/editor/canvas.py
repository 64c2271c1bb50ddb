"""The editor's two maps: the tiles, which need no valid level, and the exact values, which do."""

from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from textual import events
from textual.message import Message

from tui_dq.drawing.maps.arrangement import CellSize, fit_cells, follow
from tui_dq.drawing.maps.cells import Drawn, framed, number_width
from tui_dq.drawing.maps.render import Overlay, Values, Window, draw_map, truth_sheet
from tui_dq.drawing.maps.scale import number_format, scale_of
from tui_dq.drawing.maps.tiles import tile_cell
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, Line, heading, side_by_side, space, wrapped
from tui_dq.editor.review import ERROR, OVERESTIMATE, Review
from tui_dq.editor.state import EditorState
from tui_dq.editor.toml_keys import tiles_in
from tui_dq.support.words import is_visible, number, percent, place
from tui_dq.widgets.panel import Panel
from tui_dq.world.level.schema import Tile
from tui_dq.world.world import Cell

GAP = 2
RIGHT_BUTTON = 3
TITLE_WIDTH, WIDEST_GAP = 24, 6


class Viewport(NamedTuple):
    """The part of the map that is shown, and the size of its cells."""

    top: int
    left: int
    rows: int
    columns: int
    size: CellSize


EMPTY_VIEWPORT = Viewport(0, 0, 0, 0, CellSize(2, 1))


@lru_cache(maxsize=2**10)
def _cell(
    character: str, tile: Tile | None, sign: str, size: CellSize, is_cursor: bool, styles: Styles
) -> Drawn:
    if not character:
        return framed([], size, styles.scheme.paper, is_cursor, styles)
    shown = character if is_visible(character) else "␣"
    if tile is None or sign == ERROR:
        alarm = style(styles.scheme.paper, styles.scheme.warning, bold=True)
        line = [Segment(ERROR + shown if size.width > 2 else shown, alarm)]
        return framed([line], size, styles.scheme.warning, is_cursor, styles)
    colour = styles.scheme.good if sign == OVERESTIMATE else styles.scheme.warning
    signs = (Segment(sign, style(styles.scheme.paper, colour, bold=True)),) if sign else ()
    return tile_cell(shown, tile, size, styles, signs, is_cursor)


@lru_cache(maxsize=2**9)
def _row(
    cells: str,
    signs: tuple[tuple[int, str], ...],
    cursor: int | None,
    viewport: Viewport,
    settings: str,
    styles: Styles,
) -> Block:
    tiles, size = tiles_in(settings), viewport.size
    characters = [*cells, *[""] * (viewport.columns - len(cells))]
    plain = {each: _cell(each, tiles.get(each), "", size, False, styles) for each in set(characters)}
    drawn, marked = [plain[each] for each in characters], dict(signs)
    for column in {*marked, *([] if cursor is None else [cursor])}:
        each = characters[column]
        drawn[column] = _cell(each, tiles.get(each), marked.get(column, ""), size, column == cursor, styles)
    return [list(chain.from_iterable(parts)) for parts in zip(*drawn, strict=True)]


@lru_cache(maxsize=1)
def _signs_by_cell(review: Review, problems: int, has_marks: bool) -> dict[Cell, str]:
    """Each marked cell's sign. `problems` is their count, which renews the cache as a review finds more."""
    marks = {each.cell: OVERESTIMATE for each in review.overestimates} if has_marks else {}
    return marks | {cell: each.text[0] for each in reversed(review.problems) for cell in each.cells}


@lru_cache(maxsize=1)
def _signs(
    review: Review, problems: int, has_marks: bool, viewport: Viewport
) -> dict[int, tuple[tuple[int, str], ...]]:
    """By row, the columns of the viewport that have an error, a warning or a mark."""
    cells = _signs_by_cell(review, problems, has_marks)
    columns = range(viewport.left, viewport.left + viewport.columns)
    return {
        row: tuple(
            (column - viewport.left, cells[row, column]) for column in columns if (row, column) in cells
        )
        for row in range(viewport.top, viewport.top + viewport.rows)
        if cells
    }


def draw_tiles(state: EditorState, viewport: Viewport, styles: Styles) -> Block:
    """The tiles in the viewport, with the cursor, any shape under way, and the signs of problems."""
    review, brush = state.review, state.brush
    rows = range(viewport.top, viewport.top + viewport.rows)
    columns = slice(viewport.left, viewport.left + viewport.columns)
    has_marks = state.marks_overestimates and bool(review.overestimates)
    signs = _signs(review, len(review.problems), has_marks, viewport)
    sketch = brush.preview(rows) if brush.anchor else review.sketch
    settings, (cursor_row, cursor_column), block = sketch.settings, brush.cursor, []
    for row in rows:
        cursor = cursor_column - viewport.left if row == cursor_row else None
        block += _row(sketch.rows[row].cells[columns], signs.get(row, ()), cursor, viewport, settings, styles)
    return block


def values_title(review: Review, width: int, styles: Styles) -> Line:
    note = "none" if review.error or review.unsolvable else "solving…"
    if review.solution:
        note = f"start {number(review.solution.start_value)}"
    return heading("Q* and best moves" if width >= 30 else "Q*", width, styles, note)


def draw_values(review: Review, cursor: Cell | None, viewport: Viewport, styles: Styles) -> Block:
    """The map of exact values, which is empty until this version of the draft is solved."""
    return [] if review.solution is None else _solved_values(review, cursor, viewport, styles)


@lru_cache(maxsize=1)
def _solved_values(review: Review, cursor: Cell | None, viewport: Viewport, styles: Styles) -> Block:
    assert review.world and review.solution
    window = Window(review.world, *viewport[:4])
    sheet = truth_sheet(review.solution, window.patch)
    scale = scale_of(np.concatenate([[0.0], sheet.cells]))
    as_text = number_format(scale, number_width(viewport.size))
    return draw_map(window, viewport.size, styles, Values(sheet, scale, as_text), Overlay(cursor))


class CanvasMode(Enum):
    BOTH, TILES, VALUES = range(3)


def _cell_size(rows: int, columns: int, width: int, height: int) -> CellSize:
    """A cell is never narrower than two columns, which a wide character or a warning needs."""
    size = fit_cells(rows, columns, width, height)
    return size if size.width > 1 else CellSize(2, 1)


class Canvas(Panel):
    """The map that is painted on, and beside or below it the exact values where there is room."""

    class Pointed(Message):
        """A mouse button was pressed, dragged or released over a cell."""

        def __init__(self, cell: Cell, event: events.MouseEvent, erases: bool) -> None:
            super().__init__()
            self.cell, self.event, self.erases = cell, event, erases

    def __init__(self, state: EditorState) -> None:
        super().__init__("canvas", self._draw_maps)
        self._state, self._mode = state, CanvasMode.BOTH
        self._viewport, self._corner = EMPTY_VIEWPORT, (0, 0)  # where in the widget the viewport is drawn
        self._held = 0  # the mouse button that is down
        self._has_room_for_both = True

    def next_view(self) -> None:
        """Go to the next mode. Where only one map fits, switch between the tiles and the values."""
        modes = list(CanvasMode) if self._has_room_for_both else [CanvasMode.BOTH, CanvasMode.VALUES]
        if self._mode in modes:
            self._mode = modes[(modes.index(self._mode) + 1) % len(modes)]
        else:
            self._mode = CanvasMode.VALUES

    def _draw_maps(self, width: int, height: int, styles: Styles) -> Block:
        review, cursor = self._state.review, self._state.brush.cursor
        rows, columns = review.sketch.height, review.sketch.width
        half_width, half_height = (width - GAP) // 2, (height - 1) // 2  # for each map and its title
        self._has_room_for_both = 0 < 2 * columns <= half_width
        if not rows:
            self._viewport = EMPTY_VIEWPORT
            return [[], *wrapped("The text has no map that can be drawn.", width, styles.dim)]

        # Two maps go one above the other only if that gives them larger cells.
        is_both = self._mode is CanvasMode.BOTH and self._has_room_for_both
        abreast = _cell_size(rows, columns, half_width, height - 1)
        stacked = _cell_size(rows, columns, width, half_height - 1)
        is_larger_stacked = stacked.width * stacked.height > abreast.width * abreast.height
        is_stacked = is_both and rows < half_height and is_larger_stacked
        is_abreast = is_both and not is_stacked
        room, lines = half_width if is_abreast else width, half_height if is_stacked else height
        viewport = self._viewport = self._follow(cursor, rows, columns, room, max(lines - 1, 1))

        # Each map is centred under its title, and the whole in the canvas.
        map_width, map_height = viewport.columns * viewport.size.width, viewport.rows * viewport.size.height
        title_width = max(map_width, min(room, TITLE_WIDTH))
        inset = (title_width - map_width) // 2
        gap = max(GAP, min((width - 2 * title_width) // 3, WIDEST_GAP))
        whole_width = 2 * title_width + gap if is_abreast else title_width
        whole_height = 2 * (map_height + 1) + 1 if is_stacked else map_height + 1
        top, left = (height - whole_height) // 2, (width - whole_width) // 2
        self._corner = top + 1, left + inset

        def titled(title: Line, block: Block) -> Block:
            return [title, *([space(inset, styles), *line] for line in block)]

        if self._mode is CanvasMode.VALUES:
            values = draw_values(review, cursor, viewport, styles) or draw_tiles(
                self._state, viewport, styles
            )
            block = titled(values_title(review, title_width, styles), values)
        else:
            title = heading("Level", title_width, styles, self._level_note(is_both))
            block = titled(title, draw_tiles(self._state, viewport, styles))
        if is_both:
            blank = [[Segment(" " * map_width, styles.on(styles.scheme.floor))]] * map_height
            values = draw_values(review, None, viewport, styles) or blank
            second = titled(values_title(review, title_width, styles), values)
            if is_stacked:
                block = [*block, [], *second]
            else:
                block = side_by_side(block, title_width + gap, second, styles)
        return [*([] for _ in range(top)), *([space(left, styles), *line] for line in block)]

    def _level_note(self, shows_values: bool) -> str:
        review, viewport = self._state.review, self._viewport
        if (viewport.rows, viewport.columns) != (review.sketch.height, review.sketch.width):
            return f"from {place((viewport.top, viewport.left))}"
        if review.world and (slip := review.world.level.world.slip):
            return f"floor slips {percent(slip)}"
        return "" if shows_values else "v shows Q*"

    def _follow(self, cursor: Cell, rows: int, columns: int, width: int, height: int) -> Viewport:
        """The viewport that shows the cursor. A click never scrolls it, and a drag only a cell at a time."""
        size = _cell_size(rows, columns, width, height)
        shown = max(min(rows, height), 1), max(min(columns, width // size.width), 1)
        corner = []
        for first, at, count, whole in zip(self._viewport[:2], cursor, shown, (rows, columns), strict=True):
            if self._held or first <= at < first + count:
                corner.append(max(min(first, at, whole - count), at - count + 1))
            else:
                corner.append(follow(first, at, count, whole))
        return Viewport(corner[0], corner[1], *shown, size)

    def _cell_at(self, event: events.MouseEvent) -> Cell:
        top, left, _, _, size = self._viewport
        y, x = event.y - self._corner[0], event.x - self._corner[1]
        return top + y // size.height, left + x // size.width

    def on_mouse_down(self, event: events.MouseDown) -> None:
        (top, left, rows, columns, _), (row, column) = self._viewport, self._cell_at(event)
        if top <= row < top + rows and left <= column < left + columns:
            self._held = event.button
            self.capture_mouse()
            self._report(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._report(event)
        elif self._held:  # The button was let go outside the terminal.
            self._let_go()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._report(event)
        self._let_go()

    def _let_go(self) -> None:
        self._held = 0
        self.release_mouse()

    def _report(self, event: events.MouseEvent) -> None:
        if self._held:
            self.post_message(self.Pointed(self._cell_at(event), event, self._held == RIGHT_BUTTON))
