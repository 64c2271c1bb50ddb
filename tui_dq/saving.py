"""Writes a file so that it is either all new or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tui_dq.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file to write UTF-8 to, with line endings as given. It takes the place of `path` once it is whole."""
    draft = None
    try:
        target = Path(os.path.realpath(path))  # A link stays a link.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                f"Cannot save {str(path)!r}: it is {'read-only' if target.is_file() else 'not a file'}."
            )
        draft = target.parent / f".tui-dq-{secrets.token_hex(6)}.tmp"
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot save {str(path)!r}: {getattr(error, 'strerror', None) or error}.") from None
    finally:
        if draft is not None:
            with suppress(OSError, ValueError):
                draft.unlink()


def save_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)
