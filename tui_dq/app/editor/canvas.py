"""The drawing, which needs no valid level, and with it the exact values, which do."""

from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from textual import events
from textual.message import Message

from tui_dq.app.editor.state import EditorState
from tui_dq.app.panel import Panel
from tui_dq.drawing.maps.arrangement import CellSize, fit_cells, follow
from tui_dq.drawing.maps.cells import Drawn, framed, number_width
from tui_dq.drawing.maps.layers import truth_layer
from tui_dq.drawing.maps.render import Overlay, Values, Window, draw_map
from tui_dq.drawing.maps.scale import number_format, scale_of
from tui_dq.drawing.maps.tiles import tile_cell
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, Line, heading, side_by_side, space, wrapped
from tui_dq.editing.brush import Brush
from tui_dq.editing.review import ERROR, OVERESTIMATE, Review
from tui_dq.editing.settings import tiles_in
from tui_dq.formatting import number, percent, place
from tui_dq.level.schema import Tile
from tui_dq.wording import is_visible
from tui_dq.world.world import Cell

GAP = 2
RIGHT_BUTTON = 3


class CanvasMode(Enum):
    BOTH, TILES, VALUES = range(3)


class Frame(NamedTuple):
    """The part of the map that is shown, and the size of its cells."""

    top: int
    left: int
    rows: int
    columns: int
    size: CellSize


NOTHING = Frame(0, 0, 0, 0, CellSize(2, 1))


@lru_cache(maxsize=2**10)
def _cell(
    character: str, tile: Tile | None, sign: str, size: CellSize, is_cursor: bool, styles: Styles
) -> Drawn:
    if not character:
        return framed([], size, styles.scheme.paper, is_cursor, styles)
    shown = character if is_visible(character) else "␣"
    if tile is None or sign == ERROR:
        alarm = style(styles.scheme.paper, styles.scheme.warning, bold=True)
        line = [Segment(ERROR * (size.width > 2) + shown, alarm)]
        return framed([line], size, styles.scheme.warning, is_cursor, styles)
    colour = styles.scheme.good if sign == OVERESTIMATE else styles.scheme.warning
    signs = (Segment(sign, style(styles.scheme.paper, colour, bold=True)),) if sign else ()
    return tile_cell(shown, tile, size, styles, signs, is_cursor)


@lru_cache(maxsize=2**9)
def _row(
    cells: str,
    signs: tuple[tuple[int, str], ...],
    cursor: int | None,
    frame: Frame,
    settings: str,
    styles: Styles,
) -> Block:
    tiles, size = tiles_in(settings), frame.size
    characters = [*cells, *[""] * (frame.columns - len(cells))]
    plain = {each: _cell(each, tiles.get(each), "", size, False, styles) for each in set(characters)}
    drawn, marked = [plain[each] for each in characters], dict(signs)
    for column in {*marked, *([] if cursor is None else [cursor])}:
        each = characters[column]
        drawn[column] = _cell(each, tiles.get(each), marked.get(column, ""), size, column == cursor, styles)
    return [list(chain.from_iterable(parts)) for parts in zip(*drawn, strict=True)]


@lru_cache(maxsize=1)
def _signs_by_cell(review: Review, problems: int, has_marks: bool) -> dict[Cell, str]:
    """A review only gains problems, so their number tells when to look again."""
    marks = {each.cell: OVERESTIMATE for each in review.overestimates} if has_marks else {}
    return marks | {cell: each.text[0] for each in reversed(review.problems) for cell in each.cells}


@lru_cache(maxsize=1)
def _signs(
    review: Review, problems: int, has_marks: bool, frame: Frame
) -> dict[int, tuple[tuple[int, str], ...]]:
    """By row, the columns of the frame that have an error, a warning or a mark."""
    cells = _signs_by_cell(review, problems, has_marks)
    columns = range(frame.left, frame.left + frame.columns)
    return {
        row: tuple((column - frame.left, cells[row, column]) for column in columns if (row, column) in cells)
        for row in range(frame.top, frame.top + frame.rows)
        if cells
    }


def _size(rows: int, columns: int, width: int, height: int) -> CellSize:
    """A cell is never narrower than two columns, which a wide character or a warning needs."""
    size = fit_cells(rows, columns, width, height)
    return size if size.width > 1 else CellSize(2, 1)


def _values_title(review: Review, width: int, styles: Styles) -> Line:
    note = "none" if review.error or review.unsolvable else "solving…"
    if review.solution:
        note = f"start {number(review.solution.start_value)}"
    return heading("Q* and best moves" if width >= 30 else "Q*", width, styles, note)


@lru_cache(maxsize=1)
def _values(review: Review, is_unsolved: bool, cursor: Cell | None, frame: Frame, styles: Styles) -> Block:
    """Until this very drawing is solved there are none."""
    if is_unsolved or review.world is None or review.solution is None:
        return []
    window = Window(review.world, *frame[:4])
    sheet = truth_layer(review.solution).sheet(window.patch)
    scale = scale_of(np.concatenate([[0.0], sheet.cells]))
    as_text = number_format(scale, number_width(frame.size, 2))
    return draw_map(window, frame.size, styles, Values(sheet, scale, as_text), Overlay(cursor))


