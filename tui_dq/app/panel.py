"""The one widget that shows drawn lines. It repaints only what differs from the last drawing."""

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_dq.app.drawing.ink import Ink, ink_for
from tui_dq.app.drawing.text import Block, fit


def ink_of(app: App[None]) -> Ink:
    return ink_for(app.current_theme.dark, app.console.color_system == "truecolor")


class Panel(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, panel: "Panel", x: int, y: int) -> None:
            super().__init__()
            self.panel, self.x, self.y = panel, x, y

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._block: Block = []
        self._place: Region | None = Region()

    def place(self, region: Region | None) -> None:
        """Put the panel somewhere on the screen, or hide it."""
        if region != self._place:
            self._place, self.display = region, region is not None
            if region is not None:
                self.styles.position = "absolute"
                self.styles.offset = region.offset
                self.styles.width, self.styles.height = region.size

    def show(self, block: Block) -> None:
        before, self._block = self._block, block
        changed = [y for y in range(max(len(before), len(block))) if before[y : y + 1] != block[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        line = fit(self._block[y] if y < len(self._block) else [], self.size.width, ink_of(self.app))
        return Strip(Segment.simplify(line), self.size.width)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.x, event.y))
