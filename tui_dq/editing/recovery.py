"""Recovery copies of unsaved drafts."""

import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from tui_dq.editing.draft import Draft
from tui_dq.editing.sketch import Sketch
from tui_dq.level.files import is_toml
from tui_dq.recovery import Orphan, RecoveryCopy, orphans

DRAFTS = "drafts"


def _real_path(path: Path | None) -> str | None:
    return os.path.realpath(path) if path else None


class DraftCopy(msgspec.Struct, frozen=True):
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
        self.draft, self.copy = draft, RecoveryCopy(DRAFTS)
        self._lock = threading.Lock()

    def update(self) -> None:
        with self._lock:
            if self.draft.is_unsaved:
                self.copy.write(DraftCopy.of(self.draft).as_json())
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
