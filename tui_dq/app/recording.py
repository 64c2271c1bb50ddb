"""Runs the app with no terminal, and records each page of a lesson as it is drawn."""

import asyncio
import signal
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rich.console import Console
from rich.segment import Segment
from textual.filter import LineFilter
from textual.geometry import Region
from textual.pilot import Pilot
from textual.reactive import Reactive
from textual.screen import Screen
from textual.strip import Strip

from tui_dq.app.application import Application
from tui_dq.drawing.text import Block
from tui_dq.playground.jobs import Result, Severity
from tui_dq.playground.screen import Playground
from tui_dq.playground.view import PlaygroundView
from tui_dq.runs.run import Run
from tui_dq.support.errors import InputError
from tui_dq.teaching.lessons.guide import Guide, Visit
from tui_dq.teaching.lessons.lesson import Lesson
from tui_dq.teaching.web.page import RecordedPage, RecordedQuestion, View
from tui_dq.widgets.panel import Panel, styles_of

COLUMNS, ROWS = 80, 24  # of the picture, which is all that lies above the lesson's words
POLL_SECONDS = 0.01


def record_lesson(lesson: Lesson) -> list[RecordedPage]:
    app = _RecordingApp(lesson)
    # Left to asyncio, ctrl+c would cancel the app, which does not end its workers then.
    usual_handler = signal.signal(signal.SIGINT, lambda *_: app.stop(KeyboardInterrupt()))
    try:
        asyncio.run(app.run_async(headless=True, size=(COLUMNS, ROWS), auto_pilot=app.record))
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    if app.failure is not None:
        raise app.failure
    return app.pages


class _RecordedPlayground(Playground):
    """The playground without its recovery copies, its reloading or its notifications."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.first_command = lambda: None  # The first page may be asked for before the screen is mounted.
        self.problem = ""
        self._running_workers = 0

    @property
    def view(self) -> PlaygroundView:
        view = super().view
        view.snapshot = replace(view.snapshot, state="")  # A picture is neither paused nor compiling.
        return view

    @property
    def is_settled(self) -> bool:
        """Whether the run is drawn, and no work is left that would change it."""
        return self.controller.is_solved and not (self._running_workers or self.is_busy or self.is_frame_due)

    def keep_up_with_files(self, is_at_rest: bool) -> None:
        """A recording neither writes recovery copies nor follows changes to files."""

    def tell(self, words: str, severity: Severity = "information") -> None:
        if severity != "information":
            self.problem = self.problem or words

    def start_worker(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        def finish(result: Result) -> None:
            self._running_workers -= 1
            then(result)

        self._running_workers += 1
        super().start_worker(work, finish)


class _RecordingApp(Application):
    """An app that draws in the dark theme and in true colour, whatever the user's terminal and settings."""

    theme: Reactive[str] = Reactive("dark")

    def __init__(self, lesson: Lesson) -> None:
        run = lesson.pages[0].run.open()
        super().__init__(run)
        self.console, self.no_color = Console(color_system="truecolor", quiet=True), False
        self.pages: list[RecordedPage] = []
        self.failure: BaseException | None = None
        self._recorded_lesson, self._first_run = lesson, run

    def get_default_screen(self) -> Screen[None]:
        self._playground = _RecordedPlayground(self._first_run)
        self._guide = Guide(self._playground, self._recorded_lesson)
        return self._playground

    def get_line_filters(self) -> Sequence[LineFilter]:
        return ()

    def stop(self, failure: BaseException | None) -> None:
        """Make `record` give up. `record_lesson` raises the first failure."""
        self.failure = self.failure or failure

    def _crash(self, error: BaseException | None) -> None:
        self.stop(error)
        super()._crash(error)

    async def record(self, pilot: Pilot[object]) -> None:
        try:
            for index in range(len(self._recorded_lesson.pages)):
                self.pages.append(await self._record_page(pilot, index))
        except Exception as error:  # Textual would only log it.
            self.stop(error)
        self.exit()

    async def _record_page(self, pilot: Pilot[object], index: int) -> RecordedPage:
        self._guide.show_page(index)
        visit = await self._settle(pilot)
        page = visit.page
        view = View(self._picture(), page.text)
        if page.prediction is None:
            return RecordedPage(view, None)
        self._guide.turn(1)
        await self._settle(pilot)
        answer = View(self._picture(), page.answer)
        return RecordedPage(view, RecordedQuestion(page.prediction, answer))

    async def _settle(self, pilot: Pilot[object]) -> Visit:
        """Wait for the page, and then size the screen so that its words take no room from the picture."""
        playground, guide = self._playground, self._guide
        while not (
            (guide.visit and guide.visit.is_filled and playground.is_settled)
            or playground.problem
            or self.failure
        ):
            await asyncio.sleep(POLL_SECONDS)
        if self.failure:
            playground.end_presentation()  # This cancels a study.
        if playground.problem or guide.visit is None:
            raise InputError(f"Page {len(self.pages) + 1} cannot be drawn: {playground.problem}")
        await pilot.pause(0)
        while missing := ROWS - self._caption.region.y:
            await pilot.resize_terminal(COLUMNS, self.size.height + missing)
            playground.draw_frame()
            await pilot.pause(0)
        return guide.visit

    @property
    def _caption(self) -> Panel:
        return self._playground.query_one("#caption", Panel)

    def _picture(self) -> Block:
        """The lines of every panel above the words, each in its place."""
        blank = Strip([Segment(" " * COLUMNS, styles_of(self).text)], COLUMNS)
        lines = [blank] * self._caption.region.y
        for panel in self._playground.query(Panel):
            x, top, width, height = panel.region
            if panel.region:
                strips = panel.render_lines(Region(0, 0, width, height))
                for y, strip in zip(range(top, len(lines)), strips, strict=False):
                    lines[y] = Strip.join([lines[y].crop(0, x), strip, lines[y].crop(x + width, COLUMNS)])
        return [list(line) for line in lines]
