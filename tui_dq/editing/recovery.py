"""Copies of unsaved drafts, which outlive a killed terminal."""

import json
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from tui_dq.editing.draft import Draft, is_toml
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.saving import save_text


def drafts_folder() -> Path:
    return platformdirs.user_state_path("tui-dq", appauthor=False) / "drafts"


def _whole(path: Path | None) -> str | None:
    return os.path.realpath(path) if path else None


class Copy(msgspec.Struct, frozen=True):
    name: str
    path: str | None
    text: str
    saved_text: str
    on_disk: str | None
    time: float

    def draft(self) -> Draft:
        """It remembers the file as it was then, so a later change on disk is still asked about."""
        path = Path(self.path) if self.path else None
        draft = Draft(self.saved_text, path.name if path else self.name, path)
        draft.on_disk = self.on_disk
        draft.change(Sketch.of(self.text, is_toml(self.name)))
        return draft


def copies_left(path: Path | None) -> dict[Path, Copy]:
    """By where each is kept, newest first: those of this file, or with no file all of them."""
    copies = {}
    for file in drafts_folder().glob("*.json"):
        with suppress(OSError, ValueError, msgspec.ValidationError):
            copy = msgspec.convert(json.loads(file.read_bytes()), Copy)
            if path is None or copy.path == _whole(path):
                copies[file] = copy
    return dict(sorted(copies.items(), key=lambda item: -item[1].time))


class Keeper:
    """Keeps a copy of a draft for as long as it is unsaved. Any thread may call it."""

    def __init__(self, draft: Draft, file: Path | None = None) -> None:
        self.draft, self.file = draft, file or drafts_folder() / f"{secrets.token_hex(8)}.json"
        self._lock = threading.Lock()
        self._unwanted: Sketch | None = None

    def keep(self) -> None:
        with self._lock:
            draft = self.draft
            try:
                if draft.present is self._unwanted or not draft.is_unsaved:
                    self.file.unlink(missing_ok=True)
                    return
                self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            except OSError as error:
                raise InputError(f"Cannot use {str(self.file.parent)!r}: {error.strerror}.") from None
            copy = Copy(
                draft.name, _whole(draft.path), draft.text, draft.saved_text, draft.on_disk, time.time()
            )
            save_text(self.file, json.dumps(msgspec.structs.asdict(copy)))

    def discard(self) -> None:
        """Let go of the draft as it stands. If it is changed after all, it is kept again."""
        self._unwanted = self.draft.present
        with suppress(InputError):
            self.keep()
