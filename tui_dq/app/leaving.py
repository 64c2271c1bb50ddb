"""Leaving screens: each closes only once, and those with work to lose ask first."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

from textual.await_complete import AwaitComplete
from textual.screen import Screen


class ClosesOnce:
    """Dismissing a screen that is not on top would close another one, or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Textual awaits what a callback returns, and a screen that awaits its own removal crashes."""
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
        """No question is left that could cancel the leaving."""
        raise NotImplementedError


def leave_screens(screens: Iterable[object], close: Callable[[], object]) -> None:
    """Let each screen ask, from the last to the first, and `close` if none was cancelled."""
    keeping = [screen for screen in screens if isinstance(screen, KeepsWork)]

    def finish() -> None:
        for screen in keeping:
            screen.really_leave()
        close()

    leave: Callable[[], object] = finish
    for screen in keeping:
        leave = partial(screen.leave, leave)
    leave()
