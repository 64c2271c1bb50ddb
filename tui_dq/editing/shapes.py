"""The cells that each drawing tool covers."""

from collections.abc import Iterator
from enum import Enum
from itertools import product

from tui_dq.editing.sketch import Sketch
from tui_dq.world.world import Cell


class Tool(Enum):
    PEN = "draw"
    LINE = "line"
    RECTANGLE = "rectangle"
    BOX = "box"
    FILL = "fill"

    @property
    def has_two_ends(self) -> bool:
        return self in (Tool.LINE, Tool.RECTANGLE, Tool.BOX)


def shape(tool: Tool, first: Cell, last: Cell) -> list[Cell]:
    """What a stroke of any tool but the fill covers."""
    (top, bottom), (left, right) = (sorted(pair) for pair in zip(first, last, strict=True))
    rows, columns = range(top, bottom + 1), range(left, right + 1)
    if tool is Tool.BOX:
        return list(product(rows, columns))
    if tool is Tool.RECTANGLE:
        return [*product((top, bottom), columns), *product(rows, (left, right))]
    steps = max(bottom - top, right - left, 1)
    down, across = (last[0] - first[0]) / steps, (last[1] - first[1]) / steps
    return [(first[0] + round(down * step), first[1] + round(across * step)) for step in range(steps + 1)]


def flood(sketch: Sketch, cell: Cell) -> Iterator[Cell]:
    """The connected cells that have the same character as this one, by scanline flood fill."""
    alike = sketch.at(cell)
    if not alike:
        yield cell
        return
    open_cells = [bytearray(map(alike.__eq__, row.cells)) for row in sketch.rows]
    seeds = [cell]
    while seeds:
        row, column = seeds.pop()
        line = open_cells[row]
        if not line[column]:
            continue
        left, right = line.rfind(0, 0, column) + 1, (line + b"\0").find(0, column)
        line[left:right] = bytes(right - left)
        yield from product([row], range(left, right))
        for beside in {max(row - 1, 0), min(row + 1, sketch.height - 1)}:
            found = open_cells[beside].find(1, left, right)
            while found >= 0:
                seeds.append((beside, found))
                gap = open_cells[beside].find(0, found, right)
                found = gap if gap < 0 else open_cells[beside].find(1, gap, right)
