"""Draws the editor's two maps: the tiles, which need no valid level, and the exact values, which do."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.app.editor.state import EditorState
from tui_dq.drawing.maps.arrangement import CellSize
from tui_dq.drawing.maps.cells import Drawn, framed, number_width
from tui_dq.drawing.maps.layers import truth_layer
from tui_dq.drawing.maps.render import Overlay, Values, Window, draw_map
from tui_dq.drawing.maps.scale import number_format, scale_of
from tui_dq.drawing.maps.tiles import tile_cell
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, Line, heading
from tui_dq.editing.review import ERROR, OVERESTIMATE, Review
from tui_dq.editing.settings import tiles_in
from tui_dq.formatting import number
from tui_dq.level.schema import Tile
from tui_dq.wording import is_visible
from tui_dq.world.world import Cell


class Viewport(NamedTuple):
    """The part of the map that is shown, and the size of its cells."""

    top: int
    left: int
    rows: int
    columns: int
    size: CellSize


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
    """`problems` is only a key for the cache: a review never loses any, so their number tells its age."""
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
    sheet = truth_layer(review.solution).sheet(window.patch)
    scale = scale_of(np.concatenate([[0.0], sheet.cells]))
    as_text = number_format(scale, number_width(viewport.size, 2))
    return draw_map(window, viewport.size, styles, Values(sheet, scale, as_text), Overlay(cursor))
