"""Reads the drawn map into rows with one character for each cell."""

import re
from collections import Counter
from collections.abc import Collection

from tui_dq.level.error import Fault
from tui_dq.level.positions import NEWLINE
from tui_dq.level.schema import MAX_SIDE
from tui_dq.level.wording import character_name, is_visible, quoted

# Web pages and word processors put no-break spaces for spaces.
BLANKS = " \t\u00a0\u202f"
SEPARATOR_NAMES = {",": "comma", "\t": "tab"}


def parse_map(text: str, tiles: Collection[str]) -> tuple[str, ...]:
    """A comma separates cells, unless it is one of the `tiles`."""
    separators = BLANKS if "," in tiles else BLANKS + ","
    lines = NEWLINE.split(text)
    drawn = [bool(line.strip(separators)) for line in lines]
    if not any(drawn):
        raise Fault("The map is empty. Draw at least a start, as in S.G.")
    first = drawn.index(True)
    lines = lines[first : len(lines) - drawn[::-1].index(True)]
    try:
        _check_height(lines)
        _check_characters(lines, tiles, separators)
        rows = without_separators([line.strip(BLANKS) for line in lines], separators)
        _check_widths(rows)
        _check_margins(lines)
    except Fault as fault:
        fault.map_line += first
        raise
    return tuple(rows)


def _fault(reason: str, row: int, column: int | None = None) -> Fault:
    return Fault(reason, map_line=row, cell=None if column is None else (row, column))


def _check_height(lines: list[str]) -> None:
    if len(lines) > MAX_SIDE:
        raise _fault(f"The map has {len(lines):,} rows, and the limit is {MAX_SIDE}. Remove some.", MAX_SIDE)


def _check_characters(lines: list[str], tiles: Collection[str], separators: str) -> None:
    dropped = str.maketrans("", "", separators)
    for row, line in enumerate(lines):
        cells = line.translate(dropped)
        if not cells:
            raise _fault('There is a blank line inside the map. Remove it, or draw its floor as ".".', row)
        for character in dict.fromkeys(cells):
            if character not in tiles:
                column = cells.index(character)
                reason = f"{character_name(character)} at cell [{row}, {column}] is not a tile."
                raise _fault(f"{reason} {_mend(character, cells, tiles)}", row, column)


def _mend(character: str, cells: str, tiles: Collection[str]) -> str:
    if not is_visible(character):
        return "Remove it."
    if re.match("#.*[a-z]{2}", cells[:MAX_SIDE]):
        return 'If this line is a comment, remove it: in a map, "#" is a wall.'
    if character.swapcase() in tiles:
        return f"Tiles are case-sensitive: did you mean {quoted(character.swapcase())}?"
    if character in ";|\"'":
        return "Write the cells without quotes, and with nothing, a space, a tab or a comma between them."
    return "Use . # S G or H, or define it under [tiles] in a .toml level."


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
        raise _fault(f'{reason}, and draw floor as ".".', row)
    gaps = [(separated[row], row, found) for row, text in enumerate(rows) if (found := gap.search(text))]
    _, row, found = min(gaps)
    name = SEPARATOR_NAMES.get(found[0], "space")
    reason = (
        f'A {name} is not a cell. Draw floor as ".", or put exactly one {name} between every two cells '
        "of every row, and none at its ends."
    )
    raise _fault(reason, row, found.start())


def _is_separated(row: str, separators: str) -> bool:
    return len(row) % 2 == 1 and not row[1::2].strip(separators) and set(row[::2]).isdisjoint(separators)


def _check_widths(rows: list[str]) -> None:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for row, width in enumerate(map(len, rows)):
        if width > MAX_SIDE:
            raise _fault(f"This row has {width:,} cells, and the limit is {MAX_SIDE}. Shorten it.", row)
        if width != usual:
            reason = f"This row is {width} wide, but the map is {usual:,} wide. Make every row the same width"
            raise _fault(f'{reason}, with "." for floor.', row, min(width - 1, usual))


def _check_margins(lines: list[str]) -> None:
    """Uneven indentation is harmless, unless its spaces fill out a rectangle and so look like floor."""
    indents = [len(line) - len(line.lstrip(BLANKS)) for line in lines]
    if len(set(indents)) > 1 and len(set(map(len, lines))) == 1:
        reason = (
            'This row begins with a space that looks like a cell. Draw floor as ".", or line the rows up.'
        )
        raise _fault(reason, indents.index(max(indents)), 0)
