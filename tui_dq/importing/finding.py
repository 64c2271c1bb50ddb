"""Picks the one map out of a file, a program or a program's output."""

import re

from tui_dq.importing.formats import Format
from tui_dq.importing.printed import PROMPT, Candidate, NumberedRow, drawn_rows, frames, split_session
from tui_dq.importing.program import candidates_in
from tui_dq.importing.tokens import Token, scan
from tui_dq.level.error import LevelError
from tui_dq.level.foreign import ANNOTATION, NUMBER
from tui_dq.level.positions import NEWLINE

STRING = re.compile(r"""'''|(["']).*?\1""")


def find_map(source: Format, text: str) -> tuple[list[NumberedRow], list[Token]]:
    """The map's rows, and the tokens of any program around it."""
    lines = list(enumerate(NEWLINE.split(text), 1))
    if any(PROMPT.match(content) for _, content in lines):
        python, output = split_session(lines)
        tokens = scan(python)
        candidates = [*candidates_in(tokens), *frames(output)]
    elif STRING.search(text):
        tokens = scan(NEWLINE.sub("\n", text))
        candidates = list(candidates_in(_test_file_grid(tokens) or tokens))
    elif ANNOTATION.search(text) or _are_whole_maps(frames(lines)):
        tokens, candidates = [], frames(lines)
    else:
        return drawn_rows(lines), []
    return _only_map(source, candidates), tokens


def _are_whole_maps(blocks: list[Candidate]) -> bool:
    return len(blocks) > 1 and all(len(block.rows) > 1 and _has_start(block) for block in blocks)


def _has_start(candidate: Candidate) -> bool:
    return any("S" in row for _, row in candidate.rows)


def _test_file_grid(tokens: list[Token]) -> list[Token]:
    """The `grid` of a CS188 test file, whose `policy` is drawn in much the same way."""
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return [
        grid for key, sign, grid in triples if (key.text, sign.text, grid.kind) == ("grid", ":", "string")
    ]


def _only_map(source: Format, candidates: list[Candidate]) -> list[NumberedRow]:
    """The same map may appear many times. If none looks like a map, the largest is read for its errors."""
    maps = sorted((each for each in candidates if _looks_like_map(source, each)), key=lambda each: each.line)
    if any(len(each.rows) > 1 and _has_start(each) for each in maps):
        # Beside a whole map, "GH" or ["G", "H"] only lists some kinds of cell.
        maps = [each for each in maps if _has_start(each) or not _is_one_line(_cells(source, each))]
    if not maps:
        maps = [each for each in candidates if len(each.rows) > 1 or each.error or len(candidates) == 1]
        maps = sorted(maps, key=lambda each: -len(each.rows))[:1]
    if not maps:
        raise LevelError("There is no map here. Paste its rows, or a list of them.", "", 1)
    first = _cells(source, maps[0])
    for each in maps:
        if each.error:
            raise each.error
        if _cells(source, each) != first:
            reason = f"This is a second map, after one on line {maps[0].line}. Keep only the one to import."
            raise LevelError(reason, "", each.line)
    return maps[0].rows


def _is_one_line(cells: list[list[str]]) -> bool:
    return len(cells) == 1 or all(len(row) == 1 for row in cells)


def _cells(source: Format, candidate: Candidate) -> list[list[str]]:
    return [source.cells_of(row) if isinstance(row, str) else row for _, row in candidate.rows]


def _looks_like_map(source: Format, candidate: Candidate) -> bool:
    """Most of its cells are the format's, so that a map with a typing error still counts."""
    cells = [cell for row in _cells(source, candidate) for cell in row]
    known = sum(cell in source.cells for cell in cells)
    exits = sum(re.fullmatch(NUMBER, cell) is not None for cell in cells) if source.has_exits else 0
    # One character, a ruled line or a list of numbers is no map.
    is_varied = len(set(cells)) > 1 or len(candidate.rows) > 1
    return known > 0 and is_varied and 2 * (known + exits) > len(cells)
