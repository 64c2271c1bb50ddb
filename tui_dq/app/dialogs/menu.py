"""A list to pick one answer from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import OptionList, Static

from tui_dq.app.dialogs.dialog import Answer, Dialog
from tui_dq.app.errors import show_errors
from tui_dq.wording import printable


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
    ask(
        owner,
        Menu(heading, [[words] for words in choices], list(choices.values()), question),
        lambda do: do(),
    )


def confirm(owner: DOMNode, question: str, yes: str, then: Callable[[], object]) -> None:
    """Cancel comes first, so that a stray Enter loses nothing."""
    choose(owner, "Are you sure?", {"Cancel": lambda: None, yes: then}, question)
