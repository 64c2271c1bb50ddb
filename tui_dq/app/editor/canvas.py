"""The drawing, which needs no valid level, and beside it the exact values, which do."""

from enum import Enum
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.message import Message

from tui_dq.app.drawing.ink import Ink, style
from tui_dq.app.drawing.text import Block, Line, heading, space, wrapped
from tui_dq.app.maps.arrangement import CellSize, Detail, detail_at, follow
from tui_dq.app.maps.cells import Drawn, framed, inner, number_width
from tui_dq.app.maps.layers import truth_layer
from tui_dq.app.maps.scale import scale_of
from tui_dq.app.maps.sheets import Window, caption_of, draw_sheet
from tui_dq.app.panel import Panel
from tui_dq.editing.brush import Brush
from tui_dq.editing.review import Review
from tui_dq.editing.settings import tiles_in
from tui_dq.editing.sketch import FLOOR
from tui_dq.level.schema import Tile, deviation, expected
from tui_dq.level.wording import is_visible
from tui_dq.runs.numbers import compact, number, place
from tui_dq.world.world import Cell

GAP, WIDEST_CELL = 2, 12
WARNING, ERROR = "!", "✗"


class View(Enum):
    BOTH, TILES, VALUES = range(3)


class Frame(NamedTuple):
    """The part of the map that is shown, and the size of its cells."""

    top: int
    left: int
    rows: int
    columns: int
    size: CellSize


def paper_of(tile: Tile, ink: Ink) -> str:
    """Each kind of tile has a tint, borrowed from the learners' colours."""
    if tile.wall:
        return ink.scheme.wall
    reward = tile.reward or 0.0
    kinds = {
        1: tile.start,
        4 if expected(reward) < 0 else 2: tile.end or (tile.to and reward),
        0: tile.actions,
        3: deviation(reward),
        5: tile.wind or tile.slip,
        6: tile != Tile(),
    }
    return next((ink.band(tint) for tint, applies in kinds.items() if applies), ink.scheme.floor)


@lru_cache(maxsize=2**10)
def _cell(character: str, tile: Tile | None, sign: str, size: CellSize, is_cursor: bool, ink: Ink) -> Drawn:
    if not character:
        return framed([], size, ink.scheme.paper, is_cursor, ink)
    shown = character if is_visible(character) else "␣"
    if tile is None or sign == ERROR:
        alarm = style(ink.scheme.paper, ink.scheme.warning, bold=True)
        line = [Segment(ERROR * (size.width > 2) + shown, alarm)]
        return framed([line], size, ink.scheme.warning, is_cursor, ink)
    paper = paper_of(tile, ink)
    width, height = inner(size)
    is_plain = character == FLOOR or tile.wall
    name = "·" * (size.width < 4 or height == 1) if character == FLOOR else shown
    lines = [[Segment(name, style(ink.scheme.faint if is_plain else ink.scheme.text, paper, not is_plain))]]
    if sign and cell_len(name) < width:
        lines[0].append(Segment(sign, style(ink.scheme.warning, paper, bold=True)))
    if height > 1 and 0 < cell_len(caption := caption_of(tile)) <= width:
        lines += [[Segment(caption, style(ink.scheme.dim, paper))]]
        lines[:0] = [[]] * (height % 2)
    return framed(lines, size, paper, is_cursor, ink)


@lru_cache(maxsize=2**9)
def _row(
    cells: str, signs: tuple[tuple[int, str], ...], cursor: int | None, frame: Frame, settings: str, ink: Ink
) -> Block:
    tiles, size = tiles_in(settings), frame.size
    characters = [*cells, *[""] * (frame.columns - len(cells))]
    plain = {each: _cell(each, tiles.get(each), "", size, False, ink) for each in set(characters)}
    drawn, marked = [plain[each] for each in characters], dict(signs)
    for column in {*marked, *([] if cursor is None else [cursor])}:
        each = characters[column]
        drawn[column] = _cell(each, tiles.get(each), marked.get(column, ""), size, column == cursor, ink)
    return [list(chain.from_iterable(parts)) for parts in zip(*drawn, strict=True)]


@lru_cache(maxsize=1)
def _signs(review: Review, stages: tuple[bool, ...], frame: Frame) -> dict[int, tuple[tuple[int, str], ...]]:
    """By row, the columns of the frame that have an error or a warning. `stages` renews the cache."""
    cells = {cell: WARNING for each in review.advice.warnings for cell in each.cells} if review.advice else {}
    for fault in (review.error, review.no_truth):
        if fault and fault.cell:
            cells[fault.cell] = ERROR
    columns = range(frame.left, frame.left + frame.columns)
    return {
        row: tuple((column - frame.left, cells[row, column]) for column in columns if (row, column) in cells)
        for row in range(frame.top, frame.top + frame.rows)
        if cells
    }


