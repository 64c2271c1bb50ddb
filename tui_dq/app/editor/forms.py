"""The forms for the level's keys, its size, and its tiles and their actions."""

from functools import partial

from textual.content import Content
from textual.widgets import Input, Static

from tui_dq.app.dialogs.form import Field, Form, Prompt, whole_number
from tui_dq.app.dialogs.menu import ask, choose
from tui_dq.app.editor.draft_screen import DraftScreen
from tui_dq.editing.brush import PRESETS, with_tile
from tui_dq.editing.form_fields import (
    KeyField,
    action_fields,
    read_reward,
    reward_in_words,
    tile_fields,
    with_answers,
    without_action,
)
from tui_dq.editing.sketch import FLOOR, Sketch
from tui_dq.editing.toml_keys import tiles_in
from tui_dq.errors import InputError
from tui_dq.level.schema import MAX_SIDE
from tui_dq.wording import is_visible, quoted

SIDES = ("rows", "columns")


class KeysForm(Form[Sketch]):
    """Beside each reward it shows the mean and spread, as they are typed."""

    DEFAULT_CSS = "KeysForm .figures { width: auto; padding-left: 1; color: $text-muted; }"

    def __init__(self, heading: str, sketch: Sketch, keys: list[KeyField]) -> None:
        fields = [
            Field(each.name, each.label, each.current(sketch), each.hint, each.default, each.choices)
            for each in keys
        ]
        super().__init__(fields)
        self.heading, self._sketch, self._key_fields = heading, sketch, keys
        self._figures = {each.name: Static(classes="figures") for each in keys if each.read is read_reward}

    def on_mount(self) -> None:
        for field in self.query(Input):
            if field.name in self._figures:
                self.mount(self._figures[field.name], after=field)
                self._show_figures(field)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show_figures(event.input)

    def _show_figures(self, field: Input) -> None:
        if field.name in self._figures:
            self._figures[field.name].update(Content(reward_in_words(field.value or field.placeholder)))

    def answer(self, texts: dict[str, str]) -> Sketch:
        return with_answers(self._sketch, self._key_fields, texts)


def ask_keys(screen: DraftScreen, heading: str, keys: list[KeyField], sketch: Sketch | None = None) -> None:
    ask(screen, KeysForm(heading, sketch or screen.state.draft.present, keys), screen.change)


def ask_tile(screen: DraftScreen) -> None:
    character, name, _ = screen.state.brush.swatch
    sketch = with_tile(screen.state.draft.present, character)
    ask_keys(screen, f"Tile {character}: {name}", tile_fields(character), sketch)


def ask_actions(screen: DraftScreen) -> None:
    character = screen.state.brush.swatch.character
    sketch = with_tile(screen.state.draft.present, character)
    if character not in tiles_in(sketch.settings):
        raise InputError(f"Fix tile {quoted(character)} first.")
    actions, heading = tiles_in(sketch.settings)[character].actions, f"Actions of tile {character}"

    def edit(index: int) -> None:
        ask_keys(screen, heading, action_fields(character, index), sketch)

    def remove(index: int) -> None:
        screen.attempt(lambda: screen.change(without_action(sketch, character, index)))

    names = [f"{quoted(each.name)}{f' ×{each.count}' if each.count > 1 else ''}" for each in actions]
    choices = {f"Change {name}": partial(edit, index) for index, name in enumerate(names)}
    choices["Add an action"] = partial(edit, len(actions))
    choices |= {f"Remove {name}": partial(remove, index) for index, name in enumerate(names)}
    choose(screen, heading, choices, "A tile's own actions replace the moves there.")


def ask_new_tile(screen: DraftScreen) -> None:
    likes = {"floor": FLOOR} | {name: preset.character for name, preset in PRESETS.items()}

    def read(texts: dict[str, str]) -> tuple[str, Sketch]:
        character, sketch = texts["character"], screen.state.draft.present
        if len(character) != 1 or not is_visible(character):
            raise InputError("Type the one character that will draw it.")
        if character in tiles_in(sketch.settings):
            raise InputError(f"{quoted(character)} is a tile already. Pick it, and press e to change it.")
        return character, with_tile(sketch, character, likes[texts["like"]])

    def add(answer: tuple[str, Sketch]) -> None:
        screen.state.brush.character = answer[0]
        screen.change(answer[1])
        ask_tile(screen)

    fields = [
        Field("character", "Character", hint="A letter, digit or symbol."),
        Field("like", "Begin as", "floor", "You can change it next.", choices=tuple(likes)),
    ]
    ask(screen, Prompt("New tile", fields, read), add)


def size_fields(height: int, width: int, hint: str = "") -> list[Field]:
    return [
        Field(name, name.title(), str(size), f"From 1 to {MAX_SIDE}. {hint}")
        for name, size in zip(SIDES, (height, width), strict=True)
    ]


def size_from(texts: dict[str, str]) -> tuple[int, int]:
    height, width = (whole_number(f"number of {name}", texts[name]) for name in SIDES)
    if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
        raise InputError(f"A map has 1 to {MAX_SIDE} rows, and 1 to {MAX_SIDE} columns.")
    return height, width


def ask_size(screen: DraftScreen) -> None:
    sketch = screen.state.draft.present
    if not sketch.rows:
        raise InputError("There is no map to resize. Press s to fix the text.")
    fields = size_fields(sketch.height, sketch.width, "They come and go at the bottom and the right.")
    ask(screen, Prompt("Size", fields, size_from), lambda size: screen.change(sketch.resized(*size)))
