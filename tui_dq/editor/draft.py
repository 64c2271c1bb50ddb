"""The level being edited, with its undo history, its file and its recovery copy."""

import json
import os
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from tui_dq.editor.sketch import Sketch
from tui_dq.support.errors import InputError
from tui_dq.support.recovery import Orphan, RecoveryCopy, orphans
from tui_dq.support.saving import quoted_path, save_text
from tui_dq.world.level.catalog import is_bundled, remember_level, user_levels_folder
from tui_dq.world.level.foreign import python_error
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import Level
from tui_dq.world.level.source import is_toml, read_text

MOST_BYTES = 32 * 2**20
ROW_BYTES = 200  # what a row takes in memory, apart from its cells and gaps
UNTITLED = "untitled.toml"
BLANK_MAP = ".......\n.......\nS.....G\n.......\n.......\n"
DRAFTS = "drafts"


def _own_bytes(sketch: Sketch, neighbour: Sketch) -> int:
    """The bytes of a sketch that it does not share with the next version."""
    shared = {*map(id, neighbour.rows), id(neighbour.head), id(neighbour.tail), id(neighbour.literal)}
    parts = [part for part in (sketch.head, sketch.tail, sketch.literal) if id(part) not in shared]
    rows = [row for row in sketch.rows if id(row) not in shared]
    return sum(map(sys.getsizeof, (sketch.rows, *parts))) + sum(
        ROW_BYTES + sys.getsizeof(row.cells) + sys.getsizeof(row.gaps) for row in rows
    )


class UndoHistory:
    """Undo and redo. The oldest versions are forgotten once they take more than MOST_BYTES."""

    def __init__(self, present: Sketch) -> None:
        self.present = present
        self._past: deque[tuple[Sketch, int]] = deque()
        self._future: list[Sketch] = []
        self._bytes = 0
        self._stroke: object = None

    def change(self, sketch: Sketch, stroke: object = None) -> None:
        """Make `sketch` the present version. Consecutive changes of one `stroke` are undone together."""
        if sketch != self.present:
            if stroke is not None and stroke is self._stroke:
                self.undo()
            self._advance(sketch)
            self._future.clear()
            self._stroke = stroke

    def undo(self) -> None:
        if not self._past:
            return
        self._future.append(self.present)
        self.present, size = self._past.pop()
        self._bytes, self._stroke = self._bytes - size, None

    def redo(self) -> None:
        if self._future:
            self._advance(self._future.pop())

    def _advance(self, sketch: Sketch) -> None:
        size = _own_bytes(self.present, sketch)
        self._past.append((self.present, size))
        self.present, self._bytes = sketch, self._bytes + size
        while self._bytes > MOST_BYTES and len(self._past) > 1:
            self._bytes -= self._past.popleft()[1]


class Draft(UndoHistory):
    """A level's text as it is being edited, and what is known of the file that it came from."""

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
        """The file that saving writes without asking for a name, if there is one."""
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


def _real_path(path: Path | None) -> str | None:
    return os.path.realpath(path) if path else None


class DraftCopy(msgspec.Struct, frozen=True):
    """What a recovery copy holds."""

    name: str
    path: str | None
    text: str
    saved_text: str
    on_disk: str | None
    time: float

    @classmethod
    def of(cls, draft: Draft) -> Self:
        return cls(
            draft.name, _real_path(draft.path), draft.text, draft.saved_text, draft.on_disk, time.time()
        )

    def as_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    def draft(self) -> Draft:
        """The recovered draft. It holds the file's earlier text, so a later change on disk is noticed."""
        path = Path(self.path) if self.path else None
        draft = Draft(self.saved_text, path.name if path else self.name, path)
        draft.on_disk = self.on_disk
        draft.change(Sketch.of(self.text, is_toml(self.name)))
        return draft


def orphaned_drafts(path: Path | None) -> dict[Orphan, DraftCopy]:
    """The drafts that no editor has open, newest first: those of this file, or with no file all of them."""
    copies = {}
    for orphan in orphans(DRAFTS):
        with suppress(ValueError, msgspec.ValidationError):
            copy = msgspec.convert(json.loads(orphan.text), DraftCopy)
            if path is None or copy.path == _real_path(path):
                copies[orphan] = copy
    return dict(sorted(copies.items(), key=lambda item: -item[1].time))


class DraftAutosave:
    """Keeps a copy of a draft for as long as it is unsaved. Any thread may call it."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self.copy = draft, RecoveryCopy(DRAFTS)
        self._lock = threading.Lock()

    def update(self) -> None:
        with self._lock:
            if self._draft.is_unsaved:
                self.copy.write(DraftCopy.of(self._draft).as_json())
            else:
                self.copy.discard()

    def close(self, is_abandoned: bool) -> None:
        """Stop autosaving. A copy of unsaved work stays on disk, unless the user abandoned it."""
        try:
            if not is_abandoned:
                self.update()
        finally:
            with self._lock:
                if is_abandoned:
                    self.copy.discard()
                self.copy.close()
