"""Screens that close only once."""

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
