"""Screens that close only once."""

from typing import Any, cast

from textual.await_complete import AwaitComplete
from textual.screen import Screen


class ClosesOnce:
    """A second Enter may be queued before the screen has gone, and would close the one below or crash."""

    def dismiss(self, result: Any = None) -> AwaitComplete:
        screen = cast(Screen[Any], self)
        return Screen.dismiss(screen, result) if screen.app.screen_stack[-1:] == [screen] else AwaitComplete()
