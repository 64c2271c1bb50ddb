"""The one widget that shows drawn lines. It repaints only what differs from the last drawing."""

import time
from collections.abc import Callable

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.filter import ANSIToTruecolor
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_dq.drawing.styles import Styles, styles_for
from tui_dq.drawing.text import Block, Line, fit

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

    def __init__(self, id: str | None, draw: Draw, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._drawn_for: tuple[Size, Styles] | None = None
        self.is_frame_due, self._next_frame = False, 0.0
        self._block: Block = []
        self._strips: dict[int, Strip] = {}

    @property
    def block(self) -> Block:
        """The lines last drawn."""
        return self._block

    def redraw(self) -> None:
        """Draw new data, at most once a frame."""
        if self.is_frame_due:
            return
        wait = self._next_frame - time.perf_counter()
        if wait > 0:
            self.is_frame_due = True
            self.set_timer(wait, self.redraw_now)
        else:
            self.redraw_now()

    def redraw_now(self) -> None:
        """Draw new data at once. A hidden panel draws when it is next shown."""
        self.is_frame_due, self._next_frame = False, time.perf_counter() + FRAME_SECONDS
        if self._drawn_for is None:
            return
        size, styles = self.size, styles_of(self.app)
        if size and self._drawn_for == (size, styles):
            self._show(self._draw(*size, styles), size.width)
        else:
            self._drawn_for = None
            self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """With `height: auto` it is as tall as its drawing. New data then needs `refresh(layout=True)`."""
        return len(self._draw(width, container.height, styles_of(self.app)))

    def _show(self, block: Block, width: int) -> None:
        """Repaint the lines that differ from the last ones."""
        before, self._block = self._block, block
        changed = [y for y in range(max(len(before), len(block))) if before[y : y + 1] != block[y : y + 1]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        """A panel has no border or padding, so it skips Textual's costly pass for them."""
        size, styles = self.size, styles_of(self.app)
        if self._drawn_for != (size, styles):
            self._block, self._strips = self._draw(*size, styles), {}
            self._drawn_for = size, styles
        for y in crop.line_range:
            if y not in self._strips:
                line = self._block[y] if y < len(self._block) else []
                self._strips[y] = _filtered(Strip(_merged(fit(line, size.width, styles)), size.width), self)
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event.x, event.y))


class Backdrop(Widget):
    """A container that shows only the paper between its children.

    Textual renders every container in every frame. `Widget.BLANK` is as quick as this, but ignores NO_COLOR.
    """

    def render_lines(self, crop: Region) -> list[Strip]:
        return [_filtered(Strip.blank(crop.width, styles_of(self.app).text), self)] * crop.height


def _filtered(strip: Strip, widget: Widget) -> Strip:
    """Apply the app's filters, such as NO_COLOR's. The schemes have no ANSI colours to convert."""
    for each in widget.get_line_filters():
        if not isinstance(each, ANSIToTruecolor):
            strip = strip.apply_filter(each, widget.background_colors[1])
    return strip


def _merged(line: Line) -> Line:
    """Join neighbours of one style. `Segment.simplify` compares styles by value, which is much slower."""
    merged: Line = []
    for segment in line:
        if merged and merged[-1].style is segment.style:
            merged[-1] = Segment(merged[-1].text + segment.text, segment.style)
        else:
            merged.append(segment)
    return merged
