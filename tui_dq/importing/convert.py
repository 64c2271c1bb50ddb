"""Writes another tool's map as a commented level."""

import re
from string import ascii_letters

from tui_dq.importing.finding import find_map
from tui_dq.importing.formats import FORMATS, Format
from tui_dq.importing.parameters import read_parameters
from tui_dq.importing.printed import SEPARATORS, NumberedRow
from tui_dq.level.error import LevelError, SourceError
from tui_dq.level.files import check_plain_text
from tui_dq.level.foreign import NUMBER, format_of
from tui_dq.level.map_text import check_spaces_as_floor, parse_map
from tui_dq.level.schema import BUILT_IN_TILES, MAX_MAGNITUDE, MAX_SIDE
from tui_dq.wording import character_name, quoted

LETTERS = ascii_letters + "".join(filter(str.isalpha, map(chr, range(0xC0, 0x250))))
EXIT_CHARACTERS = [letter for letter in LETTERS if letter not in BUILT_IN_TILES]


def import_map(format_name: str, text: str, filename: str) -> str:
    """The text of a level that is sure to load, or a `LevelError` at a line of `text`."""
    check_plain_text(text, filename)
    source, text = FORMATS[format_name], text.removeprefix("\ufeff")
    exits: dict[float, str] = {}
    try:
        found, tokens = find_map(source, text)
        rows = _rows(source, found, exits)
        settings = source.settings(read_parameters(tokens, source.parameters))
    except LevelError as error:
        other = format_of(text)
        hint = f" It looks like a map for: tui-dq import {other}" if other not in (None, format_name) else ""
        raise LevelError(error.reason + hint, filename, error.line) from None
    drawing = "\n".join(rows)
    tiles = "".join(
        f'"{character}" = {{ actions = [{{ name = "exit", reward = {reward!r}, to = "end" }}] }}\n'
        for reward, character in exits.items()
    )
    heading = f'# A map from {source.title}, with its dynamics. Here "." is floor.'
    return f"{heading}\nmap = '''\n{drawing}\n'''\n\n{settings}{tiles}"


def _rows(source: Format, given: list[NumberedRow], exits: dict[float, str]) -> tuple[str, ...]:
    _check_floor(source, given)
    lines, drawn = [], list[str]()
    for line, row in given:
        if len(drawn) == MAX_SIDE:
            raise LevelError(f"The map is past the limit of {MAX_SIDE} rows. Remove some.", "", line)
        lines.append(line)
        try:
            drawn.append(_redrawn(source, row, exits))
        except SourceError as error:
            raise LevelError(error.reason, "", line) from None
    if not drawn:
        raise LevelError("The map is empty. Paste its rows.", "", 1)
    if not any("S" in row for row in drawn):
        raise LevelError("The map has no start. Draw an S.", "", lines[0])
    try:
        return parse_map("\n".join(drawn), {*BUILT_IN_TILES, *exits.values()})
    except SourceError as error:
        raise _in_source_terms(source, error, lines[error.map_line]) from None


def _check_floor(source: Format, given: list[NumberedRow]) -> None:
    """Spaces that stand for floor are reported before any other character, as they are in a level."""
    rows = [row for _, row in given if isinstance(row, str)]
    if not source.has_exits and len(rows) == len(given):
        try:
            check_spaces_as_floor(rows, SEPARATORS)
        except SourceError as error:
            raise _in_source_terms(source, error, given[error.map_line][0]) from None


def _in_source_terms(source: Format, error: SourceError, line: int) -> LevelError:
    """The error with the format's own character for floor in its fix."""
    return LevelError(error.reason.replace('"."', quoted(next(iter(source.cells)))), "", line)


def _redrawn(source: Format, row: str | list[str], exits: dict[float, str]) -> str:
    """A row in the level's characters. Gaps between single characters are left for `parse_map` to judge."""
    if isinstance(row, str) and not source.has_exits:
        return re.sub(f"[^{SEPARATORS}]", lambda cell: _character(source, cell[0], exits), row)
    if isinstance(row, str):
        row = source.cells_of(row)
    if not row:
        raise SourceError("This row of the map is empty. Remove it.")
    if len(row) > MAX_SIDE:
        raise SourceError(f"This row is past the limit of {MAX_SIDE} cells. Shorten it.")
    return "".join(_character(source, cell, exits) for cell in row)


def _character(source: Format, cell: str, exits: dict[float, str]) -> str:
    if cell in source.cells:
        return source.cells[cell]
    if not (source.has_exits and re.fullmatch(NUMBER, cell)):
        name = character_name(cell) if len(cell) == 1 else quoted(cell)
        raise SourceError(f"{name} is not a cell of {source.title}. Use {source.legend}.")
    if abs(reward := float(cell)) > MAX_MAGNITUDE:
        raise SourceError(
            f"The exit {quoted(cell)} is past the limit of ±{MAX_MAGNITUDE:g}. Make it smaller."
        )
    if reward not in exits:
        if len(exits) == len(EXIT_CHARACTERS):
            raise SourceError(
                f"The map is past the limit of {len(exits)} different exits. Use fewer numbers."
            )
        sign = "+" if reward > 0 else "-" if reward < 0 else "0"
        exits[reward] = EXIT_CHARACTERS[len(exits)] if sign in exits.values() else sign
    return exits[reward]
