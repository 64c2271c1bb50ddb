"""Writes a file so that it is either all new or untouched, and never over an input."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tui_dq.support.errors import InputError

DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d{1,9})")
STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


class SaveError(InputError):
    """A file could not be written."""


def quoted_path(path: Path | str) -> str:
    """The path for a message: its `repr`, but without doubling the backslashes between Windows folders."""
    text = repr(str(path))
    return text.replace("\\\\", "\\") if sys.platform == "win32" else text


def check_not_input(output: Path, inputs: Iterable[Path | str | int | None]) -> None:
    """Refuse an output that is one of the inputs, which are paths or file descriptors. None is skipped."""
    for each in inputs:
        if each is not None and is_same_file(output, each):
            name = "standard input" if isinstance(each, int) else quoted_path(each)
            raise InputError(
                f"Writing {quoted_path(output)} would replace an input, {name}. Choose another name."
            )


def is_same_file(path: Path, other: Path | str | int) -> bool:
    """Whether both are one regular file, or would be once written, under any spelling or link."""
    try:
        status = os.stat(other)  # noqa: PTH116 (it may be a descriptor)
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.stat(os.path.realpath(path)))  # noqa: PTH116
    except FileNotFoundError:
        return not isinstance(other, int) and _full_name(path) == _full_name(other)
    except (OSError, ValueError):
        return False


def _full_name(path: Path | str) -> str:
    name = os.path.realpath(path)
    return name.casefold() if sys.platform in ("win32", "darwin") else name


def _cannot_save(path: Path, cause: object) -> SaveError:
    return SaveError(f"Cannot save {quoted_path(path)}: {getattr(cause, 'strerror', None) or cause}.")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file to write UTF-8 to, with line endings as given. It takes the place of `path` once it is whole."""
    draft = None
    try:
        target = Path(os.path.realpath(path))  # A link stays a link.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise _cannot_save(path, "it is read-only" if target.is_file() else "it is not a file")
        draft = target.parent / f".tui-dq-{os.urandom(6).hex()}.tmp"
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except (OSError, ValueError) as error:
        raise _cannot_save(path, error) from None
    finally:
        if draft is not None:
            with suppress(OSError, ValueError):
                draft.unlink()


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file whole, or write into a stream, which cannot be replaced."""
    if not is_stream(path):
        with replacing(path) as file:
            file.buffer.write(data)
        return
    descriptor = _descriptor(path)
    try:
        # Opening /dev/stdout anew would empty a file that it is redirected to.
        with path.open("wb") if descriptor is None else open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    except BrokenPipeError:
        pass  # The reader has all that it wants.
    except OSError as error:
        raise _cannot_save(path, error) from None


def is_stream(path: Path) -> bool:
    """Whether the path names a device, a pipe, or an open descriptor such as /dev/stdout."""
    try:
        return _descriptor(path) is not None or not stat.S_ISREG(path.stat().st_mode)
    except (OSError, ValueError):
        return False


def _descriptor(path: Path) -> int | None:
    match = DESCRIPTOR.fullmatch(str(path))
    return int(match[1]) if match else STANDARD_STREAMS.get(str(path))
