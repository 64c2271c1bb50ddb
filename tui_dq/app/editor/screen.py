"""The editor's keys, and its layout."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from tui_dq.app.editor import files, forms, panels
from tui_dq.app.editor.canvas import Canvas
from tui_dq.app.editor.draft_screen import DraftScreen
from tui_dq.app.editor.outside import open_outside
from tui_dq.app.editor.source import LevelText
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.leaving import KeepsWork, leave_screens
from tui_dq.app.messages import CompareLearners, PlayDraft
from tui_dq.app.page import ChoiceBar
from tui_dq.app.panel import Panel
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.drawing.status import draw_bar
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block
from tui_dq.editing.draft import Draft
from tui_dq.editing.form_fields import ABOUT, LEARNING, WORLD
from tui_dq.editing.review import ERROR, OVERESTIMATE, WARNING
from tui_dq.editing.shapes import Tool
from tui_dq.level.read import parse_level
from tui_dq.level.schema import OFFSETS, Direction
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.wording import printable
from tui_dq.world.world import World

PAINT, SET, TRY, FILE = "Paint", "Change the rules", "Try it", "Files"
WAYS = ("up", "down", "left", "right")
LEAP = 10
TOOLS = {
    Tool.PEN: "Draw cell by cell",
    Tool.LINE: "Draw a line from one cell to another",
    Tool.RECTANGLE: "Draw the outline of a rectangle",
    Tool.BOX: "Draw a filled rectangle",
    Tool.FILL: "Fill an area of like cells",
}


class Editor(KeepsWork, DraftScreen):
    """It hands back the file that holds the draft, if one does."""

    DEFAULT_CSS = """
    Editor #palette { width: 25; }
    Editor.-wide #palette { width: 28; }
    Editor #drawing { margin-left: 2; }
    Editor #lower { height: 40%; min-height: 11; max-height: 19; }
    Editor #notes { height: 3; }
    Editor.-short #notes { height: 2; }
    Editor #lower.-has-error #notes { height: 1fr; }
    Editor #lower.-has-error #result { height: 2; }
    """
    LEGEND: ClassVar[dict[str, str]] = {
        "~ -0.2±3": "A tile, with the mean and standard deviation of its reward",
        "Q*": "Each cell's exact value with no step limit, and ▴ ▸ ▾ ◂ a best move",
        ERROR: "An error: the level cannot be played or solved until it is fixed",
        WARNING: "A warning: allowed, but probably not meant",
        OVERESTIMATE: "After h: a cell whose value Q-learning overestimates",
    }
    # The footer shows as many as fit, in this order.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "press", "paint", "Paint, or click and drag", PAINT, show=False),
        key("p", "play", "play", "Play the draft; e comes back", TRY),
        key("ctrl+s", "save", "save", "Save", FILE),
        key("u,ctrl+z", "undo", "undo", "Undo", PAINT),
        key("e", "tile", "tile", "Change the tile in hand", SET),
        key("w", "world", "world", "Change the moves, slip and step reward", SET),
        key("z", "size", "size", "Resize the map", SET),
        key("s", "source", "text", "Show or hide the text of the file", FILE),
        key("n", "new", "new", "Start from a blank, bundled or random level", FILE),
        key("o", "learning", "options", "Change α, ε, γ and a comparison's length", SET),
        key("v", "view", "view", "Show the drawing, the exact values or both", TRY),
        key("escape", "escape", "leave", "Drop a shape, close the text, or leave", FILE),
        key("k", "new_tile", "new tile", "Make a new kind of tile", SET),
        key("a", "actions", "actions", "Give the tile in hand its own actions", SET),
        key("i", "about", "name", "Name and describe the level", SET),
        key("c", "compare", "compare", "Compare the learners over 1,000 seeds", TRY),
        key("y,ctrl+y", "redo", "redo", "Redo", PAINT),
        key("x,delete", "erase", "erase", "Erase, or drag with the right button", PAINT, show=False),
        key("up", "move('up')", "cursor", "Move; with shift paint, with ctrl leap", PAINT, show=False),
        *(key(way, f"move({way!r})", "cursor") for way in WAYS[1:]),
        key("H", "trail('left')", "paint along", "Paint left, down, up, right", PAINT, show=False),
        key("J", "trail('down')", "paint along", show=False),
        key("K", "trail('up')", "paint along", show=False),
        key("L", "trail('right')", "paint along", show=False),
        key("[", f"move('left', {LEAP})", "leap", "Leap left, right, up, down", PAINT, show=False),
        key("]", f"move('right', {LEAP})", "leap", show=False),
        key("{", f"move('up', {LEAP})", "leap", show=False),
        key("}", f"move('down', {LEAP})", "leap", show=False),
        # macOS's Terminal cannot send all of these, so the keys above do the same.
        *(Binding(f"shift+{way}", f"trail({way!r})") for way in WAYS),
        *(Binding(f"ctrl+{way}", f"move({way!r}, {LEAP})") for way in WAYS),
        key("tab", "turn(1)", "next tile", "Take the next tile, or press its digit", PAINT, show=False),
        Binding("shift+tab", "turn(-1)"),
        *(Binding(digit, f"pick({index})") for index, digit in enumerate(panels.DIGITS)),
        key("m", "match", "match", "Take the tile under the cursor", PAINT, show=False),
        *(
            key(tool.value[0], f"tool({tool.value!r})", tool.value, words, PAINT, show=False)
            for tool, words in TOOLS.items()
        ),
        key("g", "go", "go to problem", "Go to the next error or warning", TRY, show=False),
        key(
            "h", "overestimates", "too high", "Mark the cells that Q-learning overestimates", TRY, show=False
        ),
        key("S", "save_as", "save as", "Save under another name", FILE, show=False),
        key("E", "outside", "text editor", "Open it in your text editor", FILE, show=False),
    ]

    def __init__(self, draft: Draft, settings: Settings | None = None) -> None:
        """The draft is played and compared with the learners and seed of `settings`."""
        super().__init__(draft, (settings or Settings()).for_another_level())
        state = self.state
        self._canvas, self._source, self._typing = Canvas(state), LevelText(), object()
        self._palette = Panel(
            "palette",
            lambda *room: panels.draw_palette(
                state.brush.palette, state.brush.index, state.draft.present.settings, *room
            ),
        )
        self._lower = Vertical(
            Panel("notes", lambda *room: panels.draw_notes(state.review, state.brush, *room)),
            Panel("result", lambda *room: panels.draw_result(state.review, *room)),
            id="lower",
        )
        self._footer, self._visits = KeyFooter(), count()
        self._is_abandoned = False

    def compose(self) -> ComposeResult:
        yield Panel("status", self._draw_status)
        with Vertical(id="body"):
            with Horizontal():
                yield self._palette
                yield self._source
                yield Vertical(
                    ChoiceBar("tools", lambda: panels.tools(self.state.brush)), self._canvas, id="drawing"
                )
            yield self._lower
        yield self._footer

    def on_mount(self) -> None:
        self.update()
        self.call_after_refresh(files.offer_recovery, self, self.state.draft.path)

    def on_unmount(self) -> None:
        self.state.close(self._is_abandoned)

    def on_screen_resume(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the text is being typed, letters are letters."""
        return self.focused is not self._source or action in ("save", "escape")

    def on_descendant_focus(self) -> None:
        self._footer.renew()

    def on_descendant_blur(self) -> None:
        self._footer.renew()

    def redraw(self) -> None:
        self._lower.set_class(bool(self.state.review.error), "-has-error")
        if self._source.display:
            self._source.follow(self.state.draft.present)
        super().redraw()

    def _draw_status(self, width: int, height: int, styles: Styles) -> Block:
        draft = self.state.draft
        saved = "unsaved" if draft.is_unsaved else "saved" if draft.own_path and draft.on_disk else ""
        facts = [saved, f"{draft.present.width}×{draft.present.height}"]
        extras = panels.cursor_in_words(self.state.review, self.state.brush)
        return draw_bar(printable(draft.name), facts, extras, width, styles)

    def on_choice_bar_chosen(self, message: ChoiceBar.Chosen) -> None:
        self.action_tool(list(Tool)[message.index].value)

    def on_text_area_changed(self) -> None:
        if sketch := self._source.typed():
            self.change(sketch, self._typing)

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

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        brush = self.state.brush
        if click.panel.id == "palette" and click.y:
            first = panels.first_swatch(brush.index, len(brush.palette), click.panel.size.height)
            self.action_pick(first + click.y - 1)
        elif click.panel.id == "notes":
            self.action_go()

    def leave(self, then: Callable[[], object]) -> None:
        files.guard_draft(self, then)

    def really_leave(self) -> None:
        self._is_abandoned = True

    def action_escape(self) -> None:
        if self.state.brush.anchor:
            self.state.brush.anchor = None
            self.redraw()
        elif self._source.display:
            self.action_source()
        elif self.app.screen_stack[0] is self:
            leave_screens([self], self.app.exit)
        else:
            draft = self.state.draft
            leave_screens([self], lambda: self.dismiss(draft.path if draft.on_disk else None))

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

    def action_view(self) -> None:
        self._canvas.next_view()
        self.redraw()

    def action_source(self) -> None:
        source, error = self._source, self.state.review.error
        source.display = source.can_focus = not source.display
        self._typing = object()
        self._palette.display = not source.display
        self.redraw()
        self.set_focus(source if source.display else None)
        if source.display and error and error.line:
            self.call_after_refresh(source.move_cursor, (error.line - 1, 0), center=True)

    def action_go(self) -> None:
        """Each press goes to the next problem, and gives all its words."""
        if problems := self.state.review.problems:
            problem = problems[next(self._visits) % len(problems)]
            if problem.cells:
                self.state.brush.move_to(problem.cells[0])
                self.redraw()
            elif not self._source.display:
                self.action_source()
            if not self.state.review.error:  # An error has room to be shown whole.
                self.app.clear_notifications()
                self.notify(problem.text, severity="warning", markup=False)

    def action_overestimates(self) -> None:
        state, found = self.state, self.state.review.overestimates
        state.marks_overestimates = not state.marks_overestimates
        if state.marks_overestimates and found:
            state.brush.move_to(found[0].cell)
        self.redraw()

    def action_tile(self) -> None:
        forms.ask_tile(self)

    def action_actions(self) -> None:
        forms.ask_actions(self)

    def action_new_tile(self) -> None:
        forms.ask_new_tile(self)

    def action_size(self) -> None:
        forms.ask_size(self)

    def action_world(self) -> None:
        forms.ask_keys(self, "World", WORLD)

    def action_learning(self) -> None:
        forms.ask_keys(self, "Learning", LEARNING)

    def action_about(self) -> None:
        forms.ask_keys(self, "Name", ABOUT)

    def action_save(self) -> None:
        files.save(self)

    def action_save_as(self) -> None:
        files.save_as(self)

    def action_new(self) -> None:
        files.ask_new(self)

    def action_outside(self) -> None:
        self.attempt(partial(open_outside, self))

    def _world(self) -> World:
        return self.state.review.world or World(parse_level(self.state.draft.text, self.state.draft.name))

    def _play(self, settings: Settings, step: int = 0) -> None:
        self.attempt(
            lambda: self.post_message(PlayDraft(Run(self._world(), settings), step, self.state.draft.path))
        )

    def action_play(self) -> None:
        self._play(self.state.settings)

    def action_compare(self) -> None:
        world = self._world()
        plan = Plan(world, self.state.settings, Horizon.of(world.level))
        self.post_message(CompareLearners(plan, self.state.review.solution, self._play))
