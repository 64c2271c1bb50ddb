"""Copies of unsaved work in the user's state folder, which outlive a killed terminal.

The owner of NAME.json holds an operating-system lock on NAME.lock, which ends with its process.
A copy with no owner is an *orphan*. Each `kind` of work has a folder of its own.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from msgspec import Struct

from tui_dq.support.errors import InputError
from tui_dq.support.saving import quoted_path, save_text

if TYPE_CHECKING:
    from filelock import BaseFileLock

WAIT_SECONDS = 2  # for a process that was stopped while it had the folder locked


def _folder(kind: str) -> Path:
    return platformdirs.user_state_path("tui-dq", appauthor=False) / kind


def _lock(path: Path, timeout: float = 0) -> "BaseFileLock":
    from filelock import FileLock  # It is slow to import, and is often not needed.

    return FileLock(path, timeout=timeout, thread_local=False)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. Lock files are made, tested and removed only under it, to avoid races."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with _lock(folder.with_suffix(".lock"), WAIT_SECONDS):
            yield
    except OSError as error:
        raise InputError(f"Cannot use {quoted_path(folder)}: {error.strerror or 'it is locked'}.") from None


def _remove_unheld_locks(folder: Path) -> None:
    for path in folder.glob("*.lock"):
        with suppress(OSError):  # filelock's Timeout is one.
            with _lock(path):
                pass
            path.unlink()


class Orphan(Struct, frozen=True):
    """A copy whose owner has ended. Its file is never rewritten, so discarding it loses no later work."""

    file: Path
    text: str
    time: float  # when it was written, in seconds since the epoch

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()


def orphans(kind: str) -> list[Orphan]:
    """The copies that have no live owner and can be read, newest first."""
    folder, found = _folder(kind), []
    with suppress(OSError, InputError):
        if not any(folder.iterdir()):
            return []
        with _locked(folder):
            _remove_unheld_locks(folder)
            for file in folder.glob("*.json"):
                with suppress(OSError, UnicodeDecodeError):
                    if not file.with_suffix(".lock").exists():
                        found.append(Orphan(file, file.read_bytes().decode(), file.stat().st_mtime))
    return sorted(found, key=lambda orphan: -orphan.time)


class RecoveryCopy:
    """The copy of one piece of work. Nothing is on disk until it is written. Any thread may call it."""

    def __init__(self, kind: str) -> None:
        self._file = _folder(kind) / f"{os.urandom(8).hex()}.json"
        self._ownership: BaseFileLock | None = None
        self._is_closed = False
        self._mutex = threading.Lock()

    def write(self, text: str) -> None:
        """Replace the copy whole, or raise InputError."""
        with self._mutex:
            if self._is_closed:
                return
            if self._ownership is None:
                with _locked(self._file.parent):
                    ownership = _lock(self._file.with_suffix(".lock"))
                    ownership.acquire()
                    self._ownership = ownership
            save_text(self._file, text)

    def take_over(self, orphan: Orphan) -> None:
        """Make the orphan's text this copy. That works even if someone else has taken or discarded it."""
        self.write(orphan.text)
        if not self._is_closed:
            orphan.discard()

    def discard(self) -> None:
        """Remove the copy, as its work is saved or abandoned. It may be written again."""
        with self._mutex:
            if self._ownership is not None:
                with suppress(OSError):
                    self._file.unlink()
                self._release()

    def close(self) -> None:
        """Leave the copy, if there is one, as an orphan. Later calls do nothing."""
        with self._mutex:
            self._is_closed = True
            self._release()

    def _release(self) -> None:
        if self._ownership is not None:
            self._ownership.release()
            self._ownership = None
            with suppress(InputError), _locked(self._file.parent):
                _remove_unheld_locks(self._file.parent)
