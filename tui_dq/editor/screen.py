"""The editor's screen: its keys, its layout, and what each key and each dialog's answer does."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message

from tui_dq.comparing.messages import CompareLearners
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.editor import dialogs, panels
from tui_dq.editor.brush import Tool, with_tile
from tui_dq.editor.canvas import Canvas
from tui_dq.editor.dialogs import (
    ActionChoice,
    ChangedInBoth,
    ChangedOnDisk,
    KeysForm,
    NewTile,
    Start,
    Unsaved,
)
from tui_dq.editor.draft import Draft, DraftCopy, orphaned_drafts
from tui_dq.editor.form_fields import ABOUT, LEARNING, WORLD, without_action
from tui_dq.editor.panels import DIGITS, LevelText
from tui_dq.editor.review import ERROR, OVERESTIMATE, WARNING, Review, Reviewer
from tui_dq.editor.sketch import Sketch
from tui_dq.editor.state import EditorState
from tui_dq.editor.text_editor import (
    ExternalFile,
    editor_command,
    remove_orphaned_temporary_files,
    run_editor,
)
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.support.errors import InputError
from tui_dq.support.recovery import Orphan
from tui_dq.support.words import printable
from tui_dq.widgets.dialogs import ask
from tui_dq.widgets.forms import ask_path
from tui_dq.widgets.keys import KeyFooter, key
from tui_dq.widgets.levels import LevelPicker
from tui_dq.widgets.page import ChoiceBar, PageScreen
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.recovery import MOST_OFFERED, CopyWriter, Offer, offer_copies
from tui_dq.widgets.screens import KeepsWork, in_background, leave_screens, show_errors, start_task
from tui_dq.world.level.schema import Direction

Then = Callable[[], object]
PAINT, SET, TRY, FILE = "Paint", "Change the rules", "Try it", "Files"
ARROWS = ("up", "down", "left", "right")
LEAP = 10
TOOLS = {
    Tool.PEN: "Draw cell by cell",
    Tool.LINE: "Draw a line from one cell to another",
    Tool.RECTANGLE: "Draw the outline of a rectangle",
    Tool.BOX: "Draw a filled rectangle",
    Tool.FILL: "Fill an area of like cells",
}
LEGEND = {
    "~ -0.2±3": "A tile, with the mean and standard deviation of its reward",
    "the Q* map": "Each cell's exact value with no step limit, and ▴ ▸ ▾ ◂ a best move",
    ERROR: "An error: the level cannot be played or solved until it is fixed",
    WARNING: "A warning: allowed, but probably not meant",
    OVERESTIMATE: "After h: a cell whose value Q-learning overestimates",
}
# The footer shows as many as fit, in this order.
BINDINGS: list[BindingType] = [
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
    *(key(arrow, f"move({arrow!r})", "cursor") for arrow in ARROWS[1:]),
    key("H", "trail('left')", "paint along", "Paint left, down, up, right", PAINT, show=False),
    key("J", "trail('down')", "paint along", show=False),
    key("K", "trail('up')", "paint along", show=False),
    key("L", "trail('right')", "paint along", show=False),
    key("[", f"move('left', {LEAP})", "leap", "Leap left, right, up, down", PAINT, show=False),
    key("]", f"move('right', {LEAP})", "leap", show=False),
    key("{", f"move('up', {LEAP})", "leap", show=False),
    key("}", f"move('down', {LEAP})", "leap", show=False),
    # macOS's Terminal cannot send all of these, so the keys above do the same.
    *(Binding(f"shift+{arrow}", f"trail({arrow!r})") for arrow in ARROWS),
    *(Binding(f"ctrl+{arrow}", f"move({arrow!r}, {LEAP})") for arrow in ARROWS),
    key("tab", "turn(1)", "next tile", "Take the next tile, or press its digit", PAINT, show=False),
    Binding("shift+tab", "turn(-1)"),
    *(Binding(digit, f"pick({index})") for index, digit in enumerate(DIGITS)),
    key("m", "match", "match", "Take the tile under the cursor", PAINT, show=False),
    *(
        key(tool.value[0], f"tool({tool.value!r})", tool.value, words, PAINT, show=False)
        for tool, words in TOOLS.items()
    ),
    key("g", "go", "go to problem", "Go to the next error or warning", TRY, show=False),
    key("h", "overestimates", "too high", "Mark the cells that Q-learning overestimates", TRY, show=False),
    key("S", "save_as", "save as", "Save under another name", FILE, show=False),
    key("E", "text_editor", "text editor", "Open it in your text editor", FILE, show=False),
]


def _recoverable_drafts(path: Path | None) -> dict[Orphan, DraftCopy]:
    """The newest unsaved drafts of this file, or with no file of any."""
    remove_orphaned_temporary_files()
    return dict(list(orphaned_drafts(path).items())[:MOST_OFFERED])


@dataclass
class PlayDraft(Message):
    run: Run
    step: int
    file: Path | None  # the draft's, which nothing may be saved over


class Editor(KeepsWork, PageScreen[Path | None]):
    """The level editor. On closing it returns the file that holds the draft, if one does."""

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
    LEGEND: ClassVar[dict[str, str]] = LEGEND
    BINDINGS: ClassVar[list[BindingType]] = BINDINGS

    class Reviewed(Message):
        """A stage of the review has finished."""

    def __init__(self, draft: Draft, settings: Settings | None = None) -> None:
        """The draft is played and compared with the learners and seed of `settings`."""
        super().__init__()
        self.state = state = EditorState(draft, (settings or Settings()).for_another_level())
        self._reviewer = Reviewer(in_background, lambda: self.post_message(self.Reviewed()))
        self._copy_writer = CopyWriter(self, lambda: state.autosave.update())
        self._typing = object()  # All that is typed while the text stays open is one undo step.
        self._is_abandoned = False
        self._canvas, self._source, self._footer = Canvas(state), LevelText(), KeyFooter()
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

    def compose(self) -> ComposeResult:
        yield Panel("status", partial(panels.draw_status, self.state))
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
        self._update()
        self.call_after_refresh(self._offer_recovery, self.state.draft.path)

    def on_unmount(self) -> None:
        self.state.close(self._is_abandoned)

    def on_screen_resume(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the text has the focus, it gets every key but those that save and close."""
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

    def on_editor_reviewed(self) -> None:
        self.redraw()

    def _update(self) -> None:
        """Call after anything that may have changed the draft or its file."""
        if self.state.renew_review():
            review = self.state.review
            asyncio.get_running_loop().call_later(review.delay, self._start_review, review)
            self._copy_writer.write_soon()
        self.redraw()

    def _start_review(self, review: Review) -> None:
        if not review.is_cancelled:
            start_task(self, partial(self._reviewer.run, review))

    def _change(self, sketch: Sketch, stroke: object = None) -> None:
        self.state.draft.change(sketch, stroke)
        self._update()

    def _attempt(self, action: Callable[[], object]) -> None:
        """Do something that may change the draft, and show any InputError that it raises."""
        with show_errors(self):
            action()
        self._update()

    # The mouse

    def on_canvas_pointed(self, message: Canvas.Pointed) -> None:
        brush = self.state.brush
        if isinstance(message.event, events.MouseDown):
            self.set_focus(None)
            brush.move_to(message.cell)
            self._attempt(brush.erase if message.erases else brush.press)
        elif message.cell != brush.cursor:
            self._attempt(partial(brush.drag_to, message.cell, message.erases))
        if isinstance(message.event, events.MouseUp) and brush.anchor not in (None, brush.cursor):
            self._attempt(brush.press)

    def on_mouse_scroll_down(self) -> None:
        self.action_move("down", 3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move("up", 3)

    def on_choice_bar_chosen(self, message: ChoiceBar.Chosen) -> None:
        self.action_tool(list(Tool)[message.index].value)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        brush = self.state.brush
        if click.panel.id == "palette" and click.y:
            first = panels.first_swatch(brush.index, len(brush.palette), click.panel.size.height)
            self.action_pick(first + click.y - 1)
        elif click.panel.id == "notes":
            self.action_go()

    # Painting

    def action_move(self, direction: Direction, cells: int = 1) -> None:
        self.state.brush.move(direction, cells)
        self.redraw()

    def action_trail(self, direction: Direction) -> None:
        self._attempt(partial(self.state.brush.draw, direction))

    def action_press(self) -> None:
        self._attempt(self.state.brush.press)

    def action_erase(self) -> None:
        self._attempt(self.state.brush.erase)

    def action_undo(self) -> None:
        self._attempt(self.state.draft.undo)

    def action_redo(self) -> None:
        self._attempt(self.state.draft.redo)

    def action_pick(self, index: int) -> None:
        self.state.brush.pick(index)
        self.redraw()

    def action_turn(self, change: int) -> None:
        self.action_pick((self.state.brush.index + change) % len(self.state.brush.palette))

    def action_match(self) -> None:
        self.state.brush.pick_under_cursor()
        self.redraw()

    def action_tool(self, name: str) -> None:
        self.state.brush.select_tool(Tool(name))
        self.redraw()

    # Changing the rules

    def action_world(self) -> None:
        ask(self, KeysForm("World", self.state.draft.present, WORLD), self._change)

    def action_learning(self) -> None:
        ask(self, KeysForm("Learning", self.state.draft.present, LEARNING), self._change)

    def action_about(self) -> None:
        ask(self, KeysForm("Name", self.state.draft.present, ABOUT), self._change)

    def action_size(self) -> None:
        ask(self, dialogs.size_form(self.state.draft.present), self._change)

    def action_tile(self) -> None:
        ask(self, dialogs.tile_form(self.state.draft.present, self.state.brush.swatch), self._change)

    def action_new_tile(self) -> None:
        def add(tile: NewTile) -> None:
            self.state.brush.character = tile.character
            self._change(tile.sketch)
            self.action_tile()

        ask(self, dialogs.new_tile_form(self.state.draft.present), add)

    def action_actions(self) -> None:
        character = self.state.brush.swatch.character
        sketch = with_tile(self.state.draft.present, character)

        def answered(choice: ActionChoice) -> None:
            if choice.removes:
                self._change(without_action(sketch, character, choice.number))
            else:
                ask(self, dialogs.action_form(sketch, character, choice.number), self._change)

        ask(self, dialogs.actions_menu(sketch, character), answered)

    # The level as text, here and in the user's text editor

    def action_source(self) -> None:
        source, error = self._source, self.state.review.error
        source.display = source.can_focus = not source.display
        self._typing = object()
        self._palette.display = not source.display
        self.redraw()
        self.set_focus(source if source.display else None)
        if source.display and error and error.line:
            self.call_after_refresh(source.move_cursor, (error.line - 1, 0), center=True)

    def on_text_area_changed(self) -> None:
        if sketch := self._source.typed():
            self._change(sketch, self._typing)

    def action_text_editor(self) -> None:
        self._attempt(self._run_text_editor)

    def _run_text_editor(self) -> None:
        text_editor, command = self.state.text_editor, editor_command()
        file = text_editor.file_for(command)
        watch = partial(
            text_editor.watch,
            file,
            is_paused=lambda: self.app.screen is not self,  # An open form would write over the change.
            on_saved=partial(self._load_or_ask, file),
            on_error=partial(self.notify, severity="error", markup=False, timeout=10),
        )
        start_task(self, watch)
        try:
            # An error must not leave `suspend`, which would not take the terminal back.
            with self.app.suspend(), show_errors(self):
                run_editor(command, file.path)
        except SuspendNotSupported:
            raise InputError("This terminal cannot be handed to another program. Press s instead.") from None
        with suppress(InputError):  # The watch reports it.
            if (text := file.changed_text()) is not None:
                file.load(text)

    def _load_or_ask(self, file: ExternalFile, text: str) -> None:
        def answered(choice: ChangedInBoth) -> None:
            if choice is ChangedInBoth.LOAD:
                self._attempt(partial(file.load, text))

        if file.conflicts(text):
            file.ignore(text)
            self._copy_writer.write_soon()
            self.redraw()
            ask(self, dialogs.changed_in_both_menu(file.path.name), answered)
        else:
            self._attempt(partial(file.load, text))
            self.notify("Loaded what your text editor saved.")

    # Trying the level

    def action_view(self) -> None:
        self._canvas.next_view()
        self.redraw()

    def action_go(self) -> None:
        """Go to the next problem, and show its text in full."""
        if problem := self.state.go_to_next_problem():
            self.redraw()
            if not problem.cells and not self._source.display:
                self.action_source()
            if not self.state.review.error:  # An error has room to be shown whole.
                self.app.clear_notifications()
                self.notify(problem.text, severity="warning", markup=False)

    def action_overestimates(self) -> None:
        self.state.toggle_overestimates()
        self.redraw()

    def action_play(self) -> None:
        self._play(self.state.settings)

    def _play(self, settings: Settings, step: int = 0) -> None:
        with show_errors(self):
            self.post_message(PlayDraft(Run(self.state.world(), settings), step, self.state.draft.path))

    def action_compare(self) -> None:
        world = self.state.world()
        plan = Plan(world, self.state.settings, Horizon.of(world.level))
        self.post_message(CompareLearners(plan, self.state.review.solution, self._play))

    # Saving. `then` is called once the draft is saved.

    def action_save(self, then: Then | None = None) -> None:
        draft, path = self.state.draft, self.state.draft.own_path
        if path is None:
            self.action_save_as(then)
            return

        def write() -> None:
            try:
                self._write(path, then)
            except InputError as error:
                self.action_save_as(then, f"{error} The draft is kept.")

        def answered(choice: ChangedOnDisk) -> None:
            match choice:
                case ChangedOnDisk.SAVE_AS:
                    self.action_save_as(then)
                case ChangedOnDisk.LOAD:
                    self._attempt(draft.reload)
                case ChangedOnDisk.OVERWRITE:
                    write()

        if draft.has_changed_on_disk():
            ask(self, dialogs.changed_on_disk_menu(path), answered)
        else:
            write()

    def action_save_as(self, then: Then | None = None, problem: str = "") -> None:
        draft = self.state.draft
        heading = "Save a copy" if draft.path else "Save the level"
        ask_path(self, heading, draft.suggested_path, partial(self._write, then=then), problem=problem)

    def _write(self, path: Path, then: Then | None) -> None:
        self.state.draft.save(path)
        self._copy_writer.write_soon()
        self._update()
        if then:
            self.call_later(then)

    # Starting another draft, and leaving

    def action_new(self) -> None:
        def answered(start: Start) -> None:
            match start:
                case Start.BLANK:
                    self._open(Draft.open(None))
                case Start.LISTED:
                    ask(self, LevelPicker(), lambda level: self._open(Draft.of(level)))
                case Start.RANDOM:
                    ask(self, dialogs.random_level_form(), self._open)
                case Start.FILE:
                    ask(self, dialogs.open_file_form(), self._open)
                case Start.RECOVERED:
                    self._offer_recovery(None)

        ask(self, dialogs.start_menu(can_recover=bool(_recoverable_drafts(None))), answered)

    def _open(self, draft: Draft, orphan: Orphan | None = None) -> None:
        """Replace the draft, asking first if it is unsaved. `orphan` is the new one's recovery copy."""

        def replace() -> None:
            self.state.open(draft, orphan)
            self._update()
            if draft.path and not orphan:
                self._offer_recovery(draft.path)

        self.leave(replace)

    def _offer_recovery(self, path: Path | None) -> None:
        def recover(orphan: Orphan, copy: DraftCopy) -> None:
            self._open(copy.draft(), orphan)

        offers = []
        for orphan, copy in _recoverable_drafts(path).items():
            when = time.strftime("%d %b %H:%M:%S", time.localtime(copy.time))
            description = f"{printable(copy.name)}, as it was on {when}"
            offers.append(Offer(orphan, description, partial(recover, orphan, copy)))
        offer_copies(self, offers, "The editor was closed before this work was saved.")

    def leave(self, then: Then) -> None:
        def answered(choice: Unsaved) -> None:
            if choice is Unsaved.SAVE:
                self.action_save(then)
            elif choice is Unsaved.DISCARD:
                then()

        if self.state.draft.is_unsaved:
            ask(self, dialogs.unsaved_menu(self.state.draft.name), answered)
        else:
            then()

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
