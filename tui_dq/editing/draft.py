"""The level being edited, and the file that it came from."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from tui_dq.editing.history import UndoHistory
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.level.catalog import is_bundled, remember_level, user_levels_folder
from tui_dq.level.files import is_toml, read_text
from tui_dq.level.foreign import python_error
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.saving import quoted_path, save_text

UNTITLED = "untitled.toml"
BLANK_MAP = ".......\n.......\nS.....G\n.......\n.......\n"


class Draft(UndoHistory):
    def __init__(self, text: str, name: str = UNTITLED, path: Path | None = None) -> None:
        super().__init__(Sketch.of(text, is_toml(name)))
        self._name, self.path = name, path
        self.saved_text = text  # While the draft is this, leaving loses nothing.
        self.on_disk = text if path else None  # what the file held when it was last read or written

    @classmethod
    def open(cls, path: Path | None) -> Self:
        """A draft of the file, or of a blank level if the file is missing or empty."""
        if path and os.path.lexists(path) and python_error(path):
            read_level(path)  # This refuses it, unless it is a level after all.
        name = path.name if path else UNTITLED
        text = read_text(path) if path and os.path.lexists(path) else None
        if text:
            return cls(text, name, path)
        draft = cls(f"map = '''\n{BLANK_MAP}'''\n" if is_toml(name) else BLANK_MAP, name, path)
        draft.on_disk = text
        return draft

    @classmethod
    def of(cls, level: Level) -> Self:
        """A draft of the level's file as it is now, even if broken, or else of the text that was loaded."""
        if level.path and os.path.lexists(level.path):
            with suppress(InputError):
                return cls.open(level.path)
        return cls(level.text, level.file_name, level.path)

    @property
    def text(self) -> str:
        return self.present.text

    @property
    def name(self) -> str:
        """The file's name, which for a bare map changes once it has settings."""
        if self.present.is_toml == is_toml(self._name):
            return self._name
        return Path(self._name).stem + (".toml" if self.present.is_toml else ".txt")

    @property
    def is_unsaved(self) -> bool:
        return self.text != self.saved_text

    @property
    def own_path(self) -> Path | None:
        """Where it is saved without asking for a name."""
        return self.path if self.path and self.name == self._name and not is_bundled(self.path) else None

    @property
    def suggested_path(self) -> Path:
        is_own = self.path and not is_bundled(self.path)
        return (self.path.parent if self.path and is_own else user_levels_folder()) / self.name

    def has_changed_on_disk(self) -> bool:
        """Whether saving would overwrite something that the draft has never held."""
        try:
            return bool(self.path and os.path.lexists(self.path) and read_text(self.path) != self.on_disk)
        except InputError:
            return True

    def reload(self) -> None:
        """Replace the draft with the file's present text, as a change that can be undone."""
        if self.path:
            self.saved_text = self.on_disk = read_text(self.path)
            self.change(Sketch.of(self.saved_text, is_toml(self._name)))

    def save(self, path: Path) -> None:
        if is_bundled(path):
            raise InputError("That is a bundled level. Save your copy somewhere else.")
        if is_toml(path.name) and not self.present.is_toml:
            self.change(self.present.with_settings(self.present.settings))
        if self.present.is_toml and not is_toml(path.name):
            raise InputError("This level is written in TOML, so its name must end in .toml.")
        if path.parent == user_levels_folder():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(
                    f"Cannot make the folder {quoted_path(path.parent)}: {error.strerror}."
                ) from None
        save_text(path, self.text)
        self._name, self.path = path.name, path
        self.saved_text = self.on_disk = self.text
        remember_level(path)
