"""Work that must hold up neither a key nor quitting."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.worker import Worker

Result = TypeVar("Result")


def start_thread(work: Callable[[], Result]) -> Future[Result]:
    """Run in a daemon thread. Python waits at exit for those of an executor, and so for Textual's."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def start_task(owner: DOMNode, work: Callable[[], Awaitable[None]]) -> Worker[None]:
    """Run on the event loop, until `owner` leaves the screen."""
    return owner.run_worker(cast(Any, work))


async def in_background(work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(start_thread(work))
