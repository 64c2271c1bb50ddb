"""The help, which lists the keys of the screen underneath and says how to read it; and the glossary."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Input, Static

from tui_dq.drawing.glossary import SECTIONS, Term, find_terms
from tui_dq.drawing.styles import Role, Styles
from tui_dq.widgets.dialogs import Dialog
from tui_dq.widgets.keys import key_guide
from tui_dq.widgets.panel import styles_of

ROLES = {
    Role.SELECT: "The action selected at the next cell",
    Role.EVALUATE: "The entry looked up",
    Role.WRITE: "The entry written, in the table that the coin names",
}
SIGNS = {"other words": "Q*, α, γ, ε and the rest are in the glossary: G"}
Rows = list[tuple[Text, Text]]
GAP, FRAME = 2, 5  # The frame is the border, the padding and the scroll bar.
SCROLL_KEYS = {"up": "scroll_up", "down": "scroll_down", "pageup": "page_up", "pagedown": "page_down"}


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
        """The first group of keys and how to read the screen come first, and the other keys below."""
        styles = styles_of(self.app)
        groups: dict[str, Rows] = {}
        for entry in key_guide(self._subject):
            groups.setdefault(entry.group, []).append((Text(entry.keys, styles.key), Text(entry.words)))
        first, *others = (_section(title, rows, styles) for title, rows in groups.items())
        rows = [row for section in (first, _legend(self._subject, styles), *others) for row in section][:-1]
        self._page.update(_table(rows))
        self.query_one(Vertical).styles.width = _width(rows) + FRAME


def _legend(screen: Screen[Any], styles: Styles) -> Rows:
    """How to read the screen: its own LEGEND if it has one, and otherwise that of an update."""
    own = getattr(screen, "LEGEND", None)
    rows = [
        (Text.assemble((f"{role.value[0]}1.00{role.value[1]}", styles.chip[role])), Text(words))
        for role, words in ROLES.items()
        if not own
    ]
    rows += [(Text(term, styles.bold), Text(words)) for term, words in (own or SIGNS).items()]
    return _section("Reading the screen", rows, styles)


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


class Glossary(Dialog[None]):
    DEFAULT_CSS = """
    Glossary > Vertical { width: 90; height: 100%; }
    Glossary Input { margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"scroll('{action}')", "scroll") for key, action in SCROLL_KEYS.items()
    ]
    heading = "Glossary (the book is Sutton and Barto's)"
    keys = "type to filter · ↑↓ scroll · esc closes"

    def __init__(self) -> None:
        super().__init__()
        self._terms = Static()
        self._scroller = VerticalScroll(self._terms, can_focus=False)

    def body(self) -> ComposeResult:
        self._show("")
        yield Input(placeholder="Type a word, such as alpha or target", compact=True, max_length=60)
        yield self._scroller

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show(event.value)
        self._scroller.scroll_home(animate=False)

    async def action_scroll(self, action: str) -> None:
        await self._scroller.run_action(action)

    def _show(self, typed: str) -> None:
        self._terms.update(Group(*_glossary_page(typed, styles_of(self.app))))


def _glossary_page(typed: str, styles: Styles) -> Iterator[RenderableType]:
    if typed.strip():
        found = find_terms(typed)
        yield from _entries(found, styles) if found else [Text("No term has those words.")]
        return
    for title, terms in SECTIONS.items():
        yield Text(title.upper(), styles.bold)
        yield from _entries(terms, styles)
        yield Text()


def _entries(terms: Sequence[Term], styles: Styles) -> Iterator[RenderableType]:
    for term in terms:
        book = f"   in the book: {term.book}" if term.book else ""
        yield Text.assemble((term.name, styles.key), (book, styles.dim))
        yield Padding(Text(term.meaning), (0, 1, 0, 2))
