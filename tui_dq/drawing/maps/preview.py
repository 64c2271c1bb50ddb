"""A level's map by itself."""

from tui_dq.drawing.maps.arrangement import CellSize
from tui_dq.drawing.maps.sheets import Visitors, Window, draw_world
from tui_dq.drawing.spacing import first_around
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, centred
from tui_dq.world.world import Cell, World


def draw_preview(
    world: World,
    width: int,
    height: int,
    styles: Styles,
    marks: Visitors | None = None,
    middle: Cell | None = None,
) -> Block:
    """As large as fits; of a level that cannot fit, the part around `middle` or the start."""
    cell_width = max(
        1,
        min(width // world.width, 3 * (height // world.height) + 2 * (height >= world.height), 17),
        min(2, width // world.width),
    )
    size = CellSize(cell_width, max(1, min(height // world.height, cell_width // 2, 7)))
    rows, columns = min(world.height, height), min(world.width, width)
    row, column = middle or world.cell(int(world.starts[0]))
    top, left = first_around(row, rows, world.height), first_around(column, columns, world.width)
    return [
        centred(line, width, styles)
        for line in draw_world(Window(world, top, left, rows, columns), size, marks or {}, None, styles)
    ]
