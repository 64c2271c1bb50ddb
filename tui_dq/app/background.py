"""Work that must hold up neither a key nor quitting."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.worker import Worker

from tui_dq.errors import OutOfMemory
from tui_dq.threads import start_thread

Result = TypeVar("Result")


def start_task(owner: DOMNode, work: Callable[[], Awaitable[None]]) -> Worker[None]:
    """Run on the event loop, until `owner` leaves the screen."""
    return owner.run_worker(cast(Any, work))


async def in_background(work: Callable[[], Result]) -> Result:
    try:
        return await asyncio.wrap_future(start_thread(work))
    except MemoryError:
        raise OutOfMemory from None
