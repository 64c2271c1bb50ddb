"""Hands a draft to the user's own text editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from tui_dq.editing.draft import Draft
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.level.files import read_text
from tui_dq.saving import save_text


def editor_command() -> list[str]:
    line = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        command = shlex.split(line.replace(os.sep, "/"))  # On Windows a backslash is no escape.
    except ValueError as error:
        raise InputError(f"Cannot read $VISUAL or $EDITOR: {error}.") from None
    if not command:
        raise InputError("Set $VISUAL or $EDITOR to your text editor, or press s to edit the text here.")
    return command


def edit_outside(draft: Draft, command: list[str]) -> None:
    """It gets the file itself if that holds the draft, and otherwise a copy. Undo reverses what it does."""
    try:
        if draft.own_path and draft.on_disk == draft.text:
            status = subprocess.call([*command, draft.own_path.absolute()])
            draft.reload()
        else:
            copy = Path(mkdtemp(prefix="tui-dq-")) / draft.name
            save_text(copy, draft.text)
            status = subprocess.call([*command, copy])
            # If the copy cannot be read it stays, and the error says where.
            draft.change(Sketch.of(read_text(copy), draft.present.is_toml))
            copy.unlink()
            if not any(copy.parent.iterdir()):
                copy.parent.rmdir()
    except OSError as error:
        raise InputError(f"Cannot run {command[0]!r}: {error.strerror}. Check $VISUAL or $EDITOR.") from None
    if status:
        raise InputError(f"{command[0]!r} ended with status {status}.")
