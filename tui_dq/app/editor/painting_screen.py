"""What the keys and the mouse do with the brush."""

from functools import partial

from textual import events

from tui_dq.app.editor.canvas import Canvas
from tui_dq.app.editor.draft_screen import DraftScreen
from tui_dq.app.page import ChoiceBar
from tui_dq.editing.brush import Tool
from tui_dq.level.schema import OFFSETS, Direction


class PaintingScreen(DraftScreen):
    """It moves the cursor, picks tiles and tools, paints, and undoes."""

    def on_choice_bar_chosen(self, message: ChoiceBar.Chosen) -> None:
        self.action_tool(list(Tool)[message.index].value)

    def on_canvas_pointed(self, message: Canvas.Pointed) -> None:
        brush = self.state.brush
        if isinstance(message.event, events.MouseDown):
            self.set_focus(None)
            brush.move_to(message.cell)
            self.attempt(brush.erase if message.erases else brush.press)
        elif message.cell != brush.cursor:
            self.attempt(partial(brush.drag_to, message.cell, message.erases))
        if isinstance(message.event, events.MouseUp) and brush.anchor not in (None, brush.cursor):
            self.attempt(brush.press)

    def on_mouse_scroll_down(self) -> None:
        self.action_move("down", 3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move("up", 3)

    def _beside(self, direction: Direction, cells: int = 1) -> tuple[int, int]:
        (row, column), (down, across) = self.state.brush.cursor, OFFSETS[direction]
        return row + down * cells, column + across * cells

    def action_move(self, direction: Direction, cells: int = 1) -> None:
        self.state.brush.move_to(self._beside(direction, cells))
        self.redraw()

    def action_trail(self, direction: Direction) -> None:
        self.attempt(partial(self.state.brush.draw_to, self._beside(direction)))

    def action_press(self) -> None:
        self.attempt(self.state.brush.press)

    def action_erase(self) -> None:
        self.attempt(self.state.brush.erase)

    def action_undo(self) -> None:
        self.attempt(self.state.draft.undo)

    def action_redo(self) -> None:
        self.attempt(self.state.draft.redo)

    def action_pick(self, index: int) -> None:
        if index < len(self.state.brush.palette):
            self.state.brush.pick(index)
            self.redraw()

    def action_turn(self, change: int) -> None:
        self.action_pick((self.state.brush.index + change) % len(self.state.brush.palette))

    def action_match(self) -> None:
        if self.state.draft.present.rows:
            self.state.brush.character = self.state.draft.present.at(self.state.brush.cursor)
            self.redraw()

    def action_tool(self, name: str) -> None:
        self.state.brush.select_tool(Tool(name))
        self.redraw()
