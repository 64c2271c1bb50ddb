"""The playground: turns keys into moves of the session and changes to the board."""

from functools import partial
from itertools import chain
from typing import ClassVar

import msgspec
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from tui_dq.app.background import in_background, start_task
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.panel import Panel
from tui_dq.app.playground.board import Board
from tui_dq.app.playground.driver import Driver, Job
from tui_dq.app.playground.session import FULL_SPEED, Session
from tui_dq.app.playground.truth import Truth
from tui_dq.app.redraw import Redraw
from tui_dq.errors import InputError
from tui_dq.level.schema import Level
from tui_dq.runs.run import Run
from tui_dq.runs.search import SEARCH_STEPS, episode_ends, run_until, travel
from tui_dq.runs.settings import Settings
from tui_dq.world.draws import MAX_SEED
from tui_dq.world.world import World

PLAYING = "playing"
COMPILE_AFTER_SECONDS = 0.15


class Playground(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "step", "step", "Make one update, or in slow mode show its next phase"),
        key("p", "play", "play", "Play or pause"),
        key("c", "compare", "compare", "Compare the learners over 1,000 seeds"),
        key("s", "slow", "slow", "Slow mode: act, coin, select, evaluate, write"),
        key("v", "view", "view", "Cycle the maps: values, error, A minus B, counts, Q*"),
        key("l", "levels", "levels", "Pick a level"),
        key("w", "panels", "panels", "Give the room to the maps, the curves or the log"),
        key("o", "settings", "options", "Change the learners, α, ε, γ or the seed"),
        key("plus,equals_sign", "speed(1)", "faster", "Play faster, up to the engine's full speed"),
        key("minus", "speed(-1)", "slower", "Play slower, down to one step a second"),
        key("f", "finish", "finish episode", "Run until a learner's episode ends"),
        key("r", "restart", "restart", "Go back to step 0"),
        key("n", "next_seed", "next seed", "Start again with the next seed"),
        key("tab", "page", "more learners", "Show the learners that do not fit", show=False),
        key("up", "cursor(-1, 0)", "cursor", "Move the cell cursor, or click a cell", show=False),
        key("down", "cursor(1, 0)", "cursor"),
        key("left", "cursor(0, -1)", "cursor"),
        key("right", "cursor(0, 1)", "cursor"),
        key("left_square_bracket", "action(-1)", "action", "Go through the cursor's actions", show=False),
        key("right_square_bracket", "action(1)", "action"),
        key("escape", "escape", "stop", "Stop what is running, or hide the cursor", show=False),
    ]

    def __init__(self, run: Run, at: int) -> None:
        super().__init__()
        self._session, self._opening_step = Session(run), at
        self.board = Board(self, self._session)
        self.draw = Redraw(self, self._draw)
        self._driver = Driver(self, self.draw.now)
        self._truth = Truth(self, run.world, run.gamma)
        self._destination: int | None = None
        self._is_compiling = False

    @property
    def session(self) -> Session:
        """The session, once no slice of work is changing it."""
        self._driver.settle()
        return self._session

    @property
    def is_solving(self) -> bool:
        return self._session.run.solution is None and not self._truth.problem

    def compose(self) -> ComposeResult:
        yield from self.board.compose()
        yield KeyFooter()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw())
        self.go_to(self._opening_step)
        self.draw.now()
        self.call_after_refresh(start_task, self, partial(self._solve, self._truth))

    def on_resize(self) -> None:
        self.draw()

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        if click.panel.id == "maps":
            self.board.put_cursor(self.board.atlas.cell_at(click.x, click.y))
            self.draw()

    def _draw(self) -> None:
        session, activity = self.session, self._driver.activity
        if activity == PLAYING or self._driver.seconds_busy > COMPILE_AFTER_SECONDS:
            self._compile()
        speed = "full speed" if session.speed == FULL_SPEED else f"{session.speed:,}/s"
        state = f"{activity or 'paused'}, {'slow mode' if session.is_slow else speed}"
        if activity not in ("", PLAYING):
            state = f"{activity} (esc stops)"
        worths = self._truth.worths(session.run, bool(activity), self.draw)
        self.board.draw(state + ", compiling" * self._is_compiling, self._truth.problem, worths)

    def start(self, activity: str, job: Job) -> None:
        self._destination = None
        self._driver.start(activity, job)
        self.draw()

    def pause(self) -> None:
        self._driver.stop()
        self._session.run.refill_records()
        self.draw()

    def go_to(self, step: int) -> None:
        self.start(f"going to {step:,}", travel(self.session.run, step))
        self._destination = step

    def open(self, world: World, settings: Settings) -> None:
        """Start a new run, and go on playing if the last one was."""
        was_playing = self._driver.activity == PLAYING
        self._driver.stop()
        if (world, gamma := settings.learning(world.level).gamma) != (self._truth.world, self._truth.gamma):
            self._truth = Truth(self, world, gamma)
            start_task(self, partial(self._solve, self._truth))
        if world is not self._session.run.world:
            self.board.put_cursor(None)
        self._session.run = Run(world, settings, self._truth.solution)
        if was_playing:
            self.action_play()
        self.draw()

    async def _solve(self, truth: Truth) -> None:
        await truth.solve()
        if truth is self._truth and truth.solution is not None:
            # The curves need Q* from step 0, so the run so far is replayed.
            activity, old = self._driver.activity, self.session.run
            step = self._destination if activity and self._destination is not None else old.step
            self._driver.stop()
            self._session.run = Run(old.world, old.settings, truth.solution)
            if activity == PLAYING:
                self.start(PLAYING, chain(travel(self._session.run, step), self._session.play()))
            else:
                self.go_to(step)
        self.draw()

    def _compile(self) -> None:
        async def work() -> None:
            from tui_dq.runs.precompile import compile_aside

            await in_background(partial(compile_aside, self._session.run.team))
            self._is_compiling = False
            self.draw()

        if not self._is_compiling and not self._session.run.team.is_compiled:
            self._is_compiling = True
            start_task(self, work)

    def action_step(self) -> None:
        self.pause()
        self._session.step()

    def action_play(self) -> None:
        if self._driver.activity:
            self.pause()
        else:
            self.start(PLAYING, self._session.play())

    def action_speed(self, notches: int) -> None:
        self.session.change_speed(notches)
        self._replay()

    def action_slow(self) -> None:
        self.session.is_slow = not self._session.is_slow
        self._replay()

    def _replay(self) -> None:
        """Let a change of pace take hold now, not after the current rest."""
        if self._driver.activity == PLAYING:
            self.start(PLAYING, self._session.play())
        self.draw()

    def action_finish(self) -> None:
        def job() -> Job:
            if not (yield from run_until(self._session.run, episode_ends)):
                self.notify(f"No episode ended in the next {SEARCH_STEPS:,} steps.")

        if self.session.run.world.can_end:
            self.start("finishing the episode", job())
        else:
            self.notify("Episodes never end on this level.")

    def action_restart(self) -> None:
        self.open(self._session.run.world, self._session.run.settings)

    def action_next_seed(self) -> None:
        run = self._session.run
        self.open(
            run.world, msgspec.structs.replace(run.settings, seed=(run.settings.seed + 1) % (MAX_SEED + 1))
        )

    def action_view(self) -> None:
        self.board.next_view()
        self.draw()

    def action_panels(self) -> None:
        self.board.next_focus()
        self.draw()

    def action_page(self) -> None:
        self.board.next_page()
        self.draw()

    def action_cursor(self, down: int, across: int) -> None:
        self._driver.settle()
        self.board.move_cursor(down, across)
        self.draw()

    def action_action(self, change: int) -> None:
        self._driver.settle()
        self.board.move_action(change)
        self.draw()

    def action_escape(self) -> None:
        if self._driver.activity:
            self.pause()
        else:
            self.board.put_cursor(None)
            self.draw()

    def action_compare(self) -> None:
        from tui_dq.app.comparison.screen import CompareScreen
        from tui_dq.comparing.plan import Horizon, Plan

        def open_run(choice: tuple[Settings, int] | None) -> None:
            if choice is not None:
                self.open(run.world, choice[0])
                self.go_to(choice[1])

        self.pause()
        run = self._session.run
        try:
            plan = Plan(run.world, run.settings, Horizon.of(run.world.level))
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)
        else:
            self.app.push_screen(CompareScreen(plan, run.solution), open_run)

    def action_levels(self) -> None:
        from tui_dq.app.dialogs.levels import LevelPicker

        self.app.push_screen(LevelPicker(self._session.run.world.level.name), self.open_level)

    def open_level(self, level: Level | None) -> None:
        """Keep the learners and the seed, but take α, ε and γ from the new level."""
        if level is not None:
            old = self._session.run.settings
            self.open(World(level), Settings(learners=old.learners, experience=old.experience, seed=old.seed))

    def action_settings(self) -> None:
        from tui_dq.app.dialogs.settings import SettingsForm

        def apply(settings: Settings | None) -> None:
            if settings is not None and settings != run.settings:
                self.open(run.world, settings)

        run = self._session.run
        self.app.push_screen(SettingsForm(run.world, run.settings), apply)
