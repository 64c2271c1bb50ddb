"""Asks for room on a terminal that is too small for the app's screens."""

from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_dq.app.leaving import ClosesOnce

LEAST_WIDTH, LEAST_HEIGHT = 80, 24


def has_room(app: App[Any]) -> bool:
    return app.size.width >= LEAST_WIDTH and app.size.height >= LEAST_HEIGHT


class NeedsRoom(ClosesOnce, ModalScreen[None]):
    DEFAULT_CSS = """
    NeedsRoom { background: $background; align: center middle; }
    NeedsRoom Static { text-align: center; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.leave", "quit")]

    def compose(self) -> ComposeResult:
        yield Static()

    def on_resize(self) -> None:
        width, height = self.app.size
        self.query_one(Static).update(
            f"Please make the terminal at least {LEAST_WIDTH}×{LEAST_HEIGHT}.\n"
            f"It is {width}×{height}. Nothing is lost, and q quits."
        )


def check_terminal_size(app: App[Any]) -> None:
    """Put the request on top of whatever is showing, or take it away."""
    if isinstance(app.screen, NeedsRoom):
        if has_room(app):
            app.screen.dismiss()
    elif not has_room(app):
        app.push_screen(NeedsRoom())
