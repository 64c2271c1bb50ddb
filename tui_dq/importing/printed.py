"""Reads maps that are drawn as lines of text: in a file, a string, or a program's output."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from tui_dq.level.error import LevelError
from tui_dq.level.foreign import ANNOTATION
from tui_dq.level.map_text import BLANKS

SEPARATORS = BLANKS + ","
PROMPT = re.compile(r"\s*(?:>>>|In \[\d*\]:) ?")
CONTINUATION = re.compile(r"\s*\.\.\.(?::| (?=.*\S))")
RESULT = re.compile(r"^Out ?\[\d+\]:")

# The line of a row, and its text or its cells.
NumberedRow = tuple[int, str | list[str]]
Lines = list[tuple[int, str]]


@dataclass
class Candidate:
    """Rows that may be a map. If they are the map, `error` says why it cannot be read."""

    line: int
    rows: list[NumberedRow]
    error: LevelError | None = None


def drawn_rows(lines: Iterable[tuple[int, str]]) -> list[NumberedRow]:
    """The lines from the first that is drawn on to the last, without colours and Gymnasium's notes."""
    rows = [(line, ANNOTATION.sub("", content)) for line, content in lines]
    drawn = [index for index, (_, content) in enumerate(rows) if content.strip(SEPARATORS)]
    return list(rows[drawn[0] : drawn[-1] + 1]) if drawn else []


def frames(lines: Lines) -> list[Candidate]:
    """Each block of output between blank lines, prompts and lines such as "(Down)"."""
    groups = groupby(drawn_rows(lines), key=lambda row: bool(str(row[1]).strip()))
    blocks = [list(rows) for is_drawn, rows in groups if is_drawn]
    return [Candidate(rows[0][0], rows) for rows in blocks]


def split_session(lines: Lines) -> tuple[str, Lines]:
    """An interactive session as Python without its prompts, and as plain output. Lines keep their numbers."""
    python, output = [], []
    is_input = False
    for line, content in lines:
        prompt = PROMPT.match(content) or (CONTINUATION.match(content) if is_input else None)
        is_input = prompt is not None
        content = content[prompt.end() :] if prompt else RESULT.sub("", content)
        is_python = is_input or re.search(r"""["'\[\]]""", ANNOTATION.sub("", content))
        python.append(content if is_python else "")
        output.append((line, "" if is_python else content))
    return "\n".join(python), output
