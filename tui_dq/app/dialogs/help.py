"""The keys of the screen underneath, and how to read it."""

from typing import Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from tui_dq.app.dialogs.dialog import Dialog
from tui_dq.app.drawing.ink import Role
from tui_dq.app.keys import key_guide
from tui_dq.app.panel import ink_of

ROLES = {
    Role.SELECT: "The argmax: the action that one table selects at the next cell",
    Role.EVALUATE: "The lookup: what the evaluating table says that action is worth",
    Role.WRITE: "The entry written, in the table that the coin names",
}
TERMS = {
    "▴ ▸ ▾ ◂": "A table's greedy move. · means that all tie, + that some do",
    "Q*": "The exact values, which the learners never see",
    "start": "The highest value at the start, in the table that the learner acts on",
    "error": "Root mean square distance from Q*, over the entries that can be reached",
    "policy": "What the greedy policy truly earns from the start",
    "heads": "Times the coin said A. Tails is B",
}


class Help(Dialog[None]):
    DEFAULT_CSS = """
    Help > Vertical { width: 90; }
    Help VerticalScroll { height: auto; max-height: 90vh; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1", "dismiss", "close")]
    heading = "Help"
    keys = "↑↓ scroll · esc closes"

    def __init__(self, subject: Screen[Any]) -> None:
        super().__init__()
        self._subject = subject

    def body(self) -> ComposeResult:
        ink, table = ink_of(self.app), Table.grid(padding=(0, 2))
        table.add_column(justify="right", no_wrap=True)
        for entry in key_guide(self._subject):
            table.add_row(Text(entry.keys, ink.key), Text(entry.words))
        table.add_row()
        for role, words in ROLES.items():
            table.add_row(Text.assemble((f"{role.value[0]}1.00{role.value[1]}", ink.chip[role])), words)
        for term, words in TERMS.items():
            table.add_row(Text(term, ink.bold), words)
        with VerticalScroll():
            yield Static(table)
