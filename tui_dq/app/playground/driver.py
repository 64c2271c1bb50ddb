"""Runs one long job at a time, in slices off the interface's thread, with a frame after each."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import partial

from textual.widget import Widget
from textual.worker import Worker

from tui_dq.app.background import in_background, start_task
from tui_dq.errors import InputError
from tui_dq.jit.kernels import Kernel
from tui_dq.threads import start_thread

# A job does a moment's work at a time, and yields how many seconds to rest before the next, if any.
Job = Iterator[float | None]
FINISHED = -1.0
AT_ONCE_SECONDS, COMPILE_AFTER_SECONDS = 0.02, 0.15


class Driver:
    """A job that raises an InputError ends, and the user is told why."""

    def __init__(
        self, owner: Widget, draw: Callable[[], None], kernels: Callable[[], Sequence[Kernel]]
    ) -> None:
        self._owner, self._draw, self._kernels = owner, draw, kernels
        self._slice: Future[float | None] | None = None
        self._worker: Worker[None] | None = None
        self.on_compiled = draw
        self.activity = ""
        self.is_compiling = False

    def settle(self) -> None:
        """Wait for the slice under way. No other begins until the caller returns to the event loop."""
        if self._slice is not None:
            wait([self._slice])

    def start(self, activity: str, job: Job) -> None:
        """Replace any job with this one. It begins at once, since most are over in a moment."""
        self.stop()
        deadline, rest = time.perf_counter() + AT_ONCE_SECONDS, None
        while rest is None and time.perf_counter() < deadline:
            rest = self._advance(job)
        if rest != FINISHED:
            self.activity = activity
            self._worker = start_task(self._owner, partial(self._drive, job, rest))

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
        self.settle()
        self._worker, self.activity = None, ""

    def compile(self) -> None:
        """Make jobs fast. They go on meanwhile, with the same results."""

        async def work() -> None:
            from tui_dq.runs.compiling import compile_aside

            await in_background(partial(compile_aside, self._kernels()))
            self.is_compiling = False
            self.on_compiled()

        if not self.is_compiling and not all(each.is_settled for each in self._kernels()):
            self.is_compiling = True
            start_task(self._owner, work)

    def _advance(self, job: Job) -> float | None:
        try:
            return next(job, FINISHED)
        except InputError as error:
            self._owner.notify(str(error), severity="warning", markup=False)
            return FINISHED

    async def _drive(self, job: Job, rest: float | None) -> None:
        began = time.perf_counter()
        while rest != FINISHED:
            if rest:
                await asyncio.sleep(rest)
            if time.perf_counter() - began > COMPILE_AFTER_SECONDS:
                self.compile()
            self._slice = start_thread(partial(self._advance, job))
            rest = await asyncio.wrap_future(self._slice)
            if rest == FINISHED:
                self._worker, self.activity = None, ""
            self._draw()
