"""The run on screen, with the work that goes on around it: jobs, solving and compiling."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from textual.screen import Screen

from tui_dq.app.background import start_task
from tui_dq.app.playground.board import Board
from tui_dq.app.playground.driver import Driver, Job
from tui_dq.app.playground.session import FULL_SPEED, Session
from tui_dq.app.playground.truth import Truth
from tui_dq.app.redraw import Redraw
from tui_dq.runs.events import Event
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, Goal, reach, travel

if TYPE_CHECKING:
    from tui_dq.app.playground.guide import Guide

PLAYING = "playing"


class Stage:
    def __init__(self, screen: Screen[None], run: Run) -> None:
        self.screen, self._session = screen, Session(run)
        self.board = Board(screen, self._session)
        self.draw = Redraw(screen, self._draw)
        self.driver = Driver(screen, self.draw.now, lambda: self._session.run.team)
        self.truth = Truth(screen, run.world, run.gamma)
        self.guide: Guide | None = None
        self.is_driving = False
        self.last_goal: Goal | None = None
        self.saved_events: tuple[Event, ...] = run.events
        # Where jumps came from, each with what to show again on coming back.
        self.trail: list[tuple[int, Callable[[], None] | None]] = []
        self.path: Path | None = None  # where the run was opened from or last saved
        self.on_open: Callable[[], None] = lambda: None
        self._heading: Destination | None = None
        self._on_arrival: Callable[[], None] | None = None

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
    def destination(self) -> int:
        """The step that the run is at, or is on its way to."""
        heading = self._heading if self.driver.activity else None
        return self.run.step if heading is None or heading.is_episode else heading.number

    def solve(self) -> None:
        async def work(truth: Truth) -> None:
            await truth.solve()
            self.draw()

        start_task(self.screen, partial(work, self.truth))

    def start(self, activity: str, job: Job) -> None:
        self._heading = self._on_arrival = None
        self.driver.start(activity, job)
        self.draw()

    def play(self) -> None:
        self.is_driving = False
        self.start(PLAYING, self.session.play())
        self.driver.compile()

    def pause(self) -> None:
        self._on_arrival = None
        self.driver.stop()
        self._session.run.refill_records()
        self.draw()

    def go_to(self, destination: Destination | int, on_arrival: Callable[[], None] | None = None) -> None:
        place = Destination(destination) if isinstance(destination, int) else destination
        self.start(f"going to {place}", reach(self.run, place, self.board.scene().shown[0]))
        self._heading, self._on_arrival = place, on_arrival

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
        self.path = self._on_arrival = None
        self.trail.clear()
        self.on_open()
        self._take_up_truth()
        if was_playing:
            self.play()
        self.draw()

    def _take_up_truth(self) -> None:
        """Replay the run so far against Q*, once that is known and no search would be cut short."""
        run, activity, heading = self.run, self.driver.activity, self._heading
        if run.solution is None and self.truth.solution and (heading or activity in ("", PLAYING)):
            self.driver.stop()
            step = run.step
            run.measure_against(self.truth.solution)
            if activity == PLAYING:
                self.start(PLAYING, chain(travel(run, step), self._session.play()))
            else:
                self.go_to(heading if activity and heading else step, self._on_arrival)

    def _draw(self) -> None:
        if self.screen.app.screen is self.screen:  # A screen on top may be reading the run.
            self._take_up_truth()
            if self._on_arrival is not None and not self.driver.activity:
                arrived, self._on_arrival = self._on_arrival, None
                arrived()
            if self.guide is not None:
                self.guide.refresh()
        self.paint()

    def paint(self) -> None:
        """Draw the run as it stands, and set nothing going."""
        session, activity = self.session, self.driver.activity
        speed = "full speed" if session.speed == FULL_SPEED else f"{session.speed:,}/s"
        state = f"{activity or 'paused'}, {'slow mode' if session.is_slow else speed}"
        if activity not in ("", PLAYING):
            state = f"{activity} (esc stops)"
        elif self.is_driving:
            state = "driving: arrows, enter (esc stops)"
        if self.driver.is_compiling:
            state += ", compiling"
        worths = self.truth.worths(session.run, bool(activity), self.draw)
        self.board.draw(state, self.truth.problem, worths)
