"""The playground's screen: it runs a controller, and turns keys and dialogs' answers into its commands."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import Key, ScreenResume
from textual.message import Message
from textual.screen import Screen

from tui_dq.comparing.messages import CompareLearners
from tui_dq.explaining.entry import Entry
from tui_dq.playground.autosave import Autosave
from tui_dq.playground.compiler import Precompiler
from tui_dq.playground.controller import Controller, Snapshot
from tui_dq.playground.exact import ExactValues
from tui_dq.playground.export import Exporter
from tui_dq.playground.jobs import Command, Result, Severity
from tui_dq.playground.panels.inspector import inspected_cell
from tui_dq.playground.panels.log import logged
from tui_dq.playground.reloading import Reloader
from tui_dq.playground.view import PlaygroundView
from tui_dq.runs.events import Drive, Event
from tui_dq.runs.loading import SUFFIX
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, episode_end
from tui_dq.runs.settings import Settings
from tui_dq.support.errors import InputError
from tui_dq.support.saving import check_not_input, save_text
from tui_dq.widgets.dialogs import ask, choose, confirm
from tui_dq.widgets.input_queue import BusyScreen
from tui_dq.widgets.keys import key
from tui_dq.widgets.panel import FRAME_SECONDS, Backdrop
from tui_dq.widgets.recovery import CopyWriter, Offer, offer_copies
from tui_dq.widgets.room import has_room
from tui_dq.widgets.screens import (
    ClosesOnce,
    KeepsWork,
    in_background,
    leave_screens,
    show_errors,
    start_task,
)
from tui_dq.world.draws import MAX_SEED
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import OFFSETS, Direction, Level
from tui_dq.world.world import World

if TYPE_CHECKING:
    from tui_dq.playground.dialogs import Intervention

MAIN, RUN, TIME, LOOK = "Start here", "Run", "Move through time", "Look closer"
CHANGE, OTHER = "Intervene and keep", "Other runs"
MESSAGE_SECONDS: dict[Severity, float] = {"information": 3, "warning": 5, "error": 10}


@dataclass
class EditLevel(Message):
    level: Level
    settings: Settings
    on_saved: Callable[[Path], None]  # called on coming back, if a file holds the draft


@dataclass
class ExplainEntry(Message):
    run: Run
    exact: ExactValues
    entry: Entry
    shows_account: bool
    # Called if the user picks an update, with its entry, its step and a way to open the same page again.
    on_jump: Callable[[Entry, int, Callable[[Run], object]], None]


@dataclass
class ChooseLesson(Message):
    playground: "Playground"


@dataclass
class Practise(Message):
    run: Run
    learner: int  # the first that is shown
    on_return: Callable[[int], None]  # called with the step to go to


class Presenter(Protocol):
    """Code that drives the playground from outside, and takes some of its keys meanwhile."""

    @property
    def files(self) -> Sequence[Path]:
        """Its own inputs, which nothing may be saved over."""

    def turn(self, pages: int) -> None:
        """Space or enter was pressed (1), or b (-1)."""

    def take(self, key: str) -> bool:
        """A key was pressed, given as its character or else its name. Returns whether it is used up."""

    def scroll(self, lines: int) -> bool:
        """Up or down was pressed. If this returns False, the key moves the cursor."""

    def close(self) -> None:
        """Its turn is over: the user left it, or opened another run."""


class Playground(KeepsWork, BusyScreen, Backdrop):
    """The controller's `Host`. Textual calls its handlers as well as a subclass's, with no `super()`."""

    # Nothing here scrolls or takes the focus. Making scrollbars and searching would delay the first frame.
    DEFAULT_CSS = "Playground { overflow: hidden; }"
    AUTO_FOCUS = ""
    VIEW_KEYS = frozenset({*"Gvwmztq", "slash", "tab", "plus", "equals_sign", "minus", "question_mark", "f1"})
    DIALOG_KEYS = frozenset({*"GacdeghijklLnoPuxy", "ctrl+s", "ctrl+p", "enter", "question_mark", "f1"})
    # The footer shows as many as fit, in this order.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "step", "step", "Make one update; in slow mode, one phase", MAIN),
        key("b", "back", "back", "Undo a step", MAIN),
        key("p", "play", "play", "Play or pause", MAIN),
        key("c", "compare", "compare", "Compare the learners over 1,000 seeds", MAIN),
        key("y", "explain(True)", "why", "Ask why the entry is so high, or so low", MAIN),
        key("L", "lessons", "lessons", "Take a guided lesson", MAIN),
        key("e", "edit", "edit", "Edit the level", MAIN),
        key("s", "slow", "slow", "Slow mode: each update in five phases", MAIN),
        key("l", "levels", "levels", "Pick a level", MAIN),
        key("v", "look('layer')", "map layer", "Maps: values, error, A minus B, counts, Q*", LOOK),
        key("m", "look('symbols')", "symbols", "Show or hide the symbols, Q* and the start value", MAIN),
        key("slash", "look('figure')", "explain", "Explain the next number, or click one", LOOK),
        key("z", "look('detail')", "log", "Show the log, then the split of the error", LOOK, show=False),
        key("w", "look('tab')", "view", "Next view: update, maps, curves or table", MAIN, show=False),
        *(key(str(number), f"look('{number}')", "view") for number in (1, 2, 3, 4)),
        key("o", "settings", "options", "Change the learners, α, ε, γ or the seed", OTHER, show=False),
        key("a", "learners", "learners", "Add, remove or configure a learner", OTHER, show=False),
        key("P", "practise", "practice", "Practise: work the next update yourself", RUN, show=False),
        key("k", "source", "rules", "Show the source of the running rules", LOOK, show=False),
        key("i", "intervene", "intervene", "Set a value, coin or setting; list events", CHANGE, show=False),
        key("g", "go", "go to", "Go to a step or an episode", TIME, show=False),
        key("u", "until", "until", "Run on or back until something happens", TIME, show=False),
        key(
            "plus,equals_sign",
            "speed(1)",
            "faster",
            "Play faster, up to the engine's full speed",
            RUN,
            show=False,
        ),
        key("minus", "speed(-1)", "slower", "Play slower, down to one step a second", RUN, show=False),
        key("f", "finish", "finish episode", "Run until a learner's episode ends", RUN, show=False),
        key("r", "restart", "restart", "Go back to step 0", TIME, show=False),
        key("n", "next_seed", "next seed", "Start again with the next seed", OTHER, show=False),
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
        key("up", "arrow('up')", "cursor", "Move the cell cursor, or click a cell", MAIN, show=False),
        key("down", "arrow('down')", "cursor"),
        key("left", "arrow('left')", "cursor"),
        key("right", "arrow('right')", "cursor"),
        key(
            "left_square_bracket", "action(-1)", "action", "Go through the cursor's actions", LOOK, show=False
        ),
        key("right_square_bracket", "action(1)", "action"),
        key("escape", "escape", "stop", "Stop what is running, or hide the cursor", RUN, show=False),
    ]

    def __init__(self, run: Run, at: Destination | int = 0, path: Path | None = None) -> None:
        super().__init__()
        self.controller = Controller(run, self, path, on_open=self.end_presentation)
        self.first_command: Command = partial(self.controller.go_to, at)  # given before the first frame
        self.presenter: Presenter | None = None
        self._view = PlaygroundView(Snapshot(run))
        self._precompiler = Precompiler(self, "tui_dq.comparing.screen")
        self._reloader = Reloader(self.controller, self.set_interval, self.wake)
        self._autosave = Autosave(self.controller, partial(CopyWriter, self), self.notify)
        self._exporter = Exporter(self, self.notify, lambda then: self.app.call_later(then))
        self._protected_files: list[Path] = []  # besides the controller's and the presenter's
        self._woken = asyncio.Event()
        self._needs_frame = True
        self._next_frame_at = 0.0
        self._is_new = True

    @property
    def view(self) -> PlaygroundView:
        """The view, with the latest snapshot even if that has yet to be drawn."""
        controller, view = self.controller, self._view
        if controller.has_changed:
            old, view.snapshot, self._needs_frame = view.snapshot, controller.publish(), True
            if controller.world is not old.run.world:
                view.put_cursor(None)
        return view

    @property
    def _run(self) -> Run:
        """The latest snapshot's run, to be read only."""
        return self.view.snapshot.run

    @property
    def is_busy(self) -> bool:
        return self.controller.is_busy

    @property
    def stoppable_at(self) -> float:
        return self.controller.stoppable_at

    @property
    def is_frame_due(self) -> bool:
        return self._needs_frame or self.controller.has_changed

    def now(self) -> float:
        """The time by the clock that stamps keys."""
        return Message().time

    def wake(self) -> None:
        self._woken.set()

    def tell(self, words: str, severity: Severity = "information") -> None:
        self.notify(words, severity=severity, markup=False, timeout=MESSAGE_SECONDS[severity])

    def start_worker(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        async def hand_back() -> None:
            then(await in_background(work))

        start_task(self, hand_back)

    def compose(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        self.first_command()
        self.app.theme_changed_signal.subscribe(self, lambda _: self.request_frame())
        self.controller.work()
        self.draw_frame()
        self.call_after_refresh(self.controller.exact.solve)
        start_task(self, self._run_controller)

    def on_unmount(self) -> None:
        self.end_presentation()
        self._exporter.cancel()
        self._autosave.close()

    def on_resize(self) -> None:
        self.request_frame()

    def on_screen_resume(self, event: ScreenResume) -> None:
        if self._is_new:  # Its widgets have just been styled, and Textual would do it all again.
            event.refresh_styles = self._is_new = False
        self.request_frame()

    def request_frame(self) -> None:
        """Call after changing the view. At most one frame is pending, so a held key cannot run on."""
        self._needs_frame = True
        self.wake()

    def draw_frame(self) -> None:
        view = self.view
        self._needs_frame, self._next_frame_at = False, self.now() + FRAME_SECONDS
        if has_room(self.app):
            view.show(view.snapshot)

    def keep_up_with_files(self, is_at_rest: bool) -> None:
        """Autosave and reload. *At rest* means that this screen is on top, and no key or command waits."""
        self._reloader.follow()
        self._autosave.note_changes()
        if is_at_rest:
            self._offer_copies()
        if is_at_rest and self.app.screen is self and (level := self._reloader.catch_up()) is not None:
            self._switch(level, self.controller.settings)
            if self.controller.level is level:
                self.tell(f"Reloaded {level.file_name}.")

    @property
    def _may_precompile(self) -> bool:
        """Whether nothing more urgent is left to do. Without a terminal, nobody will press a key."""
        return self.controller.is_solved and not (
            self.controller.is_moving or self.is_frame_due or self.app.is_headless
        )

    async def _run_controller(self) -> None:
        while True:
            self._woken.clear()
            wait = self.controller.work()
            due_at = None if wait is None else self.now() + wait
            if self.is_frame_due and self.now() >= self._next_frame_at:
                self.draw_frame()
            await self.input_queue.let_through(is_working=wait is not None)
            self.keep_up_with_files(
                self.app.screen_stack[-1:] == [self] and not self.is_busy and self.input_queue.is_empty
            )
            if self._may_precompile:
                self._precompiler.follow(self._run)
            if self.is_frame_due:
                due_at = min(due_at or self._next_frame_at, self._next_frame_at)
            with suppress(TimeoutError):
                async with asyncio.timeout(None if due_at is None else due_at - self.now()):
                    await self._woken.wait()

    def end_presentation(self) -> None:
        """Close any presenter, and show the whole playground again."""
        if (presenter := self.presenter) is not None:
            self.presenter = None
            presenter.close()
            self._view.end_presentation()
            self.request_frame()

    def on_key(self, event: Key) -> None:
        character = event.character or ""
        if self.presenter is not None and self.presenter.take(character if event.is_printable else event.key):
            event.stop()

    def on_playground_view_step_chosen(self, chosen: PlaygroundView.StepChosen) -> None:
        self.controller.jump_to(chosen.step)

    def on_playground_view_changed(self) -> None:
        self.request_frame()

    def leave(self, then: Callable[[], object]) -> None:
        self._exporter.when_done(partial(self.guard_events, then))

    def really_leave(self) -> None:
        self._autosave.is_discarded = True

    def guard_events(self, then: Callable[[], object]) -> None:
        """Do something that would lose the run's interventions, asking first if any are unsaved."""
        if not self.controller.has_unsaved_events:
            then()
            return
        if self.controller.is_playing:
            self.controller.pause()
        choices: dict[str, Callable[[], object]] = {
            "Save the run first": partial(self.controller.submit, partial(self._ask_save, then)),
            "Discard them": then,
            "Cancel": lambda: None,
        }
        choose(self, "Unsaved interventions", choices, "This run has interventions that are not saved.")

    def _ask(self, dialog: Screen[Any], then: Callable[[Any], object]) -> None:
        """Open a dialog and any that follow from it, and pass on the final answer."""
        from tui_dq.playground.dialogs import FollowUp

        def answered(answer: object) -> None:
            if isinstance(answer, FollowUp):
                answer = answer()
            if isinstance(answer, Screen):
                self._ask(answer, then)
            else:
                then(answer)

        ask(self, dialog, answered)

    # Running and looking

    def action_step(self) -> None:
        if self.presenter is None:
            self.controller.step()
        else:
            self.presenter.turn(1)

    def action_back(self) -> None:
        if self.presenter is None:
            self.controller.back()
        else:
            self.presenter.turn(-1)

    def action_play(self) -> None:
        self.controller.toggle_play()

    def action_speed(self, notches: int) -> None:
        self.controller.change_speed(notches)

    def action_slow(self) -> None:
        self.controller.toggle_slow()

    def action_finish(self) -> None:
        self.controller.search(episode_end(self._run))

    def action_restart(self) -> None:
        self.controller.jump_to(0)

    def action_look(self, choice: str) -> None:
        self.view.choose(choice)
        self.request_frame()

    def action_arrow(self, direction: Direction) -> None:
        if self.controller.is_driving:
            self._drive(direction)
        else:
            down, across = OFFSETS[direction]
            if not (down and self.presenter and self.presenter.scroll(down)):
                self.view.move_cursor(down, across)
            self.request_frame()

    def action_action(self, change: int) -> None:
        self.view.move_action(change)
        self.request_frame()

    def action_escape(self) -> None:
        controller = self.controller
        if self.presenter and not controller.is_playing:
            controller.stop()
            self.end_presentation()
        elif controller.is_moving or controller.is_driving:
            controller.stop()
        else:
            self.view.put_cursor(None)
            self.request_frame()

    def action_source(self) -> None:
        from tui_dq.playground.dialogs import RuleSourceDialog

        self.app.push_screen(RuleSourceDialog(self._run.learners))

    # Moving through time

    def action_go(self) -> None:
        from tui_dq.playground.dialogs import step_prompt

        learner = self.view.scene().shown[0]
        ask(self, step_prompt(self._run.learners[learner]), partial(self.controller.jump_to, learner=learner))

    def action_until(self) -> None:
        from tui_dq.playground.dialogs import until_menu

        self.controller.pause()
        menu = until_menu(self._run, inspected_cell(self.view.scene()))
        ask(self, menu, lambda choice: self.controller.search(*choice))

    def action_again(self, backwards: bool) -> None:
        if self.controller.last_goal is None:
            self.action_until()
        else:
            self.controller.search(self.controller.last_goal, backwards)

    def action_log(self) -> None:
        from tui_dq.playground.dialogs import log_menu

        self.controller.pause()
        if records := [record for _, record in logged(self.view.scene(), 1000)]:
            ask(self, log_menu(records), self.controller.jump_to)
        else:
            self.notify("There are no updates yet.")

    def action_come_back(self) -> None:
        self.controller.come_back()

    def action_explain(self, shows_account: bool) -> None:
        def follow(entry: Entry, step: int, reopen: Callable[[Run], object]) -> None:
            self.view.put_cursor(self.controller.world.cell(entry.state))
            self.view.turn_to(entry)
            self.controller.jump_to(step, on_return=lambda: reopen(self._run))

        self.controller.pause()
        entry = self.view.entry_to_explain()
        self.post_message(ExplainEntry(self._run, self.controller.exact, entry, shows_account, follow))

    # Intervening

    def action_intervene(self) -> None:
        from tui_dq.playground.dialogs import intervention_menu

        self.controller.pause()
        menu = intervention_menu(self._run, inspected_cell(self.view.scene()), self.view.inspected_entry)
        self._ask(menu, self._carry_out)

    def action_drive(self) -> None:
        self.controller.toggle_driving()

    def action_pick_action(self) -> None:
        if self.controller.is_driving:
            self._drive(None)
        elif self.presenter is not None:
            self.presenter.turn(1)

    def _carry_out(self, answer: "Intervention") -> None:
        from tui_dq.playground.dialogs import GoToStep, RemoveEvent, StartDriving

        if isinstance(answer, StartDriving):
            self.controller.toggle_driving()
        elif isinstance(answer, GoToStep):
            self.controller.jump_to(answer.step)
        elif isinstance(answer, RemoveEvent):
            self.controller.remove_event(answer.position)
        else:
            self._intervene(answer)

    def _drive(self, action: str | None) -> None:
        """Take this action, or ask for one if no acting learner's cell has it."""
        from tui_dq.playground.dialogs import action_menu

        self.controller.pause()
        names = self.controller.drivable_actions
        if action is not None and action in names:
            self._intervene(Drive(self._run.step, action))
        else:
            ask(self, action_menu(names), self._drive)

    def _intervene(self, event: Event) -> None:
        """Add an event, first asking if that replaces a future."""
        from tui_dq.playground.dialogs import lost_future_in_words

        run, add = self._run, partial(self.controller.intervene, event)
        if run.furthest == run.step:
            add()
        else:
            confirm(self, lost_future_in_words(run), "Replace the future", add)

    # Saving, exporting and recovering

    def action_save(self) -> None:
        self._ask_save(lambda: None)

    def action_export(self) -> None:
        def tables(path: Path) -> None:
            self._exporter.export(self._run, self.controller.exact.solution, path)

        self.controller.pause()
        self.draw_frame()
        picture = self.app.export_screenshot(title=self.controller.level.name, simplify=True)
        exports = {
            "The tables, as CSV": partial(
                self._ask_export, "Export the tables", ".csv", tables, quietly=True
            ),
            "The screen, as SVG": partial(
                self._ask_export, "Export the screen", ".svg", partial(save_text, text=picture)
            ),
        }
        choose(self, "Export", exports)

    def _ask_save(self, then: Callable[[], object]) -> None:
        from tui_dq.widgets.forms import ask_path

        def save(path: Path) -> None:
            self._check_not_input(path)
            self.controller.save(path)
            self.app.call_later(then)

        self.controller.pause()
        ask_path(self, "Save the run", self.controller.path or Path(self.controller.file_stem + SUFFIX), save)

    def _ask_export(
        self, heading: str, ending: str, write: Callable[[Path], None], quietly: bool = False
    ) -> None:
        from tui_dq.widgets.forms import ask_path

        def export(path: Path) -> None:
            self._check_not_input(path, self.controller.path)
            write(path)

        suggestion = Path(f"{self.controller.file_stem}-step{self._run.step}{ending}")
        ask_path(self, heading, suggestion, export, quietly)

    def _check_not_input(self, path: Path, *others: Path | None) -> None:
        presented = self.presenter.files if self.presenter else []
        check_not_input(path, [*self.controller.input_files, *self._protected_files, *presented, *others])

    def _offer_copies(self) -> None:
        copies = self._autosave.copies_to_offer(self is self.app.screen_stack[0] and self.presenter is None)
        offers = [
            Offer(
                copy.orphan,
                copy.description,
                partial(self.guard_events, partial(self._autosave.recover, copy)),
            )
            for copy in copies
        ]
        offer_copies(self, offers, "The playground was closed before these interventions were saved.")

    # Other runs and screens

    def action_next_seed(self) -> None:
        settings = self.controller.settings
        self._apply_settings(replace(settings, seed=(settings.seed + 1) % (MAX_SEED + 1)))

    def action_levels(self) -> None:
        from tui_dq.widgets.levels import LevelPicker

        ask(self, LevelPicker(self.controller.level), self._open_level)

    def action_settings(self) -> None:
        from tui_dq.widgets.settings import SettingsForm

        ask(self, SettingsForm(self.controller.world, self.controller.settings), self._apply_settings)

    def action_learners(self) -> None:
        from tui_dq.playground.dialogs import learners_menu

        self._ask(learners_menu(self._run), self._apply_settings)

    def action_edit(self) -> None:
        """On coming back, play the saved file. If it is the one being played, it reloads by itself."""

        def play_saved(path: Path) -> None:
            if path != level.path:
                try:
                    self._open_level(read_level(path))
                except InputError as error:
                    self.notify(f"Still playing the old level. {error}", severity="error", markup=False)

        self.controller.pause()
        level = self.controller.level
        self.post_message(EditLevel(level, self.controller.settings, play_saved))

    def action_compare(self) -> None:
        from tui_dq.comparing.plan import Horizon, Plan

        self.controller.pause()
        run = self._run
        plan = Plan(run.world, run.settings, Horizon.of(run.world.level), learners=run.first_learners)
        if run.events:
            self.notify("Interventions belong to one run, so the comparison leaves them out.")
        self.post_message(
            CompareLearners(plan, self.controller.exact.solution, partial(self._switch, run.world))
        )

    def action_lessons(self) -> None:
        self.post_message(ChooseLesson(self))

    def action_practise(self) -> None:
        def catch_up(step: int) -> None:
            if step != self._run.step:
                self.controller.jump_to(step)

        self.controller.pause()
        self.post_message(Practise(self._run, self.view.scene().shown[0], catch_up))

    def _open_level(self, level: Level) -> None:
        self._switch(level, self.controller.settings.for_another_level())

    def _apply_settings(self, settings: Settings) -> None:
        """Start again with these, unless they are the ones in use."""
        if settings != self.controller.settings:
            self._switch(self.controller.world, settings)

    def _switch(self, world: World | Level, settings: Settings, step: int = 0) -> None:
        def open_run() -> None:
            with show_errors(self):
                self.controller.open(Run(World(world) if isinstance(world, Level) else world, settings), step)

        self.guard_events(open_run)


class DraftPlayground(ClosesOnce, Playground):
    """The playground on a draft, with the editor waiting underneath."""

    def __init__(self, run: Run, step: int, file: Path | None) -> None:
        super().__init__(run, step)
        if file is not None:
            self._protected_files.append(file)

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
