"""Reads a pasted Python list of strings or of lists. It is scanned as text, and never run."""

import re
from collections.abc import Iterator

from tui_dq.level.error import LevelError
from tui_dq.level.foreign import NUMBER
from tui_dq.level.positions import NEWLINE
from tui_dq.level.schema import MAX_SIDE
from tui_dq.level.wording import quoted

# The line of a row, and its text or its cells.
Row = tuple[int, str | list[str]]

NAME = r"""(?:[A-Za-z_][\w.]*\s*=|["'][\w -]*["']\s*:)"""
OPENING = re.compile(rf"""\s*(?:#[ \w][^\r\n]*[\r\n]\s*)*+(?:{NAME}\s*)?(?:[\[(]|b?["'])""")
TOKEN = re.compile(
    rf"""(?P<gap>[\s,]+|#.*)|(?P<name>{NAME})|(?P<open>[\[(])|(?P<close>[\])])"""
    rf"""|b?(?P<quote>["'])(?P<text>.*?)(?P=quote)|(?P<number>{NUMBER})(?![\w.+-])|(?P<other>[^\s,]+)"""
)


def is_list(text: str) -> bool:
    return OPENING.match(text) is not None


def listed_rows(text: str) -> Iterator[Row]:
    """The outer brackets may be left out around strings, and a name may come first, as in `desc = [`."""
    depth, line, is_closed = 0, 1, False
    row_line, cells = 1, list[str]()
    for count, (line, token) in enumerate(_tokens(text)):
        kind = token.lastgroup
        if is_closed:
            raise LevelError(
                f"{quoted(token[0])} follows the list. Keep one map, and nothing else.", "", line
            )
        if kind == "open" and depth < 2:
            depth, row_line, cells = depth + 1, line, []
        elif kind == "close" and depth:
            if depth == 2:
                yield row_line, cells
            depth -= 1
            is_closed = not depth
        elif kind in ("text", "number") and depth == 2:
            cells.append(token[kind])
            if len(cells) > MAX_SIDE:
                raise LevelError(f"This row is past the limit of {MAX_SIDE} cells. Shorten it.", "", line)
        elif kind == "text":
            yield line, token[kind]
        elif kind != "name" or count:
            mend = "Paste a list of strings, or a list of lists of strings and numbers."
            raise LevelError(f"{quoted(token[0])} does not belong here. {mend}", "", line)
    if depth:
        raise LevelError("The list is not closed. End it with ].", "", line)


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    for line, content in enumerate(NEWLINE.split(text), 1):
        yield from ((line, token) for token in TOKEN.finditer(content) if token.lastgroup != "gap")
