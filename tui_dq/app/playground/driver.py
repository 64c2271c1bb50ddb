"""Runs one long job at a time, in slices off the interface's thread, with a frame after each."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from functools import partial

from textual.dom import DOMNode
from textual.worker import Worker

from tui_dq.app.background import start_task
from tui_dq.threads import start_thread

# A job does a moment's work at a time, and yields how many seconds to rest before the next, if any.
Job = Iterator[float | None]
FINISHED = -1.0


class Driver:
    def __init__(self, owner: DOMNode, draw: Callable[[], None]) -> None:
        self._owner, self._draw = owner, draw
        self._slice: Future[float | None] | None = None
        self._worker: Worker[None] | None = None
        self._began = 0.0
        self.activity = ""

    @property
    def seconds_busy(self) -> float:
        return time.perf_counter() - self._began if self.activity else 0.0

    def settle(self) -> None:
        """Wait for the slice under way. No other begins until the caller returns to the event loop."""
        if self._slice is not None:
            wait([self._slice])

    def start(self, activity: str, job: Job) -> None:
        """Replace any job with this one. Its first slice is done at once, since most jobs need no second."""
        self.stop()
        rest = next(job, FINISHED)
        if rest != FINISHED:
            self.activity, self._began = activity, time.perf_counter()
            self._worker = start_task(self._owner, partial(self._drive, job, rest))

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
        self.settle()
        self._worker, self.activity = None, ""

    async def _drive(self, job: Job, rest: float | None) -> None:
        while rest != FINISHED:
            if rest:
                await asyncio.sleep(rest)
            self._slice = start_thread(lambda: next(job, FINISHED))
            rest = await asyncio.wrap_future(self._slice)
            if rest == FINISHED:
                self._worker, self.activity = None, ""
            self._draw()
