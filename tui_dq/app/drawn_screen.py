"""What the screens that place and draw their own panels share."""

from typing import TypeVar

from textual.geometry import Region
from textual.screen import Screen

from tui_dq.app.redraw import Redraw
from tui_dq.drawing.spacing import margin_at

Result = TypeVar("Result")


def page_region(width: int, height: int) -> Region:
    """The room between the status bar and the footer."""
    margin = margin_at(width)
    return Region(margin, 1 + margin, width - 2 * margin, height - 2 - margin)


class DrawnScreen(Screen[Result]):
    """Textual calls these handlers as well as a subclass's own, so they need no `super()`."""

    draw: Redraw

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw())

    def on_resize(self) -> None:
        self.draw()
