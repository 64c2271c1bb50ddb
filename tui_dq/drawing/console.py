"""The commands' output: styled lines and progress bars through Rich, and JSON."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import msgspec
from rich.console import Console
from rich.segment import Segment, Segments

if TYPE_CHECKING:
    from rich.progress import Progress

    from tui_dq.drawing.text import Block

PIPED_WIDTH = 200


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit 1.


def console() -> Console:
    """A Rich console without markup, and very wide if its output goes to a pipe."""
    return _Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else PIPED_WIDTH
    )


def print_blocks(out: Console, blocks: Iterable["Block"]) -> None:
    """Print the blocks with a blank line between them."""
    lines = [line for block in blocks for line in (*block, [])][:-1]
    out.print(Segments(segment for line in lines for segment in (*line, Segment.line())), end="", crop=False)


def progress_bar() -> "Progress":
    """A progress bar on standard error, which is erased when it stops."""
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


def print_json(value: Any) -> None:
    """One line of strict JSON: NaN and the infinities become null."""
    print_json_lines([value])


def print_json_lines(values: Iterable[Any]) -> None:
    lines = [msgspec.json.format(line, indent=0) for line in map(msgspec.json.encode, values)]
    sys.stdout.buffer.write(b"\n".join([*lines, b""]))
