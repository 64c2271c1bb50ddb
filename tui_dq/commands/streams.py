"""Standard streams that are closed, or that fail."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click


def replace_closed_streams() -> None:
    """Replace the streams that Python set to None: writing output then fails, and messages are dropped."""
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8")


@contextmanager
def output_errors() -> Iterator[None]:
    """Exit 0 if the output's reader has left, and 1 with the cause if the output cannot be written."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_broken_pipe(error):
            raise click.exceptions.Exit from None
        cause = "Standard output is closed." if error.errno == errno.EBADF else str(error)
        raise click.ClickException(cause) from None


def _is_broken_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
