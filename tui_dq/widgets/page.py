"""The base of every full screen but the playground, and a bar of choices for such a screen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.message import Message
from textual.screen import Screen

from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, Line, first_fit, width_of
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.screens import ClosesOnce

Result = TypeVar("Result")
TALL_HEIGHT = 36


class PageScreen(ClosesOnce, Screen[Result]):
    """A status bar, a body and a footer. Its classes tell CSS how much room there is."""

    AUTO_FOCUS = ""
    SCOPED_CSS = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-medium"), (TALL_HEIGHT, "-tall")]  # noqa: RUF012
    DEFAULT_CSS = """
    PageScreen { overflow: hidden; }
    PageScreen > #status { height: 1; }
    PageScreen > #body { height: 1fr; padding: 0 1; }
    PageScreen.-medium > #body, PageScreen.-tall > #body { margin-top: 1; }
    PageScreen Panel.fitted { height: auto; }
    PageScreen VerticalScroll {
        scrollbar-size-vertical: 1; scrollbar-color: $foreground 50%; scrollbar-background: $surface;
    }
    """

    def redraw(self) -> None:
        """Show new data. Panels that are as tall as their text may need another height."""
        for panel in self.query(Panel):
            panel.redraw()
            if panel.styles.auto_dimensions:
                panel.refresh(layout=True)


class Choices(NamedTuple):
    keyed: Sequence[tuple[str, str]]  # each choice's key and name
    chosen: int
    hints: Sequence[str] = ()  # for the right of the row: wordings from the longest to the shortest


class ChoiceBar(Panel):
    """A row of choices with their keys, in which the chosen one is inverted."""

    DEFAULT_CSS = "ChoiceBar { height: 1; }"

    class Chosen(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self, id: str, choices: Callable[[], Choices]) -> None:
        super().__init__(id, self._draw_choices)
        self._choices = choices
        self._ends: list[int] = []

    def _draw_choices(self, width: int, height: int, styles: Styles) -> Block:
        keyed, chosen, hints = self._choices()
        line: Line = []
        self._ends = []
        for index, (key, name) in enumerate(keyed):
            rest = name.removeprefix(key) if name.startswith(key) else f" {name}"
            if index == chosen:
                line.append(Segment(f" {key}{rest} ", styles.cursor))
            else:
                line += [Segment(f" {key}", styles.key), Segment(f"{rest} ", styles.dim)]
            self._ends.append(width_of(line))
        room = width - width_of(line)
        hinted = (
            [*line, Segment(f"{hint} ".rjust(room), styles.dim)]
            for hint in hints
            if cell_len(hint) + 1 < room
        )
        return [first_fit(width, [*hinted, line])]

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        click.stop()
        if (index := sum(click.x >= end for end in self._ends)) < len(self._ends):
            self.post_message(self.Chosen(index))
