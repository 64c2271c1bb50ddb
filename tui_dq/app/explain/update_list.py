"""A list of updates, any of which can be clicked."""

from collections.abc import Callable

from rich.segment import Segment
from textual.geometry import Size
from textual.message import Message

from tui_dq.app.explain.page import Listing
from tui_dq.app.panel import Panel, styles_of
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, fit, heading, width_of

FIRST_ROW = 2  # after the title and the column names


class UpdateList(Panel):
    """`marked` gives the index to mark, if any, and whether the keys are choosing in this list."""

    DEFAULT_CSS = "UpdateList { width: auto; margin-right: 2; }"

    class Picked(Message):
        def __init__(self, source: "UpdateList", index: int) -> None:
            super().__init__()
            self.source, self.index = source, index

    def __init__(
        self,
        id: str,
        listing: Callable[[int, Styles], Listing],
        marked: Callable[[], tuple[int | None, bool]],
    ) -> None:
        super().__init__(id, self._draw_list)
        self._listing, self._marked = listing, marked
        self._shown = range(0)

    def get_content_width(self, container: Size, viewport: Size) -> int:
        title, table, _ = self._listing(container.height, styles_of(self.app))
        return max([len(title) + 2, *map(width_of, table)])

    def _draw_list(self, width: int, height: int, styles: Styles) -> Block:
        title, table, self._shown = self._listing(height, styles)
        block = [heading(title, width, styles), *table]
        index, has_keys = self._marked()
        if index is not None and index in self._shown:
            row, style = FIRST_ROW + self._shown.index(index), styles.cursor if has_keys else styles.bold
            block[row] = [Segment(each.text, style) for each in fit(block[row], width, styles)]
        return block

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        click.stop()
        if 0 <= click.y - FIRST_ROW < len(self._shown):
            self.post_message(self.Picked(self, self._shown[click.y - FIRST_ROW]))
