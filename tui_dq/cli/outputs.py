"""Checks and writes the files that commands output. The path - is standard output."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tui_dq.support.errors import InputError
from tui_dq.support.saving import check_not_input, is_same_file, is_stream, quoted_path, write_bytes

STANDARD_OUTPUT = Path("-")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | str | int | None]) -> None:
    """Refuse, before the work, outputs that could not be written or would replace an input or each other."""
    paths = [path for path in outputs if path is not None and path != STANDARD_OUTPUT]
    for index, path in enumerate(paths):
        check_not_input(path, inputs)
        others: dict[str, Path | int] = {repr(str(other)): other for other in paths[:index]}
        if not is_stream(path):
            _check_folder(path)
            others |= {"standard output": 1, "standard error": 2}
        for name, other in others.items():
            if is_same_file(path, other):
                raise InputError(
                    f"{quoted_path(path)} and {name} are the same file. Give each output its own."
                )


def _check_folder(path: Path) -> None:
    """Refuse an output whose folder cannot take a new file. Click checks the file itself."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise InputError(f"There is no folder {quoted_path(path.parent)} to write {path.name!r} in.")
    if not os.access(folder := Path(os.path.realpath(path)).parent, os.W_OK):
        raise InputError(f"The folder {quoted_path(folder)} cannot be written in.")


def write_output(path: Path, text: str) -> None:
    if path == STANDARD_OUTPUT:
        sys.stdout.buffer.write(text.encode())
    else:
        write_bytes(path, text.encode())


def write_starting_file(path: Path, text: str, force: bool) -> None:
    """Write a file that the user will edit, so that repeating the command cannot undo the edits."""
    if not force and path != STANDARD_OUTPUT and _holds_something_else(path, text.encode()):
        raise InputError(
            f"{quoted_path(path)} already exists and holds something else, so it was left as it is. "
            "Choose another name, or add --force to replace it."
        )
    write_output(path, text)


def _holds_something_else(path: Path, data: bytes) -> bool:
    if is_stream(path) or not os.path.exists(path):  # noqa: PTH110
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(data) + 1) not in (b"", data)
    return True
