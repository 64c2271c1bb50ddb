"""The glossary, filtered by what is typed."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from tui_dq.app.dialogs.dialog import Dialog
from tui_dq.app.panel import styles_of
from tui_dq.drawing.styles import Styles
from tui_dq.text.glossary import SECTIONS, Term, find_terms

SCROLL_KEYS = {"up": "scroll_up", "down": "scroll_down", "pageup": "page_up", "pagedown": "page_down"}


def _entries(terms: Sequence[Term], styles: Styles) -> Iterator[RenderableType]:
    for term in terms:
        book = f"   in the book: {term.book}" if term.book else ""
        yield Text.assemble((term.name, styles.key), (book, styles.dim))
        yield Padding(Text(term.meaning), (0, 1, 0, 2))


def _page(typed: str, styles: Styles) -> Iterator[RenderableType]:
    if typed.strip():
        found = find_terms(typed)
        yield from _entries(found, styles) if found else [Text("No term has those words.")]
        return
    for title, terms in SECTIONS.items():
        yield Text(title.upper(), styles.bold)
        yield from _entries(terms, styles)
        yield Text()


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
        self._terms.update(Group(*_page(typed, styles_of(self.app))))
