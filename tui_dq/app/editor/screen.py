"""The editor's layout, and the commands that open its forms, its files and other screens."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from tui_dq.app.editor import bindings, files, forms, panels
from tui_dq.app.editor.canvas import Canvas
from tui_dq.app.editor.painting_screen import PaintingScreen
from tui_dq.app.editor.panels import LevelText
from tui_dq.app.editor.text_editor import open_in_text_editor
from tui_dq.app.footer import KeyFooter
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
from tui_dq.level.read import parse_level
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.wording import printable
from tui_dq.world.world import World


class Editor(KeepsWork, PaintingScreen):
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
    LEGEND: ClassVar[dict[str, str]] = bindings.LEGEND
    BINDINGS: ClassVar[list[BindingType]] = bindings.BINDINGS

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

    def on_text_area_changed(self) -> None:
        if sketch := self._source.typed():
            self.change(sketch, self._typing)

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

    def action_text_editor(self) -> None:
        self.attempt(partial(open_in_text_editor, self))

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
