"""Hands a draft to the user's own text editor, which may save it long after its command has returned."""

import asyncio
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

import msgspec

from tui_dq.editor.draft import DRAFTS, Draft, DraftCopy
from tui_dq.editor.sketch import Sketch
from tui_dq.support.errors import InputError
from tui_dq.support.recovery import RecoveryCopy, orphans
from tui_dq.support.saving import save_text
from tui_dq.world.level.source import is_toml, read_text

POLL_SECONDS = 0.2
TEMPORARY_FILES = "temporary-files"
DEFAULT_EDITORS = ("notepad",) if sys.platform == "win32" else ("editor", "nano", "vi")
KEYBOARD_SIGNALS = ("SIGINT", "SIGQUIT", "SIGBREAK")


class TemporaryFile(msgspec.Struct, frozen=True):
    """A temporary file's path, and the draft as it was when the two were last in sync."""

    path: str
    draft: DraftCopy

    def remove(self) -> None:
        """Delete the file, unless it is unreadable. Text that the draft lacks becomes a recovery copy."""
        path = Path(self.path)
        with suppress(InputError, OSError):
            if path.exists() and (text := read_text(path)) != self.draft.text:
                with closing(RecoveryCopy(DRAFTS)) as copy:
                    copy.write(msgspec.structs.replace(self.draft, text=text, time=time.time()).as_json())
            path.unlink(missing_ok=True)
            path.parent.rmdir()


def remove_orphaned_temporary_files() -> None:
    """Remove the temporary files of editors that were killed."""
    for orphan in orphans(TEMPORARY_FILES):
        with suppress(ValueError, msgspec.ValidationError):
            msgspec.convert(json.loads(orphan.text), TemporaryFile).remove()
        orphan.discard()


class ExternalFile:
    """The file that the text editor opens: the draft's own if it is saved, or else a temporary copy."""

    def __init__(self, draft: Draft, unsafe: str) -> None:
        """The name that is handed over has none of the characters in `unsafe`."""
        self._draft, self._record = draft, RecoveryCopy(TEMPORARY_FILES)
        self._temporary: TemporaryFile | None = None
        self._seen = draft.text  # what the file held when it was last looked at
        own = draft.own_path.absolute() if draft.own_path else None
        if own and draft.on_disk == draft.text and set(unsafe).isdisjoint(str(own)):
            self.path, self._is_temporary = own, False
        else:
            name = "".join("_" if character in unsafe else character for character in draft.name)
            try:
                self.path, self._is_temporary = Path(mkdtemp(prefix="tui-dq-")) / name, True
            except OSError as error:
                raise InputError(f"Cannot make a temporary folder: {error.strerror}.") from None
            save_text(self.path, draft.text)
        self._mark_in_sync()

    def conflicts(self, text: str) -> bool:
        """Whether loading `text` would replace changes made to the draft since the two were in sync."""
        return self._draft.text not in (self._synced_text, text)

    @property
    def _is_own(self) -> bool:
        return self._draft.path is not None and self._draft.path.absolute() == self.path

    def changed_text(self) -> str | None:
        """The file's text, if someone else has changed it since `load` or `ignore`."""
        if not self.path.exists() or (text := read_text(self.path)) == self._seen:
            return None
        if self._is_own and text == self._draft.on_disk:
            self._seen = text
            return None
        return text

    def load(self, text: str) -> None:
        """Replace the draft with the file's text, as a change that can be undone."""
        if self._is_own:
            self._draft.saved_text = self._draft.on_disk = text
        self._draft.change(Sketch.of(text, is_toml(self.path.name)))
        self._seen = text
        self._mark_in_sync()

    def ignore(self, text: str) -> None:
        """Keep the draft. If this text overwrote its file, it counts as unsaved, and saving asks first."""
        self._seen = text
        if self._is_own:
            self._draft.saved_text = text

    def close(self) -> None:
        if self._temporary:
            self._temporary.remove()
        self._record.discard()
        self._record.close()

    def _mark_in_sync(self) -> None:
        self._synced_text = self._draft.text
        if self._is_temporary:
            self._temporary = TemporaryFile(str(self.path), DraftCopy.of(self._draft))
            with suppress(InputError):  # The user is told when the draft's own copy fails.
                self._record.write(json.dumps(msgspec.to_builtins(self._temporary)))


class TextEditor:
    """The files through which one draft has been handed to the text editor."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._files: dict[Path, ExternalFile] = {}

    def file_for(self, command: list[str]) -> ExternalFile:
        # A batch file interprets these characters in a path, even between quotes.
        file = ExternalFile(self._draft, unsafe="%!^" if _is_batch_file(command[0]) else "")
        self._files[file.path] = file
        return file

    async def watch(
        self,
        file: ExternalFile,
        is_paused: Callable[[], bool],
        on_saved: Callable[[str], object],
        on_error: Callable[[str], object],
    ) -> None:
        """Report each text that is saved to the file, until it is closed or handed over again.

        A text or an error counts once two polls in a row find it, since the file may be half written.
        """
        earlier, told = None, ""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._files.get(file.path) is not file:
                return
            if is_paused():
                continue
            try:
                text = file.changed_text()
            except InputError as error:
                if earlier == str(error) != told:
                    told = str(error)
                    on_error(told)
                earlier = str(error)
            else:
                if text is not None and text == earlier:
                    on_saved(text)
                earlier, told = text, ""

    def close(self) -> None:
        while self._files:
            self._files.popitem()[1].close()


def editor_command() -> list[str]:
    """The program's path and its arguments."""
    line = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    line = line or next(filter(shutil.which, DEFAULT_EDITORS), "")
    if not line:
        raise InputError("Set $VISUAL or $EDITOR to your text editor, or press s to edit the text here.")
    try:
        # A program's path may have spaces and no quotes. On Windows a backslash is no escape.
        name, *arguments = [line] if shutil.which(line) else shlex.split(line.replace(os.sep, "/"))
    except ValueError as error:
        raise InputError(f"Cannot read $VISUAL or $EDITOR: {error}.") from None
    if (program := shutil.which(name)) is None:
        raise InputError(f"Cannot run {name!r}: there is no such program. Check $VISUAL or $EDITOR.")
    return [os.path.normpath(program) if sys.platform == "win32" else program, *arguments]


def _is_batch_file(program: str) -> bool:
    return sys.platform == "win32" and program.lower().endswith((".cmd", ".bat"))


def run_editor(command: list[str], path: Path) -> None:
    """Wait for the command to return, which may be long before its window closes."""
    program, *arguments = command
    try:
        with _ignoring_keyboard_signals():
            if _is_batch_file(program):
                # cmd.exe would act on & or ( in a path, which Python quotes only if it has a space.
                line = f'"%TUI_DQ_EDITOR%" {subprocess.list2cmdline(arguments)} "%TUI_DQ_FILE%"'
                paths = {"TUI_DQ_EDITOR": program, "TUI_DQ_FILE": str(path)}
                status = subprocess.call(line, shell=True, env=os.environ | paths)
            else:
                status = subprocess.call([program, *arguments, path])
    except OSError as error:
        raise InputError(f"Cannot run {program!r}: {error.strerror}. Check $VISUAL or $EDITOR.") from None
    if status:
        raise InputError(f"{Path(program).name!r} ended with status {status}.")


@contextmanager
def _ignoring_keyboard_signals() -> Iterator[None]:
    """Catch the signals that the terminal sends to both programs. The editor would inherit SIG_IGN."""
    with ExitStack() as stack:
        for name in KEYBOARD_SIGNALS:
            if number := getattr(signal, name, None):
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield
