"""The playground's keys. Each hands over to the controller, the view, or the dialogs that it needs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.events import Key

from tui_dq.app.keys import key
from tui_dq.app.leaving import ClosesOnce, KeepsWork, leave_screens
from tui_dq.app.playground import files, switching
from tui_dq.app.playground.autosave import Autosave
from tui_dq.app.playground.exporting import Exporter
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.app.playground.reloading import Reloader
from tui_dq.app.playground.view import PlaygroundView
from tui_dq.level.schema import OFFSETS, Direction
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, episode_end

if TYPE_CHECKING:
    from tui_dq.teaching.exercises.practice import Tally
    from tui_dq.teaching.lessons.lesson import Lesson

RUN, TIME, LOOK = "Run", "Move through time", "Look closer"
CHANGE, OTHER = "Intervene and keep", "Other runs"


class Playground(KeepsWork, HostScreen):
    VIEW_KEYS = frozenset({*"Gvwmztq", "slash", "tab", "plus", "equals_sign", "minus", "question_mark", "f1"})
    DIALOG_KEYS = frozenset({*"GacdeghijklLnoPuxy", "ctrl+s", "ctrl+p", "enter", "question_mark", "f1"})
    # The footer shows as many as fit, in this order.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "step", "step", "Make one update; in slow mode, one phase", RUN),
        key("b", "back", "back", "Undo a step", TIME),
        key("p", "play", "play", "Play or pause", RUN),
        key("c", "compare", "compare", "Compare the learners over 1,000 seeds", OTHER),
        key("y", "explain(True)", "why", "Ask why the entry is so high, or so low", LOOK),
        key("slash", "look('figure')", "explain", "Explain the next number, or click one", LOOK),
        key("e", "edit", "edit", "Edit the level", OTHER),
        key("l", "levels", "levels", "Pick a level", OTHER),
        key("v", "look('layer')", "map layer", "Maps: values, error, A minus B, counts, Q*", LOOK),
        key("m", "look('symbols')", "symbols", "Show or hide the update in symbols", LOOK),
        key("z", "look('detail')", "log", "Show the log, then the split of the error", LOOK),
        key("s", "slow", "slow", "Slow mode: each update in five phases", RUN),
        key("w", "look('tab')", "view", "Next view: the update, maps or curves", LOOK, show=False),
        *(key(str(number), f"look('{number}')", "view") for number in (1, 2, 3)),
        key("o", "settings", "options", "Change the learners, α, ε, γ or the seed", OTHER),
        key("a", "learners", "learners", "Add, remove or configure a learner", OTHER),
        key("L", "lessons", "lessons", "Take a guided lesson", OTHER, show=False),
        key("P", "practise", "practice", "Practise: work the next update yourself", RUN, show=False),
        key("k", "source", "rules", "Show the source of the running rules", LOOK, show=False),
        key("i", "intervene", "intervene", "Set a value, coin or setting; list events", CHANGE),
        key("g", "go", "go to", "Go to a step or an episode", TIME),
        key("u", "until", "until", "Run on or back until something happens", TIME),
        key("plus,equals_sign", "speed(1)", "faster", "Play faster, up to the engine's full speed", RUN),
        key("minus", "speed(-1)", "slower", "Play slower, down to one step a second", RUN),
        key("f", "finish", "finish episode", "Run until a learner's episode ends", RUN),
        key("r", "restart", "restart", "Go back to step 0", TIME),
        key("n", "next_seed", "next seed", "Start again with the next seed", OTHER),
        key(
            "full_stop", "again(False)", "next match", "Run on until the same thing happens", TIME, show=False
        ),
        key("comma", "again(True)", "last match", "Run back until the same thing happens", TIME, show=False),
        key("j", "log", "go to an update", "Pick a line of the log to go to", TIME, show=False),
        key("backspace", "come_back", "come back", "Come back from a jump", TIME, show=False),
        key("h", "explain(False)", "history", "Plot the entry's history", LOOK, show=False),
        key("d", "drive", "drive", "Drive by the arrows; enter lists actions", CHANGE, show=False),
        key("enter", "pick_action", "drive"),
        key("ctrl+s", "save", "save", "Save the run to a file", CHANGE, show=False),
        key("x", "export", "export", "Export tables as CSV, or the screen as SVG", CHANGE, show=False),
        key("tab", "look('page')", "more learners", "Show the learners that do not fit", LOOK, show=False),
        key("up", "arrow('up')", "cursor", "Move the cell cursor, or click a cell", LOOK, show=False),
        key("down", "arrow('down')", "cursor"),
        key("left", "arrow('left')", "cursor"),
        key("right", "arrow('right')", "cursor"),
        key(
            "left_square_bracket", "action(-1)", "action", "Go through the cursor's actions", LOOK, show=False
        ),
        key("right_square_bracket", "action(1)", "action"),
        key("escape", "escape", "stop", "Stop what is running, or hide the cursor", RUN, show=False),
    ]

    def __init__(
        self, run: Run, at: Destination | int, path: Path | None = None, lesson: "Lesson | None" = None
    ) -> None:
        super().__init__(run, path)
        self._reloader, self._autosave, self._exporter = Reloader(self), Autosave(self), Exporter(self)
        self._at, self._lesson = at, lesson
        self._tally: Tally | None = None

    def on_mount(self) -> None:
        if self._lesson is None:
            self.controller.go_to(self._at)
        else:
            self.controller.show_page(self._lesson)

    def on_unmount(self) -> None:
        self.controller.leave_lesson()
        self._exporter.cancel()
        self._autosave.close()

    def after_work(self, is_at_rest: bool) -> None:
        self._reloader.follow()
        self._autosave.note_changes()
        if is_at_rest:
            self._autosave.catch_up()
        if is_at_rest and self.app.screen is self:
            self._reloader.catch_up()

    def on_key(self, event: Key) -> None:
        if event.key in tuple("123456789"):
            self.controller.guess(int(event.key) - 1)

    def on_playground_view_step_chosen(self, chosen: PlaygroundView.StepChosen) -> None:
        self.controller.jump_to(chosen.step)

    def on_playground_view_changed(self) -> None:
        self.request_frame()

    def leave(self, then: Callable[[], object]) -> None:
        self._exporter.when_done(partial(files.guard_events, self, then))

    def really_leave(self) -> None:
        self._autosave.is_discarded = True

    def _turn_page(self, pages: int) -> bool:
        """Says whether there is a lesson to turn the page of."""
        if (guide := self.controller.guide) is None:
            return False
        from tui_dq.app.playground.lessons import turn

        turn(self, guide, pages)
        return True

    def action_step(self) -> None:
        if not self._turn_page(1):
            self.controller.step()

    def action_back(self) -> None:
        if not self._turn_page(-1):
            self.controller.back()

    def action_play(self) -> None:
        self.controller.toggle_play()

    def action_speed(self, notches: int) -> None:
        self.controller.change_speed(notches)

    def action_slow(self) -> None:
        self.controller.toggle_slow()

    def action_finish(self) -> None:
        self.controller.search(episode_end(self.controller.run))

    def action_restart(self) -> None:
        self.controller.jump_to(0)

    def action_look(self, choice: str) -> None:
        self.view.choose(choice)
        self.request_frame()

    def action_arrow(self, direction: Direction) -> None:
        if self.controller.is_driving:
            from tui_dq.app.playground.interventions import drive

            drive(self, direction)
        else:
            down, across = OFFSETS[direction]
            if not (down and self.view.scroll_lesson(down)):
                self.view.move_cursor(down, across)
            self.request_frame()

    def action_action(self, change: int) -> None:
        self.view.move_action(change)
        self.request_frame()

    def action_escape(self) -> None:
        controller = self.controller
        if controller.guide and not controller.is_playing:
            controller.stop()
            controller.leave_lesson()
        elif controller.is_moving or controller.is_driving:
            controller.stop()
        else:
            self.view.put_cursor(None)
            self.request_frame()

    def action_go(self) -> None:
        from tui_dq.app.playground.time_travel import ask_step

        ask_step(self)

    def action_until(self) -> None:
        from tui_dq.app.playground.time_travel import ask_until

        ask_until(self)

    def action_again(self, backwards: bool) -> None:
        from tui_dq.app.playground.time_travel import search_again

        search_again(self, backwards)

    def action_log(self) -> None:
        from tui_dq.app.playground.time_travel import pick_from_log

        pick_from_log(self)

    def action_come_back(self) -> None:
        self.controller.come_back()

    def action_explain(self, shows_account: bool) -> None:
        from tui_dq.app.playground.time_travel import explain

        explain(self, shows_account)

    def action_intervene(self) -> None:
        from tui_dq.app.playground.interventions import ask_intervention

        ask_intervention(self)

    def action_drive(self) -> None:
        self.controller.toggle_driving()

    def action_pick_action(self) -> None:
        if self.controller.is_driving:
            from tui_dq.app.playground.interventions import drive

            drive(self, None)
        else:
            self._turn_page(1)

    def action_save(self) -> None:
        files.ask_save(self)

    def action_export(self) -> None:
        files.ask_export(self, self._exporter)

    def action_next_seed(self) -> None:
        switching.next_seed(self)

    def action_levels(self) -> None:
        switching.ask_level(self)

    def action_settings(self) -> None:
        switching.ask_settings(self)

    def action_edit(self) -> None:
        switching.edit(self)

    def action_learners(self) -> None:
        from tui_dq.app.playground.learners import ask_learners

        ask_learners(self)

    def action_source(self) -> None:
        from tui_dq.app.playground.learners import show_source

        show_source(self)

    def action_lessons(self) -> None:
        from tui_dq.app.playground.lessons import ask_lesson

        ask_lesson(self)

    def action_practise(self) -> None:
        from tui_dq.app.playground.practice import practise
        from tui_dq.teaching.exercises.practice import Tally

        self._tally = self._tally or Tally()
        practise(self, self._tally)

    def action_compare(self) -> None:
        switching.compare(self)


class DraftPlayground(ClosesOnce, Playground):
    """The playground on a draft, with the editor waiting underneath."""

    def __init__(self, run: Run, step: int, file: Path | None) -> None:
        super().__init__(run, step)
        if file is not None:
            self.controller.files.inputs.add(file)

    def on_mount(self) -> None:
        self.notify("Playing the draft. Press e to go back to it.", timeout=3)

    def action_edit(self) -> None:
        self.controller.pause()
        self.app.clear_notifications()
        leave_screens([self], self.dismiss)

    def action_escape(self) -> None:
        if self.controller.is_moving or self.controller.is_driving or self.view.cursor:
            super().action_escape()
        else:
            self.action_edit()
