"""The editor's keys, and where its panels go."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from tui_dq.app.drawn_screen import DrawnScreen, page_region
from tui_dq.app.editor import files, forms, panels
from tui_dq.app.editor.canvas import Canvas
from tui_dq.app.editor.desk import Desk
from tui_dq.app.editor.outside import open_outside
from tui_dq.app.editor.source import Source
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.leaving import ClosesOnce, KeepsWork, leave_screens
from tui_dq.app.messages import CompareLearners, PlayDraft
from tui_dq.app.panel import Panel, styles_of
from tui_dq.app.redraw import Redraw
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.drawing.spacing import margin_at
from tui_dq.drawing.status import draw_bar
from tui_dq.editing.draft import Draft
from tui_dq.editing.form_fields import ABOUT, LEARNING, WORLD
from tui_dq.editing.review import ERROR, WARNING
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


class Editor(ClosesOnce, KeepsWork, DrawnScreen[Path | None]):
    """It hands back the file that holds the draft, if one does."""

    AUTO_FOCUS = ""
    LEGEND: ClassVar[dict[str, str]] = {
        "~ -0.2±3": "A tile, with the mean and standard deviation of its reward",
        "Q*": "Each cell's exact value with no step limit, and ▴ ▸ ▾ ◂ a best move",
        ERROR: "An error: the level cannot be played or solved until it is fixed",
        WARNING: "A warning: allowed, but probably not meant",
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
        key("S", "save_as", "save as", "Save under another name", FILE, show=False),
        key("E", "outside", "text editor", "Open it in your text editor", FILE, show=False),
    ]

    def __init__(self, draft: Draft, settings: Settings | None = None) -> None:
        """The draft is played with the learners and seed of `settings`."""
        super().__init__()
        self.draw = Redraw(self, self._draw)
        self.desk, self._settings = Desk(self, draft, self.draw), (settings or Settings()).for_another_level()
        self._panels = {name: Panel(name) for name in ("status", "palette", "tools", "notes", "result")}
        self._canvas, self._source, self._typing = Canvas(), Source(), object()
        self._footer, self._visits = KeyFooter(), count()
        self._is_abandoned = False

    def compose(self) -> ComposeResult:
        yield from (*self._panels.values(), self._canvas, self._canvas.beside, self._source, self._footer)

    def on_mount(self) -> None:
        self.desk.update()
        self.call_after_refresh(files.offer_recovery, self.desk, self.desk.draft.path)

    def on_unmount(self) -> None:
        self.desk.close(self._is_abandoned)

    def on_screen_resume(self) -> None:
        self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the text is being typed, letters are letters."""
        return self.focused is not self._source or action in ("save", "escape")

    def on_descendant_focus(self) -> None:
        self._footer.renew()

    def on_descendant_blur(self) -> None:
        self._footer.renew()

    def _draw(self) -> None:
        (width, height), styles = self.app.size, styles_of(self.app)
        draft, review, brush, source = self.desk.draft, self.desk.review, self.desk.brush, self._source
        whole = page_region(width, height)
        upper, result = whole.split_horizontal(-max(6, min(height // 4, 13)))
        upper, notes = upper.split_horizontal(-(2 + (height >= 30)))
        if review.error:  # There is no result, so the error may have its room.
            notes, result = notes.union(result).split_horizontal(-2)
        side, right = upper.split_vertical(whole.width // 2 if source.display else 25 + 3 * margin_at(width))
        tools, canvas = right.shrink((0, 0, 0, 2)).split_horizontal(1)

        state = "unsaved" if draft.is_unsaved else "saved" if draft.own_path and draft.on_disk else ""
        facts = [state, f"{draft.present.width}×{draft.present.height}"]
        extras = panels.cursor_in_words(review, brush)
        for name, region, block in (
            ("status", Region(0, 0, width, 1), draw_bar(printable(draft.name), facts, extras, width, styles)),
            ("palette", side, panels.draw_palette(brush.palette, brush.index, *side.size, styles)),
            ("tools", tools, panels.draw_tools(brush, tools.width, styles)),
            ("notes", notes, panels.draw_notes(review, brush, *notes.size, styles)),
            ("result", result, panels.draw_result(review, *result.size, styles)),
        ):
            self._panels[name].place(None if name == "palette" and source.display else region)
            self._panels[name].show(block)
        self._canvas.draw(review, brush, canvas, styles)
        if source.display:
            source.styles.offset, (source.styles.width, source.styles.height) = side.offset, side.size
            source.follow(draft.present)

    def on_text_area_changed(self) -> None:
        if sketch := self._source.typed():
            self.desk.change(sketch, self._typing)

    def on_canvas_pointed(self, message: Canvas.Pointed) -> None:
        brush = self.desk.brush
        if isinstance(message.event, events.MouseDown):
            self.set_focus(None)
            brush.move_to(message.cell)
            self.desk.attempt(brush.erase if message.erases else brush.press)
        elif message.cell != brush.cursor:
            self.desk.attempt(partial(brush.drag_to, message.cell, message.erases))
        if isinstance(message.event, events.MouseUp) and brush.anchor not in (None, brush.cursor):
            self.desk.attempt(brush.press)

    def on_mouse_scroll_down(self) -> None:
        self.action_move("down", 3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move("up", 3)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        brush = self.desk.brush
        if click.panel.id == "palette" and click.y:
            first = panels.first_swatch(brush.index, len(brush.palette), click.panel.size.height)
            self.action_pick(first + click.y - 1)
        elif click.panel.id == "tools" and (tool := panels.tool_at(click.x)):
            self.action_tool(tool.value)
        elif click.panel.id == "notes":
            self.action_go()

    def leave(self, then: Callable[[], object]) -> None:
        files.guard_draft(self.desk, then)

    def really_leave(self) -> None:
        self._is_abandoned = True

    def action_escape(self) -> None:
        if self.desk.brush.anchor:
            self.desk.brush.anchor = None
            self.draw()
        elif self._source.display:
            self.action_source()
        elif self.app.screen_stack[0] is self:
            leave_screens([self], self.app.exit)
        else:
            draft = self.desk.draft
            leave_screens([self], lambda: self.dismiss(draft.path if draft.on_disk else None))

    def _beside(self, direction: Direction, cells: int = 1) -> tuple[int, int]:
        (row, column), (down, across) = self.desk.brush.cursor, OFFSETS[direction]
        return row + down * cells, column + across * cells

    def action_move(self, direction: Direction, cells: int = 1) -> None:
        self.desk.brush.move_to(self._beside(direction, cells))
        self.draw()

    def action_trail(self, direction: Direction) -> None:
        self.desk.attempt(partial(self.desk.brush.draw_to, self._beside(direction)))

    def action_press(self) -> None:
        self.desk.attempt(self.desk.brush.press)

    def action_erase(self) -> None:
        self.desk.attempt(self.desk.brush.erase)

    def action_undo(self) -> None:
        self.desk.attempt(self.desk.draft.undo)

    def action_redo(self) -> None:
        self.desk.attempt(self.desk.draft.redo)

    def action_pick(self, index: int) -> None:
        if index < len(self.desk.brush.palette):
            self.desk.brush.pick(index)
            self.draw()

    def action_turn(self, change: int) -> None:
        self.action_pick((self.desk.brush.index + change) % len(self.desk.brush.palette))

    def action_match(self) -> None:
        if self.desk.draft.present.rows:
            self.desk.brush.character = self.desk.draft.present.at(self.desk.brush.cursor)
            self.draw()

    def action_tool(self, name: str) -> None:
        self.desk.brush.select_tool(Tool(name))
        self.draw()

    def action_view(self) -> None:
        self._canvas.next_view()
        self.draw()

    def action_source(self) -> None:
        source, error = self._source, self.desk.review.error
        source.display = source.can_focus = not source.display
        self._typing = object()
        self.draw.now()
        self.set_focus(source if source.display else None)
        if source.display and error and error.line:
            self.call_after_refresh(source.move_cursor, (error.line - 1, 0), center=True)

    def action_go(self) -> None:
        """Each press goes to the next problem, and gives all its words."""
        if problems := self.desk.review.problems:
            problem = problems[next(self._visits) % len(problems)]
            if problem.cells:
                self.desk.brush.move_to(problem.cells[0])
                self.draw()
            elif not self._source.display:
                self.action_source()
            if not self.desk.review.error:  # An error has room to be shown whole.
                self.app.clear_notifications()
                self.notify(problem.text, severity="warning", markup=False)

    def action_tile(self) -> None:
        forms.ask_tile(self.desk)

    def action_actions(self) -> None:
        forms.ask_actions(self.desk)

    def action_new_tile(self) -> None:
        forms.ask_new_tile(self.desk)

    def action_size(self) -> None:
        forms.ask_size(self.desk)

    def action_world(self) -> None:
        forms.ask_keys(self.desk, "World", WORLD)

    def action_learning(self) -> None:
        forms.ask_keys(self.desk, "Learning", LEARNING)

    def action_about(self) -> None:
        forms.ask_keys(self.desk, "Name", ABOUT)

    def action_save(self) -> None:
        files.save(self.desk)

    def action_save_as(self) -> None:
        files.save_as(self.desk)

    def action_new(self) -> None:
        files.ask_new(self.desk)

    def action_outside(self) -> None:
        self.desk.attempt(partial(open_outside, self.desk))

    def _world(self) -> World:
        return self.desk.review.world or World(parse_level(self.desk.draft.text, self.desk.draft.name))

    def _play(self, settings: Settings, step: int = 0) -> None:
        self.desk.attempt(
            lambda: self.post_message(PlayDraft(Run(self._world(), settings), step, self.desk.draft.path))
        )

    def action_play(self) -> None:
        self._play(self._settings)

    def action_compare(self) -> None:
        world = self._world()
        plan = Plan(world, self._settings, Horizon.of(world.level))
        self.post_message(CompareLearners(plan, self.desk.review.solution, self._play))