class Canvas(Panel):
    """The map that is painted on, and beside or below it the exact values where there is room."""

    class Pointed(Message):
        def __init__(self, cell: Cell, event: events.MouseEvent, erases: bool) -> None:
            super().__init__()
            self.cell, self.event, self.erases = cell, event, erases

    def __init__(self, state: EditorState) -> None:
        super().__init__("canvas", self._draw_maps)
        self._state, self.view = state, CanvasMode.BOTH
        self._frame, self._corner = NOTHING, (0, 0)  # the row and column at which the frame is drawn
        self._held = 0  # the mouse button that is down
        self._has_room_for_both = True

    def next_view(self) -> None:
        """Where only one map fits, it is the drawing and the values by turns."""
        views = list(CanvasMode) if self._has_room_for_both else [CanvasMode.BOTH, CanvasMode.VALUES]
        self.view = (
            views[(views.index(self.view) + 1) % len(views)] if self.view in views else CanvasMode.VALUES
        )

    def _draw_maps(self, width: int, height: int, styles: Styles) -> Block:
        review, brush = self._state.review, self._state.brush
        rows, columns, half = review.sketch.height, review.sketch.width, (width - GAP) // 2
        self._has_room_for_both = 0 < 2 * columns <= half
        is_both = self.view is CanvasMode.BOTH and self._has_room_for_both
        if not rows:
            self._frame = NOTHING
            return [[], *wrapped("The text has no map that can be drawn.", width, styles.dim)]
        upper = (height - 1) // 2  # the lines of each map and its title, if one is above the other
        abreast, stacked = _size(rows, columns, half, height - 1), _size(rows, columns, width, upper - 1)
        is_stacked = (
            is_both and rows < upper and stacked.width * stacked.height > abreast.width * abreast.height
        )
        is_abreast = is_both and not is_stacked
        room, lines = half if is_abreast else width, upper if is_stacked else height
        frame = self._frame = self._follow(brush.cursor, rows, columns, room, max(lines - 1, 1))
        span, tall = frame.columns * frame.size.width, frame.rows * frame.size.height + 1
        each = max(span, min(room, 24))
        inset = (each - span) // 2
        pitch = each + max(GAP, min((width - 2 * each) // 3, 6)) if is_abreast else 0
        top, left = (height - (2 * tall + 1 if is_stacked else tall)) // 2, (width - each - pitch) // 2
        self._corner = top + 1, left + inset

        def titled(title: Line, block: Block) -> Block:
            return [title, *([space(inset, styles), *line] for line in block)]

        if self.view is CanvasMode.VALUES:
            values = _values(review, review.solution is None, brush.cursor, frame, styles)
            block = titled(
                _values_title(review, each, styles), values or self._tiles(review, brush, frame, styles)
            )
        else:
            note = "" if is_both else "v shows Q*"
            if review.world and (slip := review.world.level.world.slip):
                note = f"floor slips {percent(slip)}"
            if (frame.rows, frame.columns) != (rows, columns):
                note = f"from {place(frame[:2])}"
            block = titled(heading("Level", each, styles, note), self._tiles(review, brush, frame, styles))
        if is_both:
            blank = [[Segment(" " * span, styles.on(styles.scheme.floor))]] * (tall - 1)
            values = _values(review, review.solution is None, None, frame, styles) or blank
            second = titled(_values_title(review, each, styles), values)
            block = [*block, [], *second] if is_stacked else side_by_side(block, pitch, second, styles)
        return [*([] for _ in range(top)), *([space(left, styles), *line] for line in block)]

    def _follow(self, cursor: Cell, rows: int, columns: int, width: int, height: int) -> Frame:
        """The map never moves under a click, and under a drag only a cell at a time."""
        size = _size(rows, columns, width, height)
        shown = max(min(rows, height), 1), max(min(columns, width // size.width), 1)
        corner = []
        for first, at, count, whole in zip(self._frame[:2], cursor, shown, (rows, columns), strict=True):
            if self._held or first <= at < first + count:
                corner.append(max(min(first, at, whole - count), at - count + 1))
            else:
                corner.append(follow(first, at, count, whole))
        return Frame(corner[0], corner[1], *shown, size)

    def _tiles(self, review: Review, brush: Brush, frame: Frame, styles: Styles) -> Block:
        sketch, (top, left, rows, columns, _) = review.sketch, frame
        has_marks = self._state.marks_overestimates and bool(review.overestimates)
        signs = _signs(review, len(review.problems), has_marks, frame)
        if brush.anchor:
            sketch = brush.preview(range(top, top + rows))
        settings, (cursor_row, cursor_column), block = sketch.settings, brush.cursor, []
        for row in range(top, top + rows):
            cursor = cursor_column - left if row == cursor_row else None
            cells = sketch.rows[row].cells[left : left + columns]
            block += _row(cells, signs.get(row, ()), cursor, frame, settings, styles)
        return block

    def _cell_at(self, event: events.MouseEvent) -> Cell:
        top, left, _, _, size = self._frame
        return top + (event.y - self._corner[0]) // size.height, left + (
            event.x - self._corner[1]
        ) // size.width

    def on_mouse_down(self, event: events.MouseDown) -> None:
        (top, left, rows, columns, _), (row, column) = self._frame, self._cell_at(event)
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
