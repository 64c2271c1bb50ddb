"""Finds and runs the user's own text editor."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tui_dq.errors import InputError

DEFAULT_EDITORS = ("notepad",) if sys.platform == "win32" else ("editor", "nano", "vi")
KEYBOARD_SIGNALS = ("SIGINT", "SIGQUIT", "SIGBREAK")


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


def unsafe_characters(command: list[str]) -> str:
    """The characters that the command may interpret in a file's path, even between quotes."""
    return "%!^" if _is_batch_file(command[0]) else ""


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
