"""The editor's cursor, selected tool and selected tile, and the strokes that they paint on a draft."""

from collections.abc import Iterable
from contextlib import suppress

from tui_dq.editing.draft import Draft
from tui_dq.editing.palette import Swatch, palette_of, with_tile
from tui_dq.editing.shapes import Tool, flood, shape
from tui_dq.editing.sketch import FLOOR, Sketch
from tui_dq.errors import InputError
from tui_dq.world.world import Cell

FIRST_TILE = "~"


class Brush:
    def __init__(self, draft: Draft) -> None:
        self._draft, self.character, self.tool = draft, FIRST_TILE, Tool.PEN
        self.cursor: Cell = (0, 0)
        self.anchor: Cell | None = None  # where the shape under way began
        self._stroke = object()

    @property
    def palette(self) -> tuple[Swatch, ...]:
        return palette_of(self._draft.present.settings)

    @property
    def index(self) -> int:
        return next((n for n, each in enumerate(self.palette) if each.character == self.character), 0)

    @property
    def swatch(self) -> Swatch:
        return self.palette[self.index]

    def pick(self, index: int) -> None:
        self.character = self.palette[index].character

    def select_tool(self, tool: Tool) -> None:
        self.tool, self.anchor = tool, self.anchor if tool.has_two_ends else None

    def move_to(self, cell: Cell) -> None:
        sketch = self._draft.present
        self.cursor = max(min(cell[0], sketch.height - 1), 0), max(min(cell[1], sketch.width - 1), 0)

    def stay_on_map(self) -> None:
        """Move the cursor back onto the map, which a change may have shrunk."""
        self.anchor = None
        self.move_to(self.cursor)

    def press(self) -> None:
        """Paint or fill at the cursor, or set one end of a shape."""
        self._stroke = object()
        if not self._draft.present.rows:
            raise InputError("There is no map to paint on. Press s to fix the text.")
        if self.tool is Tool.FILL:
            self._paint(flood(self._draft.present, self.cursor), self.swatch.character)
        elif self.tool.has_two_ends and self.anchor is None:
            self.anchor = self.cursor
        else:
            cells, self.anchor = shape(self.tool, self.anchor or self.cursor, self.cursor), None
            self._paint(cells, self.swatch.character)

    def drag_to(self, cell: Cell, erases: bool = False) -> None:
        """Move the cursor, with the pen painting every cell on the way. A whole drag is one undo step."""
        before = self.cursor
        self.move_to(cell)
        if self._draft.present.rows and (erases or self.tool is Tool.PEN):
            self._paint(shape(Tool.PEN, before, self.cursor), FLOOR if erases else self.swatch.character)

    def draw_to(self, cell: Cell) -> None:
        """Move the cursor, painting with the pen or stretching the current shape."""
        if self.tool.has_two_ends and self.anchor is None:
            self.press()
        self._stroke = object()
        self.drag_to(cell)

    def preview(self, rows: range) -> Sketch:
        """These rows, as they would be if the shape under way ended at the cursor."""
        cells = shape(self.tool, self.anchor or self.cursor, self.cursor)
        sketch, character = self._draft.present, self.swatch.character
        with suppress(InputError):  # Ending the shape then says why.
            sketch = with_tile(sketch, character)
        return sketch.painted((cell for cell in cells if cell[0] in rows), character)

    def erase(self) -> None:
        self._stroke = object()
        self.drag_to(self.cursor, erases=True)

    def _paint(self, cells: Iterable[Cell], character: str) -> None:
        self._draft.change(with_tile(self._draft.present, character).painted(cells, character), self._stroke)
