"""Dialogs of labelled fields, which stay open with the cause shown until their answer is valid."""

import os
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.events import Click
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from tui_dq.support.errors import InputError
from tui_dq.support.saving import quoted_path
from tui_dq.support.words import printable
from tui_dq.widgets.dialogs import Answer, Dialog, ask, confirm


class Field(Struct, frozen=True):
    name: str
    label: str
    value: str = ""
    hint: str = ""
    placeholder: str = ""
    choices: tuple[str, ...] = ()  # If there are any, the value is one of them, and is not typed.


class Choice(Static, can_focus=True):
    """A few words in a row, of which one is chosen."""

    DEFAULT_CSS = "Choice { width: 1fr; } Choice:focus { background: $primary 25%; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
        Binding("enter", "screen.submit"),
    ]

    def __init__(self, field: Field) -> None:
        super().__init__(name=field.name)
        self._choices, self.value = field.choices, field.value

    def render(self) -> Content:
        if not self._fits:
            position = f"  {self._choices.index(self.value) + 1} of {len(self._choices)}"
            return Content.assemble((f"◂ {self.value} ▸", "bold"), (position, "dim"))
        words = [
            (f"({each})", "bold") if each == self.value else (f" {each} ", "dim") for each in self._choices
        ]
        return Content.assemble(*words)

    @property
    def _fits(self) -> bool:
        return sum(cell_len(each) + 2 for each in self._choices) <= self.size.width

    def action_turn(self, change: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + change) % len(self._choices)]
        self.refresh()

    def on_click(self, event: Click) -> None:
        if not self._fits:
            self.action_turn(1 if event.x else -1)
            return
        ends = accumulate(cell_len(each) + 2 for each in self._choices)
        self.value = next(
            (each for each, end in zip(self._choices, ends, strict=True) if event.x < end), self.value
        )
        self.refresh()


class Form(Dialog[Answer]):
    DEFAULT_CSS = """
    Form VerticalScroll { height: auto; max-height: 70vh; margin: 1 0; }
    Form Horizontal { height: 1; }
    Form Label { width: 15; }
    Form Input { width: 1fr; }
    Form Input:focus { background: $primary 25%; }
    Form .hint { height: 2; }
    """
    AUTO_FOCUS = "Input, Choice"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", priority=True),
        Binding("down", "app.focus_next", priority=True),
    ]
    keys = "↑↓ move · enter applies · esc cancels"

    def __init__(self, fields: list[Field], problem: str = "") -> None:
        super().__init__()
        self._fields = {field.name: field for field in fields}
        self._inputs = {
            field.name: Choice(field)
            if field.choices
            else Input(field.value, field.placeholder, name=field.name, compact=True)
            for field in fields
        }
        self._hint = Static(classes="hint")
        self._problem = Static(Content(printable(problem)), classes="problem")

    def answer(self, texts: dict[str, str]) -> Answer:
        """What the fields' texts mean. An InputError keeps the form open."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for name, field in self._fields.items():
                yield Horizontal(Label(Content(field.label)), self._inputs[name])
        yield self._hint
        yield self._problem

    def on_descendant_focus(self) -> None:
        if self.focused is not None and self.focused.name in self._fields:
            field = self._fields[self.focused.name]
            self._hint.update(Content(f"← → choose. {field.hint}" if field.choices else field.hint))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        try:
            answer = self.answer({name: field.value.strip() for name, field in self._inputs.items()})
        except InputError as error:
            self._problem.update(Content(printable(str(error))))
        else:
            self.dismiss(answer)


class Prompt(Form[Answer]):
    """A form whose answer is `read(texts)`."""

    def __init__(
        self, heading: str, fields: list[Field], read: Callable[[dict[str, str]], Answer], problem: str = ""
    ) -> None:
        super().__init__(fields, problem)
        self.heading, self._read = heading, read

    def answer(self, texts: dict[str, str]) -> Answer:
        return self._read(texts)


def whole_number(name: str, text: str) -> int:
    try:
        return int(text.replace(",", ""))
    except ValueError:
        raise InputError(f"The {name} is {text!r}. Write a whole number.") from None


def path_field(value: str = "") -> Field:
    return Field("path", "File", value, "A path from the folder that tui-dq was started in.")


def path_from(texts: dict[str, str]) -> Path:
    path = Path(os.path.expanduser(texts["path"]))  # noqa: PTH111 (Path.expanduser raises on ~nobody)
    if path.name in ("", ".."):
        raise InputError("Type a file's name.")
    return path


def ask_path(
    owner: Widget,
    heading: str,
    suggestion: Path,
    save: Callable[[Path], None],
    quietly: bool = False,
    problem: str = "",
) -> None:
    """Ask where to save, confirm any overwriting, and call `save`. If it raises an InputError, ask again.

    A name with no suffix gets the suggestion's.
    """

    def answer(texts: dict[str, str]) -> Path:
        path = path_from(texts)
        return path if path.suffix else path.with_name(path.name + suggestion.suffix)

    def attempt(path: Path) -> None:
        try:
            save(path)
        except InputError as error:
            ask_path(owner, heading, path, save, quietly, str(error))
        else:
            if not quietly:
                owner.notify(f"Saved {quoted_path(path)}.", markup=False)

    def check(path: Path) -> None:
        if os.path.lexists(path):
            confirm(owner, f"{quoted_path(path)} exists already.", "Overwrite it", lambda: attempt(path))
        else:
            attempt(path)

    ask(owner, Prompt(heading, [path_field(str(suggestion))], answer, problem), check)
