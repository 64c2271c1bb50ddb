"""Reads a file of bounded size as text."""

import re
import stat
from pathlib import Path
from typing import BinaryIO

from tui_dq.level.error import LevelError
from tui_dq.level.positions import line_at
from tui_dq.level.schema import MAX_FILE_BYTES

NOT_UTF_8 = "This is not UTF-8 text. Save it again from a text editor, with the encoding UTF-8."
FENCE = re.compile(r"\ufeff?\s*(```)[a-z]*\s")


def is_toml(filename: str) -> bool:
    """Any other level file is a bare map."""
    return filename.lower().endswith(".toml")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text exactly as saved, with its line endings and any byte-order mark."""
    try:
        # A pipe or a terminal could keep us waiting for ever.
        if not stat.S_ISREG(mode := path.stat().st_mode):
            kind = "folder" if stat.S_ISDIR(mode) else "device or a pipe"
            raise LevelError(f"This is a {kind}. Give the path of a file.", str(path))
        with path.open("rb") as file:
            return read_stream(file, str(path), limit)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LevelError(
            f"Cannot read the file ({cause}). Check its path and permissions.", str(path)
        ) from None


def read_stream(stream: BinaryIO, filename: str, limit: int = MAX_FILE_BYTES) -> str:
    data = stream.read(limit + 1)
    check_size(len(data), filename, limit)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise LevelError(NOT_UTF_8, filename, data.count(b"\n", 0, error.start) + 1) from None


def check_size(size: int, filename: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise LevelError(f"The file is larger than the limit of {limit / 2**20:g} MB. Shorten it.", filename)


def check_plain_text(text: str, filename: str) -> None:
    check_size(len(text.encode("utf-8", "replace")), filename)
    if "\0" in text:
        raise LevelError(NOT_UTF_8, filename, line_at(text, text.index("\0")))
    if fence := FENCE.match(text):
        reason = "This is the edge of a Markdown code block. Remove the ``` lines at the top and the bottom."
        raise LevelError(reason, filename, line_at(text, fence.start(1)))
