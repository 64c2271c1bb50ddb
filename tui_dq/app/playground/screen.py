"""The playground's keys. Each hands over to the stage, the board, or the dialogs that it needs."""

from collections.abc import Callable
from functools import partial, wraps
from typing import ClassVar, Concatenate, ParamSpec

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.events import Key

from tui_dq.app.drawn_screen import DrawnScreen
from tui_dq.app.keys import key
from tui_dq.app.playground import files, interventions, learners, switching, time_travel
from tui_dq.app.playground.autosave import Autosave
from tui_dq.app.playground.reloading import Reloader
from tui_dq.app.playground.stage import Stage
from tui_dq.app.playground.view import PlaygroundView
from tui_dq.level.schema import OFFSETS, Direction
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, episode_end

RUN, TIME, LOOK = "Run", "Move through time", "Look closer"
CHANGE, OTHER = "Intervene and keep", "Other runs"
Arguments = ParamSpec("Arguments")


def in_order(
    action: Callable[Concatenate["Playground", Arguments], None],
) -> Callable[Concatenate["Playground", Arguments], None]:
    """Mark an action that depends on the step, so that it waits for a jump even if no key asked for it."""

    @wraps(action)
    def queued(screen: "Playground", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        screen.stage.commands.do(partial(action, screen, *arguments, **options))

    return queued


class Playground(DrawnScreen[None]):
    # The footer shows as many as fit, in this order.
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "step", "step", "Make one update; in slow mode, one phase", RUN),
        key("b", "back", "back", "Undo a step", TIME),
        key("p", "play", "play", "Play or pause", RUN),
        key("c", "compare", "compare", "Compare the learners over 1,000 seeds", OTHER),
        key("e", "edit", "edit", "Edit the level", OTHER),
        key("y", "explain(True)", "why", "Ask why the entry is so high, or so low", LOOK),
        key("l", "levels", "levels", "Pick a level", OTHER),
        key("slash", "look('figure')", "explain", "Explain the next number, or click one", LOOK),
        key("v", "look('layer')", "map layer", "Maps: values, error, A minus B, counts, Q*", LOOK),
        key("m", "look('symbols')", "symbols", "Show or hide the update in symbols", LOOK),
        key("z", "look('detail')", "log", "Show the log, then the split of the error", LOOK),
        key("s", "slow", "slow", "Slow mode: each update in five phases", RUN),
        key("w", "look('tab')", "view", "Next view: the update, maps or curves", LOOK, show=False),
        *(key(str(number), f"look('{number}')", "view") for number in (1, 2, 3)),
        key("o", "settings", "options", "Change the learners, α, ε, γ or the seed", OTHER),
        key("a", "learners", "learners", "Add, remove or configure a learner", OTHER),
        key("L", "lessons", "lessons", "Take a guided lesson", OTHER, show=False),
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

    def __init__(self, run: Run, at: Destination | int) -> None:
        super().__init__()
        self.stage, self._opening = Stage(self, run), at
        self.board, self.draw = self.stage.board, self.stage.draw
        self.reloader = Reloader(self.stage)
        self.stage.on_open, self.stage.driver.on_compiled = self.reloader.follow, self.reloader.post_notice
        self.autosave = Autosave(self.stage)
        self.stage.on_rest, self.stage.on_draw = self._catch_up, self.autosave.note_changes

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self.stage.go_to(self._opening)
        self.draw.now()
        self.call_after_refresh(self.stage.solve)
        self.call_after_refresh(self.reloader.follow)

    def on_unmount(self) -> None:
        self.stage.exporter.cancel()
        self.autosave.close()

    def on_screen_resume(self) -> None:
        self.draw()

    def _catch_up(self) -> None:
        self.autosave.catch_up()
        if self.stage.is_on_top:
            self.reloader.catch_up()

    def on_key(self, event: Key) -> None:
        if not self.stage.commands.hold(event) and self.stage.guide and event.key in tuple("123456789"):
            self.stage.guide.guess(int(event.key) - 1)

    @in_order
    def on_playground_view_step_chosen(self, chosen: PlaygroundView.StepChosen) -> None:
        self.stage.jump_to(chosen.step)

    def on_playground_view_changed(self) -> None:
        self.draw()

    def leave(self, then: Callable[[], object]) -> None:
        def discard_and_leave() -> None:
            self.autosave.is_discarded = True
            then()

        self.stage.exporter.when_done(partial(files.guard_events, self.stage, discard_and_leave))

    @in_order
    def action_step(self) -> None:
        if self.stage.guide:
            self.stage.guide.turn(1)
        else:
            self.stage.pause()
            self.stage.session.step()

    @in_order
    def action_back(self) -> None:
        if self.stage.guide:
            self.stage.guide.turn(-1)
        else:
            self.stage.go_to(max(self.stage.run.step - 1, 0))

    @in_order
    def action_play(self) -> None:
        if self.stage.is_playing:
            self.stage.pause()
        else:
            self.stage.play()

    def action_speed(self, notches: int) -> None:
        self.stage.session.change_speed(notches)
        self._keep_playing()

    @in_order
    def action_slow(self) -> None:
        self.stage.session.toggle_slow()
        self._keep_playing()

    def _keep_playing(self) -> None:
        """Let a change of pace take hold now, not after the current rest."""
        if self.stage.is_playing:
            self.stage.play()
        self.draw()

    @in_order
    def action_finish(self) -> None:
        time_travel.search(self.stage, episode_end(self.stage.run), backwards=False)

    @in_order
    def action_restart(self) -> None:
        self.stage.jump_to(0)

    def action_look(self, choice: str) -> None:
        self.board.choose(choice)
        self.draw()

    @in_order
    def action_arrow(self, direction: Direction) -> None:
        if self.stage.is_driving:
            interventions.drive(self.stage, direction)
        else:
            self.stage.driver.settle()
            self.board.move_cursor(*OFFSETS[direction])
            self.draw()

    @in_order
    def action_action(self, change: int) -> None:
        self.stage.driver.settle()
        self.board.move_action(change)
        self.draw()

    def action_escape(self) -> None:
        if self.stage.guide and not self.stage.is_playing:
            self.stage.guide.leave()
        elif self.stage.driver.activity or self.stage.is_driving:
            self.stage.is_driving = False
            self.stage.pause()
        else:
            self.board.put_cursor(None)
            self.draw()

    @in_order
    def action_go(self) -> None:
        time_travel.ask_where(self.stage)

    @in_order
    def action_until(self) -> None:
        time_travel.ask_until(self.stage)

    @in_order
    def action_again(self, backwards: bool) -> None:
        time_travel.search_again(self.stage, backwards)

    @in_order
    def action_log(self) -> None:
        time_travel.pick_from_log(self.stage)

    @in_order
    def action_come_back(self) -> None:
        time_travel.come_back(self.stage)

    @in_order
    def action_explain(self, shows_account: bool) -> None:
        time_travel.explain(self.stage, shows_account)

    @in_order
    def action_intervene(self) -> None:
        interventions.ask_what(self.stage)

    @in_order
    def action_drive(self) -> None:
        interventions.toggle_driving(self.stage)

    @in_order
    def action_pick_action(self) -> None:
        if self.stage.is_driving:
            interventions.drive(self.stage, None)
        elif self.stage.guide:
            self.stage.guide.turn(1)

    @in_order
    def action_save(self) -> None:
        files.ask_save(self.stage)

    @in_order
    def action_export(self) -> None:
        files.ask_export(self.stage)

    @in_order
    def action_next_seed(self) -> None:
        switching.next_seed(self.stage)

    @in_order
    def action_levels(self) -> None:
        switching.ask_level(self.stage)

    @in_order
    def action_settings(self) -> None:
        switching.ask_settings(self.stage)

    @in_order
    def action_edit(self) -> None:
        switching.edit(self.stage)

    @in_order
    def action_learners(self) -> None:
        learners.ask_which(self.stage)

    @in_order
    def action_source(self) -> None:
        learners.show_source(self.stage)

    @in_order
    def action_lessons(self) -> None:
        from tui_dq.app.playground.guide import ask_lesson

        ask_lesson(self.stage)

    @in_order
    def action_compare(self) -> None:
        switching.compare(self.stage)
