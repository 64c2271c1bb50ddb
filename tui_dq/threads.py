"""Threads that never hold up quitting. Python waits at exit for those of an executor, even after ctrl+c."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from tui_dq.errors import OutOfMemory

Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_or_refuse(thread: threading.Thread) -> None:
    try:
        thread.start()
    except RuntimeError:
        raise OutOfMemory from None


class Pool:
    """Runs work in order on up to `size` daemon threads, or on as many as there is memory for."""

    def __init__(self, size: int) -> None:
        self._size, self._threads = size, 0
        self._queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        if self._threads < self._size:
            try:
                start_or_refuse(threading.Thread(target=self._serve, daemon=True))
                self._threads += 1
            except OutOfMemory:
                if not self._threads:
                    raise
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._queue.put(partial(_settle, future, work))
        return future

    def close(self) -> None:
        """Let the threads end once the submitted work is done. It does not wait for them."""
        for _ in range(self._threads):
            self._queue.put(None)

    def _serve(self) -> None:
        while work := self._queue.get():
            work()


def _settle(future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)


def start_thread(work: Callable[[], Result]) -> Future[Result]:
    with closing(Pool(1)) as pool:
        return pool.submit(work)
