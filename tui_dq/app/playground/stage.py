"""The run on screen, with the work that goes on around it: jobs, solving and compiling."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.screen import Screen

from tui_dq.app.background import start_task
from tui_dq.app.playground.commands import CommandQueue, now
from tui_dq.app.playground.driver import Driver, Job
from tui_dq.app.playground.exporting import Exporter
from tui_dq.app.playground.session import FULL_SPEED, Session
from tui_dq.app.playground.truth import Truth
from tui_dq.app.playground.view import PlaygroundView
from tui_dq.app.redraw import Redraw
from tui_dq.controller.snapshot import LessonPage, Snapshot
from tui_dq.runs.events import Event
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.search import Destination, Goal, go_to

if TYPE_CHECKING:
    from tui_dq.app.playground.guide import Guide

PLAYING = "playing"
# Before this, the user has not seen that there is a wait, so escape is meant for something else.
LONG_WAIT_SECONDS = 1.0


def _files_of(run: Run) -> set[Path]:
    return {path for path in (run.world.level.path, *(each.file for each in run.learners)) if path}


class Stage:
    def __init__(self, screen: Screen[None], run: Run) -> None:
        self.screen, self._session = screen, Session(run)
        self.board = PlaygroundView(Snapshot(run, notice=run.changed_rules))
        self.notice = run.changed_rules  # from the first frame on
        self.lesson: LessonPage | None = None
        self.draw = Redraw(screen, self._draw)
        self.driver = Driver(screen, self.draw.now, lambda: self._session.run.kernels)
        self.truth = Truth(screen, run.world, run.gamma)
        self.commands = CommandQueue(self)
        self.exporter = Exporter(screen)
        self.inputs = _files_of(run)  # the files that any run here was read from
        self.guide: Guide | None = None
        self.is_driving = False
        self.last_goal: Goal | None = None
        self.saved_events: tuple[Event, ...] = run.events
        # Where jumps came from, each with what to show again on coming back.
        self.trail: list[tuple[int, Callable[[], None] | None]] = []
        self.path: Path | None = None  # where the run was opened from or last saved
        self.on_open: Callable[[], None] = lambda: None
        self.on_rest: Callable[[], None] = lambda: None  # called between commands, unless busy
        self.on_draw: Callable[[], None] = lambda: None
        self._heading: Destination | None = None
        self.stoppable_at = 0.0  # from when escape stops the work under way

    @property
    def session(self) -> Session:
        """The session, once no slice of work is changing it."""
        self.driver.settle()
        return self._session

    @property
    def run(self) -> Run:
        return self.session.run

    @property
    def is_solving(self) -> bool:
        return self._session.run.solution is None and not self.truth.problem

    @property
    def is_playing(self) -> bool:
        return self.driver.activity == PLAYING

    @property
    def is_travelling(self) -> bool:
        """Whether a jump, a search or a replay is under way."""
        return self.driver.activity not in ("", PLAYING)

    @property
    def is_busy(self) -> bool:
        """Whether commands must wait, because their step or their lesson's page is not there yet."""
        return self.is_travelling or (self.guide is not None and self.guide.is_filling)

    @property
    def is_on_top(self) -> bool:
        return self.screen.app.screen_stack[-1:] == [self.screen]

    @property
    def has_unsaved_events(self) -> bool:
        return self._session.run.events not in ((), self.saved_events)

    @property
    def destination(self) -> int:
        """The step that the run is at, or is on its way to."""
        heading = self._heading if self.driver.activity else None
        return self.run.step if heading is None or heading.is_episode else heading.number

    def solve(self) -> None:
        async def work(truth: Truth) -> None:
            await truth.solve()
            self.draw()

        start_task(self.screen, partial(work, self.truth))

    def start(self, activity: str, job: Job, is_long: bool = True) -> None:
        """Escape stops a long job at once, and another only when it has turned out to be long."""
        self._heading = None
        self.stoppable_at = 0.0 if is_long else now() + LONG_WAIT_SECONDS
        self.driver.start(activity, job)
        self.draw()

    def play(self) -> None:
        self.is_driving = False
        self.start(PLAYING, self.session.play())
        self.driver.compile()

    def pause(self) -> None:
        self.driver.stop()
        self._session.run.refill_records()
        self.draw()

    def go_to(self, destination: Destination | int, on_arrival: Callable[[], None] | None = None) -> None:
        place = Destination(destination) if isinstance(destination, int) else destination
        self._travel(place, place.is_episode or self.run.distance_to(place.number) > WORTH_COMPILING)
        if on_arrival is not None:
            self.commands.do_first(on_arrival)

    def replay_to(self, step: int) -> None:
        """Come back to the step that was shown, after a change that set the run back."""
        self._travel(Destination(step), is_long=False)

    def _travel(self, place: Destination, is_long: bool) -> None:
        self.start(f"going to {place}", go_to(self.run, place, self.board.scene().shown[0]), is_long)
        self._heading = place

    def jump_to(self, destination: Destination | int, on_return: Callable[[], None] | None = None) -> None:
        """Go somewhere, and remember the way back."""
        self.trail.append((self.run.step, on_return))
        self.go_to(destination)

    def open(self, run: Run) -> None:
        """Show a new run, and go on playing if the last one was."""
        was_playing = self.is_playing
        self.driver.stop()
        if (run.world, run.gamma) != (self.truth.world, self.truth.gamma):
            self.truth = Truth(self.screen, run.world, run.gamma)
            self.solve()
        if run.world is not self._session.run.world:
            self.board.put_cursor(None)
        self._session.run, self.saved_events, self.last_goal = run, run.events, None
        self.path, self.board.snapshot = None, Snapshot(run)
        self.inputs |= _files_of(run)
        self.trail.clear()
        self.on_open()
        if self.truth.solution and run.solution is None:
            run.measure_against(self.truth.solution)
        if was_playing:
            self.play()
        self.draw()

    def _take_up_truth(self) -> None:
        """Replay the run so far against Q*, once that is known and no search would be cut short."""
        run, activity, heading = self.run, self.driver.activity, self._heading
        if run.solution is None and self.truth.solution and (heading or activity in ("", PLAYING)):
            self.driver.stop()
            step, stoppable_at = run.step, self.stoppable_at
            run.measure_against(self.truth.solution)
            if activity and heading:
                self.go_to(heading)
                self.stoppable_at = stoppable_at
            else:
                self.replay_to(step)
            if activity == PLAYING:
                self.commands.do_first(self.play)
            self.paint()

    def catch_up(self) -> None:
        """Start any work that is due. Call between commands, with the playground on top."""
        self._take_up_truth()
        if self.guide is not None:
            self.guide.refresh()
        if not self.is_busy:
            self.on_rest()

    def _draw(self) -> None:
        self.commands.wake()
        self.on_draw()
        self.paint()

    def paint(self) -> None:
        """Draw the run as it stands, and set nothing going."""
        session, activity = self.session, self.driver.activity
        speed = "full speed" if session.speed == FULL_SPEED else f"{session.speed:,}/s"
        state = f"{activity or 'paused'}, {'slow mode' if session.is_slow else speed}"
        if self.is_travelling:
            state = f"{activity} (esc stops)" if now() >= self.stoppable_at else activity
        elif self.is_driving:
            state = "driving: arrows, enter (esc stops)"
        if self.driver.is_compiling:
            state += ", compiling"
        worths = self.truth.worths(session.run, bool(activity), self.draw)
        self.board.snapshot = Snapshot(
            session.run,
            session.phase,
            session.is_slow,
            state,
            self.truth.problem,
            worths,
            self.notice,
            self.lesson,
        )
        self.board.show(self.board.snapshot)