def _size(rows: int, columns: int, width: int, height: int) -> CellSize:
    """Cells about twice as wide as tall, but wide enough for a value where that is possible."""
    tallest = max(height // rows, 1)
    wide = max(min(width // columns, max(7, 3 * tallest), WIDEST_CELL) if rows <= height else 2, 2)
    tall = max(min(tallest, (wide + 1) // 2 - (wide > 6)), 1)
    return CellSize(wide, tall, min(detail_at(wide, tall, 2), Detail.VALUE))


class Canvas(Panel):
    class Pointed(Message):
        def __init__(self, cell: Cell, event: events.MouseEvent, erases: bool) -> None:
            super().__init__()
            self.cell, self.event, self.erases = cell, event, erases

    def __init__(self) -> None:
        super().__init__("canvas")
        self.view = View.BOTH
        self._frame = Frame(0, 0, 0, 0, CellSize(2, 1))
        self._lefts: list[int] = []
        self._top = 0
        self._held: tuple[int, bool] | None = None  # the left edge of the map being dragged on; erasing
        self._has_room_for_both = True

    def next_view(self) -> None:
        """Where only one map fits, it is the drawing and the values by turns."""
        views = list(View) if self._has_room_for_both else [View.BOTH, View.VALUES]
        self.view = views[(views.index(self.view) + 1) % len(views)] if self.view in views else View.VALUES

    def draw(self, review: Review, brush: Brush, width: int, height: int, ink: Ink) -> None:
        sketch, self._lefts = review.sketch, []
        if not sketch.rows:
            self.show([[], *wrapped("There is no map to draw. Press s to see the text.", width, ink.dim)])
            return
        rows, columns, half = sketch.height, sketch.width, (width - GAP) // 2
        self._has_room_for_both = 2 * columns <= half
        is_both = self.view is View.BOTH and self._has_room_for_both
        room = half if is_both else width
        frame = self._frame = self._follow(brush.cursor, rows, columns, room, height - 1)
        span = frame.columns * frame.size.width
        column_width = max(span, min(room, 24))

        corner = "" if frame[2:4] == (rows, columns) else f"from {place(frame[:2])}"
        tiles = self._tiles(review, brush, frame, ink)
        maps = [(heading("Level", column_width, ink, corner), tiles)]
        if is_both or self.view is View.VALUES:
            maps[is_both:] = [self._values(review, brush.cursor, frame, column_width, ink, tiles, is_both)]
        elif not self._has_room_for_both and not corner:
            maps = [(heading("Level", column_width, ink, "v shows Q*"), tiles)]

        gap = max(GAP, min((width - 2 * column_width) // 3, 6))
        left = (width - len(maps) * (column_width + gap) + gap) // 2
        self._top = (height - 1 - len(tiles)) // 2 + 1
        titles: Line = []
        lines: Block = [[] for _ in tiles]
        inset = (column_width - span) // 2
        for index, (title, block) in enumerate(maps):
            self._lefts.append(left + index * (column_width + gap) + inset)
            titles += [space(gap if index else left, ink), *title]
            before = space(column_width - span + gap if index else left + inset, ink)
            for line, part in zip(lines, block, strict=True):
                line += [before, *part]
        self.show([*[[]] * (self._top - 1), titles, *lines])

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

    def _tiles(self, review: Review, brush: Brush, frame: Frame, ink: Ink) -> Block:
        sketch, (top, left, rows, columns, _) = review.sketch, frame
        signs = _signs(review, tuple(map(bool, (review.error, review.no_truth, review.advice))), frame)
        if brush.anchor:
            sketch = brush.preview(range(top, top + rows))
        settings, (cursor_row, cursor_column), block = sketch.settings, brush.cursor, []
        for row in range(top, top + rows):
            cursor = cursor_column - left if row == cursor_row else None
            cells = sketch.rows[row].cells[left : left + columns]
            block += _row(cells, signs.get(row, ()), cursor, frame, settings, ink)
        return block

    def _values(
        self, review: Review, cursor: Cell, frame: Frame, width: int, ink: Ink, tiles: Block, is_beside: bool
    ) -> tuple[Line, Block]:
        """Until this very drawing is solved there are none."""
        title = "Q* and best moves" if width >= 30 else "Q*"
        if review.world is None or review.solution is None:
            why = "none" if review.error or review.no_truth else "solving…"
            return heading(title, width, ink, why), tiles
        window, solution = Window(review.world, *frame[:4]), review.solution
        sheet = truth_layer(solution).sheet(window.patch)
        scale = scale_of(np.concatenate([[0.0], sheet.cells]))
        as_text = partial(compact, width=number_width(frame.size, 2))
        block = draw_sheet(
            window, sheet, {}, scale.end, as_text, frame.size, None if is_beside else cursor, ink
        )
        return heading(title, width, ink, f"start {number(solution.start_value)}"), block

    def _cell_at(self, event: events.MouseEvent, left: int) -> Cell:
        frame, size = self._frame, self._frame.size
        return frame.top + (event.y - self._top) // size.height, frame.left + (event.x - left) // size.width

    def on_mouse_down(self, event: events.MouseDown) -> None:
        top, first, rows, columns, _ = self._frame
        for left in self._lefts:
            row, column = self._cell_at(event, left)
            if top <= row < top + rows and first <= column < first + columns:
                self._held = left, event.button == 3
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
        self._held = None
        self.release_mouse()

    def _report(self, event: events.MouseEvent) -> None:
        if self._held:
            self.post_message(self.Pointed(self._cell_at(event, self._held[0]), event, self._held[1]))
