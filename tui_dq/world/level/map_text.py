"""Reads the drawn map into rows with one character for each cell."""

import re
from collections import Counter
from collections.abc import Collection

from tui_dq.support.words import character_name, did_you_mean, is_visible, quoted
from tui_dq.world.level.schema import MAX_SIDE
from tui_dq.world.level.source import NEWLINE, SourceError

# Web pages and word processors put no-break spaces for spaces.
BLANKS = " \t\u00a0\u202f"
SEPARATOR_NAMES = {",": "comma", "\t": "tab"}


def parse_map(text: str, tiles: Collection[str]) -> tuple[str, ...]:
    """The map's rows, without separators. A comma is a separator, unless it is one of the `tiles`."""
    separators = BLANKS if "," in tiles else BLANKS + ","
    lines = NEWLINE.split(text)
    drawn = [bool(line.strip(separators)) for line in lines]
    if not any(drawn):
        raise SourceError("The map is empty. Draw at least a start, as in S.G.")
    first = drawn.index(True)
    lines = lines[first : len(lines) - drawn[::-1].index(True)]
    try:
        _check_height(lines)
        _check_blank_lines(lines, separators)
        try:
            check_spaces_as_floor(lines, separators)
            rows = without_separators([line.strip(BLANKS) for line in lines], separators)
        except SourceError:
            # An unknown character, as in a title, may be the real cause. Its column is not known here.
            if not _is_rectangle(lines):
                cells = [re.sub(f"[{separators}]", "", line) for line in lines]
                _check_characters(cells, tiles, has_columns=False)
            raise
        _check_margins(lines, rows)
        _check_characters(rows, tiles, has_columns=True)
        _check_widths(rows)
    except SourceError as error:
        error.map_line += first
        raise
    return tuple(rows)


def _map_error(reason: str, row: int, column: int | None = None) -> SourceError:
    return SourceError(reason, map_line=row, cell=None if column is None else (row, column))


def _check_height(lines: list[str]) -> None:
    if len(lines) > MAX_SIDE:
        raise _map_error(
            f"The map has {len(lines):,} rows, and the limit is {MAX_SIDE}. Remove some.", MAX_SIDE
        )


def _check_blank_lines(lines: list[str], separators: str) -> None:
    for row, line in enumerate(lines):
        if not line.strip(separators):
            raise _map_error(
                'There is a blank line inside the map. Remove it, or draw its floor as ".".', row
            )


def _check_characters(rows: list[str], tiles: Collection[str], has_columns: bool) -> None:
    for row, cells in enumerate(rows):
        for character in dict.fromkeys(cells):
            if character not in tiles:
                column = cells.index(character) if has_columns else None
                place = f" at cell [{row}, {column}]" if has_columns else ""
                reason = f"{character_name(character)}{place} is not a tile."
                raise _map_error(f"{reason} {_advice(character, cells, tiles)}", row, column)


def _advice(character: str, cells: str, tiles: Collection[str]) -> str:
    if not is_visible(character):
        return "Remove it."
    if re.match("#.*[a-z]{2}", cells[:MAX_SIDE]):
        return 'If this line is a comment, remove it: in a map, "#" is a wall.'
    if character.swapcase() in tiles:
        return f"Tiles are case-sensitive. {did_you_mean(quoted(character.swapcase()))}"
    if character in ";|\"'":
        return "Write the cells without quotes, and with nothing, a space, a tab or a comma between them."
    return "Use . # S G or H, or define it under [tiles] in a .toml level."


def _is_rectangle(lines: list[str]) -> bool:
    return len(lines) > 1 and len(set(map(len, lines))) == 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(BLANKS))


def check_spaces_as_floor(lines: list[str], separators: str) -> None:
    """Refuse spaces that stand for floor: they fill out a rectangle that has a row with no gaps."""
    bodies = [line.strip(BLANKS) for line in lines]
    has_solid_row = any(len(body) > 1 and set(body).isdisjoint(separators) for body in bodies)
    if _is_rectangle(lines) and has_solid_row and any(" " in body for body in bodies):
        margin = min(map(_indent, lines))
        row = next(row for row, line in enumerate(lines) if " " in line[margin:].rstrip(BLANKS))
        reason = 'A space is not a cell. Draw floor as ".", in place of each space in the map.'
        raise _map_error(reason, row, lines[row].index(" ", margin) - margin)


def without_separators(rows: list[str], separators: str) -> list[str]:
    gap = re.compile(f"[{separators}]")
    if not any(gap.search(row) for row in rows):
        return rows
    tight = [row.replace(", ", ",") for row in rows] if "," in separators else rows
    separated = [_is_separated(row, separators) for row in tight]
    if all(separated):
        return [row[::2] for row in tight]
    # The style of most rows is taken to be the one that was meant.
    if sum(separated) * 2 > len(rows):
        row = separated.index(False)
        reason = "This row is not spaced like the others. Put one space, tab or comma between every two cells"
        raise _map_error(f'{reason}, and draw floor as ".".', row)
    gaps = [(separated[row], row, found) for row, text in enumerate(rows) if (found := gap.search(text))]
    _, row, found = min(gaps)
    name = SEPARATOR_NAMES.get(found[0], "space")
    reason = (
        f'A {name} is not a cell. Draw floor as ".", or put exactly one {name} between every two cells '
        "of every row, and none at its ends."
    )
    raise _map_error(reason, row, found.start())


def _is_separated(row: str, separators: str) -> bool:
    return len(row) % 2 == 1 and not row[1::2].strip(separators) and set(row[::2]).isdisjoint(separators)


def _check_widths(rows: list[str]) -> None:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for row, width in enumerate(map(len, rows)):
        if width > MAX_SIDE:
            raise _map_error(f"This row has {width:,} cells, and the limit is {MAX_SIDE}. Shorten it.", row)
        if width != usual:
            reason = f"This row is {width} wide, but the map is {usual:,} wide. Make every row the same width"
            raise _map_error(f'{reason}, with "." for floor.', row, min(width - 1, usual))


def _check_margins(lines: list[str], rows: list[str]) -> None:
    """Uneven indentation is harmless, unless it fills out a rectangle or a short row, as floor would."""
    indents, widths = list(map(_indent, lines)), list(map(len, rows))
    widest = max(widths)
    margin = min(indent for indent, width in zip(indents, widths, strict=True) if width == widest)
    is_rectangle = _is_rectangle(lines)
    for row, (indent, width) in enumerate(zip(indents, widths, strict=True)):
        if (is_rectangle and indent > min(indents)) or (width < widest and indent > margin):
            reason = "This row begins with a space that looks like a cell."
            raise _map_error(f'{reason} Draw floor as ".", or line the rows up.', row, 0)
