"""The one widget that shows drawn lines. It repaints only what differs from the last drawing."""

from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.filter import ANSIToTruecolor
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_dq.drawing.ink import Ink, ink_for
from tui_dq.drawing.text import Block, Line, fit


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
        self._strips: dict[int, Strip] = {}
        self._strips_for: tuple[int, Ink] | None = None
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
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            width = self.size.width
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def line(self, y: int, width: int, ink: Ink) -> Line:
        return self._block[y] if y < len(self._block) else []

    def render_lines(self, crop: Region) -> list[Strip]:
        """A panel has no border or padding, so it skips Textual's costly pass for them."""
        width, ink, filters = self.size.width, ink_of(self.app), self.get_line_filters()
        if self._strips_for != (width, ink):
            self._strips, self._strips_for = {}, (width, ink)
        for y in crop.line_range:
            if y not in self._strips:
                runs = groupby(fit(self.line(y, width, ink), width, ink), itemgetter(1))
                strip = Strip(
                    [Segment("".join([each[0] for each in run]), style) for style, run in runs], width
                )
                for each in filters:
                    if not isinstance(each, ANSIToTruecolor):
                        strip = strip.apply_filter(each, self.background_colors[1])
                self._strips[y] = strip
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.x, event.y))
