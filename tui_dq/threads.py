"""Threads that never hold up quitting."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def start_thread(work: Callable[[], Result]) -> Future[Result]:
    """Run in a daemon thread. Python waits at exit for those of an executor, even after ctrl+c."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            if isinstance(error, MemoryError):
                traceback.clear_frames(error.__traceback__)  # They hold what used it up.
            future.set_exception(error)

    try:
        threading.Thread(target=run, daemon=True).start()
    except RuntimeError:  # There is no room for its stack.
        future.set_exception(MemoryError())
    return future
