"""The frame that every dialog shares."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from tui_dq.app.leaving import ClosesOnce

Answer = TypeVar("Answer")


class Dialog(ClosesOnce, ModalScreen[Answer | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; }
    Dialog > Vertical {
        width: 78; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $background; border: round $primary;
        border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Dialog OptionList, Dialog OptionList:focus {
        border: none; background: $background; background-tint: transparent;
    }
    Dialog * { scrollbar-size-vertical: 1; }
    Dialog .hint { color: $text-muted; }
    Dialog .problem { color: $error; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "close"),
        Binding("G", "app.glossary", "glossary"),
        Binding("q", "app.leave", "quit"),
    ]
    heading = ""
    keys = "esc closes"

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title, frame.border_subtitle = Content(self.heading), Content(self.keys)
            yield from self.body()

    def body(self) -> ComposeResult:
        raise NotImplementedError
