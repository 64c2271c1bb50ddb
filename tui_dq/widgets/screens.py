"""What every screen needs: closing once, asking before work is lost, error messages and background work."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

from textual.await_complete import AwaitComplete
from textual.dom import DOMNode
from textual.screen import Screen
from textual.worker import Worker

from tui_dq.support.errors import InputError, OutOfMemory
from tui_dq.support.process import start_thread

Result = TypeVar("Result")


class ClosesOnce:
    """A screen that ignores `dismiss` unless it is on top, as Textual would close another or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Return nothing to wait for: a callback that awaits its own screen's removal crashes."""
        screen = cast(Screen[Any], self)
        if screen.app.screen_stack[-1:] == [screen]:
            Screen.dismiss(screen, result)
        return AwaitComplete()


class KeepsWork:
    """A screen with a recovery copy, which outlives the screen unless `really_leave` was called."""

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once the user has saved or given up any unsaved work, and not if they cancel."""
        raise NotImplementedError

    def really_leave(self) -> None:
        """Called once every screen has agreed to leave, so the recovery copy may go."""
        raise NotImplementedError


def leave_screens(screens: Iterable[object], close: Callable[[], object]) -> None:
    """Let each screen ask about unsaved work, the last first, and `close` if none is cancelled."""
    keeping = [screen for screen in screens if isinstance(screen, KeepsWork)]

    def finish() -> None:
        for screen in keeping:
            screen.really_leave()
        close()

    leave: Callable[[], object] = finish
    for screen in keeping:
        leave = partial(screen.leave, leave)
    leave()


@contextmanager
def show_errors(node: DOMNode) -> Iterator[None]:
    """Show an InputError as a notification."""
    try:
        yield
    except InputError as error:
        node.app.notify(str(error), severity="error", markup=False, timeout=10)


def start_task(owner: DOMNode, work: Callable[[], Awaitable[None]]) -> Worker[None]:
    """Run `work` on the event loop. It is cancelled when `owner` is removed."""
    return owner.run_worker(cast(Any, work))


async def in_background(work: Callable[[], Result]) -> Result:
    """Run `work` in a thread, and wait for its result."""
    try:
        return await asyncio.wrap_future(start_thread(work))
    except MemoryError:
        raise OutOfMemory from None
