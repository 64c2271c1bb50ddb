"""Undo and redo, within a bounded memory."""

import sys
from collections import deque

from tui_dq.editing.sketch import Sketch

MOST_BYTES = 32 * 2**20
ROW_BYTES = 200  # beside its cells and gaps


def _own_bytes(sketch: Sketch, neighbour: Sketch) -> int:
    """The bytes of a sketch that it does not share with the next version."""
    shared = {*map(id, neighbour.rows), id(neighbour.head), id(neighbour.tail), id(neighbour.literal)}
    parts = [part for part in (sketch.head, sketch.tail, sketch.literal) if id(part) not in shared]
    rows = [row for row in sketch.rows if id(row) not in shared]
    return sum(map(sys.getsizeof, (sketch.rows, *parts))) + sum(
        ROW_BYTES + sys.getsizeof(row.cells) + sys.getsizeof(row.gaps) for row in rows
    )


class UndoHistory:
    def __init__(self, present: Sketch) -> None:
        self.present = present
        self._past: deque[tuple[Sketch, int]] = deque()
        self._future: list[Sketch] = []
        self._bytes = 0
        self._stroke: object = None

    def change(self, sketch: Sketch, stroke: object = None) -> None:
        """Changes in a row that name the same `stroke` are undone as one."""
        if sketch != self.present:
            if stroke is not None and stroke is self._stroke:
                self.undo()
            self._advance(sketch)
            self._future.clear()
            self._stroke = stroke

    def undo(self) -> None:
        if not self._past:
            return
        self._future.append(self.present)
        self.present, size = self._past.pop()
        self._bytes, self._stroke = self._bytes - size, None

    def redo(self) -> None:
        if self._future:
            self._advance(self._future.pop())

    def _advance(self, sketch: Sketch) -> None:
        size = _own_bytes(self.present, sketch)
        self._past.append((self.present, size))
        self.present, self._bytes = sketch, self._bytes + size
        while self._bytes > MOST_BYTES and len(self._past) > 1:
            self._bytes -= self._past.popleft()[1]
