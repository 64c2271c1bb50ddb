"""The keys of the screen underneath, and how to read it."""

from itertools import accumulate
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from tui_dq.app.dialogs.dialog import Dialog
from tui_dq.app.keys import key_guide
from tui_dq.app.panel import styles_of
from tui_dq.drawing.styles import Role, Styles

ROLES = {
    Role.SELECT: "The action selected at the next cell",
    Role.EVALUATE: "The entry looked up. Small cells show (→)",
    Role.WRITE: "The entry written, in the table that the coin names",
}
SIGNS = {
    "↑ → ↓ ←": "A table's greedy move. · means that all tie, = that some do",
    "max A": "What A would have written by looking up its own highest value",
    "other words": "Q*, s′, picks, rates, expects, earns, error and the rest are in the glossary: G",
}
Rows = list[tuple[Text, Text]]
GAP, FRAME = 2, 5  # The frame is the border, the padding and the scroll bar.


def _section(title: str, rows: Rows, styles: Styles) -> Rows:
    return [(Text(), Text(title, styles.bold)), *rows, (Text(), Text())]


def _table(rows: Rows) -> Table:
    table = Table.grid(padding=(0, GAP))
    table.add_column(justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    return table


def _width(rows: Rows) -> int:
    return GAP + sum(max(cell_len(text.plain) for text in column) for column in zip(*rows, strict=True))


def _legend(screen: Screen[Any], styles: Styles) -> Rows:
    """A screen that shows no updates has a LEGEND of its own."""
    own = getattr(screen, "LEGEND", None)
    rows = [
        (Text.assemble((f"{role.value[0]}1.00{role.value[1]}", styles.chip[role])), Text(words))
        for role, words in ROLES.items()
        if not own
    ]
    rows += [(Text(term, styles.bold), Text(words)) for term, words in (own or SIGNS).items()]
    return _section("Reading the screen", rows, styles)[:-1]


class Help(Dialog[None]):
    DEFAULT_CSS = "Help VerticalScroll { height: auto; max-height: 95vh; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1", "dismiss", "close")]
    heading = "Help"
    keys = "↑↓ scroll · G glossary · esc closes"

    def __init__(self, subject: Screen[Any]) -> None:
        super().__init__()
        self._subject, self._page = subject, Static()

    def body(self) -> ComposeResult:
        yield VerticalScroll(self._page)

    def on_resize(self) -> None:
        """Two columns of about the same height, if no line of them has to wrap."""
        styles = styles_of(self.app)
        groups: dict[str, Rows] = {}
        for entry in key_guide(self._subject):
            groups.setdefault(entry.group, []).append((Text(entry.keys, styles.key), Text(entry.words)))
        sections = [_section(title, rows, styles) for title, rows in groups.items()]
        rows, legend = [row for section in sections for row in section], _legend(self._subject, styles)
        half = min(accumulate(map(len, sections)), key=lambda end: abs(2 * end - len(rows)))
        columns = [column for column in (rows[:half], rows[half:]) if column]
        width = sum(_width(column) + GAP for column in columns) - GAP
        if width + FRAME <= self.app.size.width:
            both = Table.grid(padding=(0, GAP))
            both.add_row(*map(_table, columns))
            self._page.update(Group(both, _table(legend)))
            width = max(width, _width(legend))
        else:
            self._page.update(_table(rows + legend))
            width = _width(rows + legend)
        self.query_one(Vertical).styles.width = width + FRAME
