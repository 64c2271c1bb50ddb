"""Standard output for people and for programs."""

import sys
from collections.abc import Iterable
from typing import Any

import msgspec
from rich.console import Console

PIPE_WIDTH = 200


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit 1.


def console() -> Console:
    """A Rich console without markup, and very wide if its output goes to a pipe."""
    return _Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else PIPE_WIDTH
    )


def print_json(value: Any) -> None:
    """One line of strict JSON: NaN and the infinities become null."""
    print_json_lines([value])


def print_json_lines(values: Iterable[Any]) -> None:
    lines = [msgspec.json.format(line, indent=0) for line in map(msgspec.json.encode, values)]
    sys.stdout.buffer.write(b"\n".join([*lines, b""]))
