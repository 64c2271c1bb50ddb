"""The editor's forms and menus. Each is built from plain data, and returns a value."""

from enum import Enum
from pathlib import Path
from typing import NamedTuple, TypeVar

from textual.content import Content
from textual.widgets import Input, Static

from tui_dq.editor.brush import PRESETS, Swatch, with_tile
from tui_dq.editor.draft import Draft
from tui_dq.editor.form_fields import (
    KeyField,
    action_fields,
    read_reward,
    reward_in_words,
    tile_fields,
    with_answers,
)
from tui_dq.editor.random_level import random_level
from tui_dq.editor.sketch import FLOOR, Sketch
from tui_dq.editor.toml_keys import tiles_in
from tui_dq.support.errors import InputError
from tui_dq.support.saving import quoted_path
from tui_dq.support.words import is_visible, quoted
from tui_dq.widgets.dialogs import Menu
from tui_dq.widgets.forms import Field, Form, Prompt, path_field, path_from, whole_number
from tui_dq.world.level.schema import MAX_SIDE

Option = TypeVar("Option", bound=Enum)
SIDES = ("rows", "columns")


class KeysForm(Form[Sketch]):
    """It returns the sketch with the answers written in. Beside each reward it shows the mean and spread."""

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


def tile_form(sketch: Sketch, swatch: Swatch) -> KeysForm:
    character, name, _ = swatch
    return KeysForm(f"Tile {character}: {name}", with_tile(sketch, character), tile_fields(character))


class NewTile(NamedTuple):
    character: str
    sketch: Sketch  # which defines it


def new_tile_form(sketch: Sketch) -> Prompt[NewTile]:
    models = {"floor": FLOOR} | {name: preset.character for name, preset in PRESETS.items()}

    def read(texts: dict[str, str]) -> NewTile:
        character = texts["character"]
        if len(character) != 1 or not is_visible(character):
            raise InputError("Type the one character that will draw it.")
        if character in tiles_in(sketch.settings):
            raise InputError(f"{quoted(character)} is a tile already. Pick it, and press e to change it.")
        return NewTile(character, with_tile(sketch, character, models[texts["like"]]))

    fields = [
        Field("character", "Character", hint="A letter, digit or symbol."),
        Field("like", "Begin as", "floor", "You can change it next.", choices=tuple(models)),
    ]
    return Prompt("New tile", fields, read)


class ActionChoice(NamedTuple):
    number: int  # from 0, and one past the last for a new action
    removes: bool = False


def actions_menu(sketch: Sketch, character: str) -> Menu[ActionChoice]:
    tile = tiles_in(sketch.settings).get(character)
    if tile is None:
        raise InputError(f"Fix tile {quoted(character)} first.")
    names = [f"{quoted(each.name)}{f' ×{each.count}' if each.count > 1 else ''}" for each in tile.actions]
    choices = {f"Change {name}": ActionChoice(number) for number, name in enumerate(names)}
    choices["Add an action"] = ActionChoice(len(names))
    choices |= {f"Remove {name}": ActionChoice(number, removes=True) for number, name in enumerate(names)}
    rows, question = [[words] for words in choices], "A tile's own actions replace the moves there."
    return Menu(f"Actions of tile {character}", rows, list(choices.values()), question)


def action_form(sketch: Sketch, character: str, number: int) -> KeysForm:
    return KeysForm(f"Actions of tile {character}", sketch, action_fields(character, number))


def size_form(sketch: Sketch) -> Prompt[Sketch]:
    if not sketch.rows:
        raise InputError("There is no map to resize. Press s to fix the text.")
    fields = _size_fields(sketch.height, sketch.width, "They come and go at the bottom and the right.")
    return Prompt("Size", fields, lambda texts: sketch.resized(*_size_from(texts)))


def random_level_form() -> Prompt[Draft]:
    def read(texts: dict[str, str]) -> Draft:
        seed = whole_number("seed", texts["seed"])
        return Draft(random_level(seed, *_size_from(texts)), f"random-{seed}.toml")

    seed = Field("seed", "Seed", "0", "The same seed and size give the same level, which can be solved.")
    return Prompt("Random", [seed, *_size_fields(7, 9)], read)


def _size_fields(height: int, width: int, hint: str = "") -> list[Field]:
    return [
        Field(name, name.title(), str(size), f"From 1 to {MAX_SIDE}. {hint}")
        for name, size in zip(SIDES, (height, width), strict=True)
    ]


def _size_from(texts: dict[str, str]) -> tuple[int, int]:
    height, width = (whole_number(f"number of {name}", texts[name]) for name in SIDES)
    if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE):
        raise InputError(f"A map has 1 to {MAX_SIDE} rows, and 1 to {MAX_SIDE} columns.")
    return height, width


def open_file_form() -> Prompt[Draft]:
    return Prompt("Open", [path_field()], lambda texts: Draft.open(path_from(texts)))


def _menu(heading: str, options: list[Option], question: str = "") -> Menu[Option]:
    return Menu(heading, [[option.value] for option in options], options, question)


class Start(Enum):
    BLANK = "A blank level"
    LISTED = "A bundled level, or one of yours"
    RANDOM = "A random level"
    FILE = "A file"
    RECOVERED = "Unsaved work from before"


def start_menu(can_recover: bool) -> Menu[Start]:
    return _menu("Start from", [each for each in Start if can_recover or each is not Start.RECOVERED])


class Unsaved(Enum):
    SAVE = "Save it first"
    DISCARD = "Discard the changes"
    CANCEL = "Cancel"


def unsaved_menu(name: str) -> Menu[Unsaved]:
    return _menu("Unsaved changes", list(Unsaved), f"{name} has changes that are not saved.")


class ChangedOnDisk(Enum):
    CANCEL = "Cancel"
    SAVE_AS = "Save under another name"
    LOAD = "Load the file (undo brings the draft back)"
    OVERWRITE = "Overwrite it"


def changed_on_disk_menu(path: Path) -> Menu[ChangedOnDisk]:
    question = f"{quoted_path(path)} has changed since it was opened."
    return _menu("Changed on disk", list(ChangedOnDisk), question)


class ChangedInBoth(Enum):
    KEEP = "Keep the draft"
    LOAD = "Load what was saved (undo brings the draft back)"


def changed_in_both_menu(name: str) -> Menu[ChangedInBoth]:
    question = f"Your text editor has saved {name}, but the draft has changed here too."
    return _menu("Changed in both places", list(ChangedInBoth), question)
