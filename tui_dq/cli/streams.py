"""Sets up the standard streams: their encoding, --ascii, and what happens if one is closed or fails."""

import codecs
import errno
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import TextIOWrapper
from typing import cast

import click

from tui_dq.drawing.ascii import ASCII_ENCODING, ASSIGN

STAND_INS = {
    "a": "α", "b": "β", "d": "δ", "p": "π", "S": "Σ", "e": "ε", "g": "γ", "x": "×✗", "~": "±…≈", "8": "∞",
    "*": "◆◈†", "+": "✓", "o": "∘○", "@": "●", "O": "↻", "_": "␣▁", ".": "·╌", " ": "\N{NO-BREAK SPACE}",
    "^": "↑▴▲", "v": "√↓▾▼", "<": "←◂≤", ">": "→▸≥", "/": "↗↙╱", "\\": "↖↘", "-": "−–─▔", "=": "━",
    "|": "│┃▕▏▌▎▊", '"': "“”", "'": "‘’′",
}  # fmt: skip
BRAILLE, TOP_DOTS, BOTTOM_DOTS = 0x2800, 0x09, 0xE4
ASCII = codecs.lookup("ascii")
PLAIN = codecs.CodecInfo(
    ASCII.encode, ASCII.decode, incrementalencoder=ASCII.incrementalencoder, name=ASCII_ENCODING
)


def ascii_option() -> click.Option:
    return click.Option(
        ["--ascii"],
        is_flag=True,
        is_eager=True,
        expose_value=False,
        envvar="TUI_DQ_ASCII",
        callback=_set_encoding,
        help="Draw with ASCII characters only.",
    )


def _set_encoding(context: click.Context, _: click.Parameter, only_ascii: bool) -> None:
    """Set the encoding of the standard streams, which both the commands and Textual write to."""
    codecs.register({PLAIN.name: PLAIN}.get)
    codecs.register_error("stand-in", _replace_with_ascii)
    if only_ascii or context.parent is None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(encoding=PLAIN.name if only_ascii else "utf-8", errors="stand-in")


def _replace_with_ascii(error: UnicodeError) -> tuple[str, int]:
    failed = cast(UnicodeEncodeError, error)
    text = failed.object[failed.start : failed.end].replace(ASSIGN, ":=")
    return "".join(each if each.isascii() else stand_in(each) for each in text), failed.end


@cache
def stand_in(character: str) -> str:
    """The ASCII that is drawn in place of a character."""
    from rich.cells import cell_len

    if plain := next((plain for plain, fancy in STAND_INS.items() if character in fancy), None):
        return plain
    if 0 <= (dots := ord(character) - BRAILLE) < 256:
        if dots & TOP_DOTS:
            return ":" if dots & BOTTOM_DOTS else "'"
        return "." if dots & BOTTOM_DOTS else "-"
    kind = unicodedata.name(character, "")
    if kind.startswith("BOX DRAWINGS") or "BLOCK" in kind:
        return "+" if kind.startswith("BOX") else "#"
    letter = unicodedata.normalize("NFD", character)[0]
    return letter if letter.isascii() else "?" * cell_len(character)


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
