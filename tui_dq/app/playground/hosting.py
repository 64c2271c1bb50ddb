"""A screen that runs a controller in one worker, and passes its snapshots to the view."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.events import ScreenResume
from textual.message import Message

from tui_dq.app.background import in_background, start_task
from tui_dq.app.input_queue import BusyScreen
from tui_dq.app.panel import FRAME_SECONDS, Backdrop
from tui_dq.app.playground.precompiling import Precompiler
from tui_dq.app.playground.view import PlaygroundView
from tui_dq.app.room import has_room
from tui_dq.controller.controller import Controller
from tui_dq.controller.host import Result, Severity
from tui_dq.controller.snapshot import Snapshot
from tui_dq.runs.run import Run

if TYPE_CHECKING:
    from tui_dq.controller.guide import Guide

MESSAGE_SECONDS: dict[Severity, float] = {"information": 3, "warning": 5, "error": 10}


class HostScreen(BusyScreen, Backdrop):
    """The controller's `Host`. Textual calls its handlers as well as a subclass's, with no `super()`."""

    # Nothing here scrolls or takes the focus. Making scrollbars and searching would delay the first frame.
    DEFAULT_CSS = "HostScreen { overflow: hidden; }"
    AUTO_FOCUS = ""

    def __init__(self, run: Run, path: Path | None) -> None:
        super().__init__()
        self.controller = Controller(run, self, path)
        self._view = PlaygroundView(Snapshot(run))
        self._precompiler = Precompiler(self)
        self._shown_guide: Guide | None = None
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
            if controller.run.world is not old.run.world:
                view.put_cursor(None)
            if (guide := controller.guide) is not None and guide is not self._shown_guide:
                self._shown_guide = guide
                view.show_page(guide.resolved.page, guide.entry)
        return view

    @property
    def is_busy(self) -> bool:
        return self.controller.is_busy

    @property
    def stoppable_at(self) -> float:
        return self.controller.stoppable_at

    @property
    def is_frame_due(self) -> bool:
        return self._needs_frame or self.controller.has_changed

    @property
    def is_solved(self) -> bool:
        """Whether the run is measured against Q*, or never can be."""
        return bool(self.controller.run.solution or self.controller.exact.problem)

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
        self.app.theme_changed_signal.subscribe(self, lambda _: self.request_frame())
        self.controller.work()
        self.draw_frame()
        self.call_after_refresh(self.controller.exact.solve)
        start_task(self, self._run_controller)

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

    def after_work(self, is_at_rest: bool) -> None:
        """For subclasses. *At rest* means that this screen is on top, and no key or command is waiting."""

    @property
    def _may_precompile(self) -> bool:
        """Whether nothing more urgent is left to do. Without a terminal, nobody will press a key."""
        return self.is_solved and not (self.controller.is_moving or self.is_frame_due or self.app.is_headless)

    async def _run_controller(self) -> None:
        while True:
            self._woken.clear()
            wait = self.controller.work()
            due_at = None if wait is None else self.now() + wait
            if self.is_frame_due and self.now() >= self._next_frame_at:
                self.draw_frame()
            await self.input_queue.let_through(is_working=wait is not None)
            self.after_work(
                self.app.screen_stack[-1:] == [self] and not self.is_busy and self.input_queue.is_empty
            )
            if self._may_precompile:
                self._precompiler.follow(self.controller.run)
            if self.is_frame_due:
                due_at = min(due_at or self._next_frame_at, self._next_frame_at)
            with suppress(TimeoutError):
                async with asyncio.timeout(None if due_at is None else due_at - self.now()):
                    await self._woken.wait()
