"""One cell of a map, at any size. Cells are cached by what they show."""

from functools import lru_cache
from typing import NamedTuple, cast

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.maps.arrangement import CellSize, Detail
from tui_dq.drawing.styles import Role, Styles, style
from tui_dq.drawing.text import Line, shortened, width_of
from tui_dq.level.schema import OFFSETS, Direction

# These are one column wide in every locale, which ↑ and ▲ are not.
ARROWS: dict[str, str] = dict(zip(OFFSETS, "▴▸▾◂◹◿◺◸∘", strict=True))
ALL_TIED, SOME_TIED, OWN_ACTION = "·", "+", "∗"
Drawn = tuple[tuple[Segment, ...], ...]


class Entry(NamedTuple):
    """An action as a cell shows it."""

    name: str
    text: str
    is_greedy: bool
    roles: tuple[Role, ...]


def inner(size: CellSize) -> tuple[int, int]:
    """The width and height left beside the line that parts a cell from its right neighbour."""
    return size.width - (size.width >= 4), size.height


def framed(lines: list[Line], size: CellSize, paper: str, is_cursor: bool, styles: Styles) -> Drawn:
    """Centre lines in a cell of this colour, with hairlines to its right and below where there is room."""
    width, height = inner(size)
    background = styles.scheme.text if is_cursor else paper
    lines = [*[[]] * ((height - len(lines)) // 2), *lines, *[[]] * height][:height]
    drawn = []
    for number, line in enumerate(lines, 1):
        spare = width - width_of(line)
        if spare < 0:
            line, spare = Segment.adjust_line_length(line, width), 0
        if is_cursor:
            line = [
                each if each.style in styles.chips else Segment(each.text, styles.cursor) for each in line
            ]
        hairline = style(styles.scheme.paper, background, underline=number == height > 1)
        left = (spare + size.width - width) // 2
        ending = Segment(" " * (spare - left) + "▕" * (size.width - width), hairline)
        drawn.append(tuple(each for each in (Segment(" " * left, hairline), *line, ending) if each.text))
    return tuple(drawn)


@lru_cache(maxsize=2**13)
def value_cell(
    text: str,
    policy: str,
    marks: tuple[tuple[Role, str], ...],
    shade: int,
    size: CellSize,
    is_cursor: bool,
    styles: Styles,
) -> Drawn:
    """A value and the greedy arrows, or the arrow alone. `marks` gives each role's arrow or action."""
    paper, (width, height) = styles.heat(shade), inner(size)
    plain, bold = styles.on(paper), styles.on(paper, bold=True)
    has_value = size.detail == Detail.VALUE
    room = width - (len(text) if has_value and height == 1 else 0)
    if has_value and height == 1 and policy[:1] not in ARROWS.values():
        room = 1  # A name would run into the number.
    if marks:
        arrows = _chips(marks, room, styles)
    elif policy == ALL_TIED:
        arrows = [Segment(policy, style(styles.scheme.dim, paper))]
    elif cell_len(policy) <= room or (room >= 5 and policy[0] not in ARROWS.values()):
        arrows = [Segment(shortened(policy, room), bold)]
    else:
        arrows = [Segment(SOME_TIED if policy[0] in ARROWS.values() else OWN_ACTION, bold)]
    if has_value and height == 1:
        lines = [[Segment(text.rjust(width - width_of(arrows)), plain), *arrows]]
    else:
        lines = [[Segment(text, plain)], arrows][: 1 + bool(policy)] if has_value else [arrows]
    return framed(lines, size, paper, is_cursor, styles)


def _chips(marks: tuple[tuple[Role, str], ...], room: int, styles: Styles) -> Line:
    """Each role's action in its brackets; with less room, bare; with none, the last role alone."""
    signs = [(role, label if cell_len(label) == 1 else OWN_ACTION) for role, label in marks]
    for chips in (
        [(role, role.value[0] + label + role.value[1]) for role, label in marks],
        [(role, role.value[0] + sign + role.value[1]) for role, sign in signs],
        signs,
        signs[-1:],
    ):
        line = [Segment(text, styles.chip[role]) for role, text in chips]
        if width_of(line) <= room:
            break
    return line


def number_width(size: CellSize, across: int) -> int:
    width, height = inner(size)
    if size.detail == Detail.EVERY_ACTION:
        return max(5, min((width - 1) // across - 2, 7))
    return max(4, min(width - (height == 1), 7))


@lru_cache(maxsize=2**11)
def actions_cell(
    entries: tuple[Entry, ...],
    hidden: int,
    are_moves: bool,
    shade: int,
    size: CellSize,
    is_cursor: bool,
    styles: Styles,
) -> Drawn:
    """Every action's value: moves around a compass, and a tile's own actions as a list."""
    paper, (width, height) = styles.heat(shade), inner(size)
    plain = styles.on(paper)

    def number(entry: Entry) -> Line:
        if not entry.roles:
            return [Segment(f" {entry.text} ", styles.on(paper, entry.is_greedy))]
        first, last = entry.roles[0], entry.roles[-1]
        return [
            Segment(first.value[0], styles.chip[first]),
            Segment(entry.text + last.value[1], styles.chip[last]),
        ]

    def spread(parts: list[Line], widths: list[int]) -> Line:
        line: Line = []
        for part, room in zip(parts, widths, strict=True):
            spare = max(room - width_of(part), 0)
            line += [Segment(" " * (spare // 2), plain), *part, Segment(" " * (spare - spare // 2), plain)]
        return line

    lines: list[Line] = []
    if not are_moves:
        longest = max(len(entry.text) for entry in entries) + 2
        name_width = min(max(cell_len(entry.name) for entry in entries), width - longest - 2)
        for entry in entries:
            name = set_cell_size(shortened(entry.name, name_width), name_width)
            name += " " * (longest - len(entry.text) - 2)
            lines.append([Segment(f" {name} ", styles.on(paper, entry.is_greedy)), *number(entry)])
        if hidden:
            lines.append([Segment(f"+{hidden} more", plain)])
        return framed(lines, size, paper, is_cursor, styles)

    at = {OFFSETS[cast(Direction, entry.name)]: number(entry) for entry in entries}
    greedy = [ARROWS[entry.name] for entry in entries if entry.is_greedy]
    arrow = ALL_TIED if len(greedy) == len(entries) > 1 else SOME_TIED if len(greedy) > 1 else "".join(greedy)
    at.setdefault((0, 0), [Segment(arrow, styles.on(paper, bold=True))])
    for down in (-1, 0, 1):
        parts = [at.get((down, across), []) for across in (-1, 0, 1)]
        side = (width - width_of(parts[1])) // 2
        line = spread(parts, [side, width - 2 * side, side]) if parts[0] or parts[2] else parts[1]
        lines.append(line)
        if height >= 7 and down < 1:
            lines.append([])
    return framed(lines, size, paper, is_cursor, styles)


@lru_cache(maxsize=2**11)
def tile_cell(
    character: str,
    caption: str,
    visitors: tuple[tuple[str, Style], ...],
    paper: str,
    size: CellSize,
    is_cursor: bool,
    styles: Styles,
) -> Drawn:
    """A tile as it is drawn in the level, with markers and paths on it."""
    width, height = inner(size)
    character = character if cell_len(character) <= width else "?"
    colour = styles.scheme.faint if paper == styles.scheme.wall else styles.scheme.text
    name = [Segment(character, style(colour, paper, bold=True))] if character else []
    if caption and cell_len(character) + 1 + cell_len(caption) <= width:
        name.append(Segment(" " * bool(character) + caption, style(styles.scheme.dim, paper)))
    marks = [Segment(text, marker) for text, marker in visitors]
    if width_of(marks) > width:
        marks = [Segment(text.strip(), marker) for text, marker in visitors]
    if height > 1:
        lines = [name, marks]
    else:
        lines = [name + marks if width_of(name + marks) <= width else marks or name]
    return framed(lines, size, paper, is_cursor, styles)
