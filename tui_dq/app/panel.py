"""The one widget that shows drawn lines. It repaints only what differs from the last drawing."""

import time
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.filter import ANSIToTruecolor
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_dq.drawing.styles import Styles, styles_for
from tui_dq.drawing.text import Block, fit

FRAME_SECONDS = 1 / 60
Draw = Callable[[int, int, Styles], Block]


def styles_of(app: App[None]) -> Styles:
    return styles_for(app.current_theme.dark, app.console.color_system == "truecolor", app.no_color)


class Panel(Widget):
    """Shows what `draw(width, height, styles)` returns. CSS gives it its size, with margins but no padding.

    It draws again when its size or the theme changes, and when `redraw` says that its data has.
    """

    DEFAULT_CSS = "Panel { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, panel: "Panel", x: int, y: int) -> None:
            super().__init__()
            self.panel, self.x, self.y = panel, x, y

    def __init__(self, id: str | None, draw: Draw) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn_for: tuple[Size, Styles] | None = None
        self.is_frame_due, self._next_frame = False, 0.0
        self._block: Block = []
        self._strips: dict[int, Strip] = {}
        self._strips_for: tuple[int, Styles] | None = None

    @property
    def block(self) -> Block:
        """The lines last drawn."""
        return self._block

    def redraw(self) -> None:
        """Draw new data: at once, unless that was done within the last frame."""
        if self.is_frame_due:
            return
        wait = self._next_frame - time.perf_counter()
        if wait > 0:
            self.is_frame_due = True
            self.set_timer(wait, self.redraw_now)
        else:
            self.redraw_now()

    def redraw_now(self) -> None:
        """Draw new data, for an owner that keeps several panels to one frame. A hidden panel waits."""
        self.is_frame_due, self._next_frame = False, time.perf_counter() + FRAME_SECONDS
        size = self.size if self._drawn_for else None
        if size and self._drawn_for == (size, styles_of(self.app)):
            self._show(self._draw(*size, styles_of(self.app)))
        elif self._drawn_for:
            self._drawn_for = None
            self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """With `height: auto` it is as tall as its drawing. New data then needs `refresh(layout=True)`."""
        return len(self._draw(width, container.height, styles_of(self.app)))

    def _show(self, block: Block) -> None:
        """Repaint the lines that differ from the last ones."""
        before, self._block = self._block, block
        changed = [y for y in range(max(len(before), len(block))) if before[y : y + 1] != block[y : y + 1]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            width = self.size.width
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        """A panel has no border or padding, so it skips Textual's costly pass for them."""
        width, styles, filters = self.size.width, styles_of(self.app), self.get_line_filters()
        if self._drawn_for != (self.size, styles):
            self._block, self._strips = self._draw(*self.size, styles), {}
            self._drawn_for = self.size, styles
        if self._strips_for != (width, styles):
            self._strips, self._strips_for = {}, (width, styles)
        for y in crop.line_range:
            if y not in self._strips:
                line = self._block[y] if y < len(self._block) else []
                runs = groupby(fit(line, width, styles), itemgetter(1))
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
