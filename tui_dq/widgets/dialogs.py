"""The frame that every dialog shares, a menu, and functions that open a dialog for its answer."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList, Static

from tui_dq.support.words import printable
from tui_dq.widgets.screens import ClosesOnce, show_errors

Answer = TypeVar("Answer")


class Dialog(ClosesOnce, ModalScreen[Answer | None]):
    """A framed modal screen, which returns an answer, or None if it is cancelled."""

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


class Menu(Dialog[Answer]):
    DEFAULT_CSS = """
    Menu OptionList { height: auto; max-height: 80vh; }
    Menu Static { margin: 1 1; }
    """
    keys = "↑↓ choose · enter picks · esc closes"

    def __init__(
        self, heading: str, rows: Sequence[Sequence[str]], answers: Sequence[Answer], question: str = ""
    ) -> None:
        """Each row is shown in columns, and stands for the answer at its index."""
        super().__init__()
        self.heading, self._rows, self._answers, self._question = heading, rows, answers, question

    def body(self) -> ComposeResult:
        if self._question:
            yield Static(Content(printable(self._question)))
        widths = [max(map(cell_len, column)) for column in zip(*self._rows, strict=True)]
        yield OptionList(
            *(Content("  ".join(map(set_cell_size, row, widths)).rstrip()) for row in self._rows)
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._answers[event.option_index])


def ask(owner: DOMNode, screen: Screen[Any], then: Callable[[Any], object]) -> None:
    """Open a screen, and pass its answer on unless it was cancelled."""

    def answered(answer: Any) -> None:
        if answer is not None:
            with show_errors(owner.app):
                then(answer)

    owner.app.push_screen(screen, answered)


def choose(
    owner: DOMNode, heading: str, choices: Mapping[str, Callable[[], object]], question: str = ""
) -> None:
    """Offer a menu, and call the function of the line that is picked."""
    ask(
        owner,
        Menu(heading, [[words] for words in choices], list(choices.values()), question),
        lambda do: do(),
    )


def confirm(owner: DOMNode, question: str, yes: str, then: Callable[[], object]) -> None:
    """Ask before calling `then`. Cancel comes first, so that a stray Enter loses nothing."""
    choose(owner, "Are you sure?", {"Cancel": lambda: None, yes: then}, question)
