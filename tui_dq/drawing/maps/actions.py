"""Cells that show every action's value, each on its own tint: moves as a compass, other actions as a list."""

import re
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple, cast

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.maps.arrangement import CellSize, list_shape
from tui_dq.drawing.maps.cells import ARROWS, OWN_ACTION, Drawn, bracketed, with_gutters
from tui_dq.drawing.maps.scale import NO_ROOM
from tui_dq.drawing.styles import Role, Styles, style
from tui_dq.drawing.text import Line, first_fit, shortened, width_of
from tui_dq.world.level.schema import OFFSETS, Direction

Offset = tuple[int, int]
TALL = 5  # A compass of this many lines has a free line on each side of its middle.


class ShownAction(NamedTuple):
    name: str
    value: float
    text: str
    shade: int
    is_greedy: bool
    role: Role | None
    path: int | None  # the learner whose greedy path takes this action

    def lettering(self, styles: Styles) -> Style:
        if self.path is not None:
            return styles.badge(self.path)
        if self.shade or self.is_greedy:
            return styles.on(styles.heat(self.shade), self.is_greedy)
        return style(styles.scheme.dim, styles.heat(0))

    def number(self, styles: Styles) -> Segment:
        if self.role:
            return bracketed(self.text, self.role, styles)
        return Segment(self.text, self.lettering(styles))


@lru_cache(maxsize=2**11)
def compass_cell(
    actions: tuple[ShownAction, ...],
    label: str,
    markers: tuple[Segment, ...],
    size: CellSize,
    is_cursor: bool,
    styles: Styles,
) -> Drawn:
    """Each move's value on its side of the cell, and an arrow by those that are greedy."""
    width, height = size.body
    moves = {OFFSETS[cast(Direction, action.name)]: action for action in actions}
    tints = {offset: _blank(styles.heat(action.shade), styles) for offset, action in moves.items()}
    sectors = _sectors(tuple(moves), width, height)
    grid = [[(" ", tints[offset]) for offset in row] for row in sectors]

    def put(y: int, x: int, part: Segment) -> None:
        characters = [each for character in part.text for each in (character, "")[: cell_len(character)]]
        grid[y][x : x + len(characters)] = [(each, part.style or styles.text) for each in characters]

    if is_cursor:
        for y, corners in ((0, "┏┓"), (height - 1, "┗┛")):
            put(y, 0, Segment(corners[0], styles.cursor))
            put(y, width - 1, Segment(corners[1], styles.cursor))
    has_corners = _has_three_across(tuple(moves))
    signs = height // 2 - 1 if has_corners else 0
    put(signs, is_cursor, Segment(label, styles.on(styles.heat(moves[sectors[signs][0]].shade), bold=True)))

    spare = _fit_middle_line(moves, width)
    for (down, across), action in moves.items():
        number, y = action.number(styles), (0, height // 2, height - 1)[down + 1]
        length = len(number.text)
        inset = int(width >= 17 and not action.role and not has_corners) or int(is_cursor and bool(down))
        x = (inset, (width - length) // 2, width - length - inset)[across + 1]
        if action.is_greedy or action.path is not None:
            arrow = Segment(ARROWS[action.name], action.lettering(styles))
            if has_corners or (down and height < TALL):
                put(y, x - 1 if across > 0 else x + length, arrow)
            elif down:
                put(y - down, width // 2, arrow)
            elif height >= TALL:
                put(y + 1, 1 + inset if across < 0 else width - 2 - inset, arrow)
            elif spare > 2 * inset:
                put(y, x - 1 if across > 0 else x + length, arrow)
                spare -= 1
        put(y, x, number)
    for count, marker in enumerate(markers, 1):
        put(signs, width - count, marker)
    lines = [
        [Segment("".join(map(itemgetter(0), run)), look) for look, run in groupby(row, itemgetter(1))]
        for row in grid
    ]
    return with_gutters(lines, size, styles)


def _fit_middle_line(moves: dict[Offset, ShownAction], width: int) -> int:
    """Shorten the values on the middle line until a space parts them. Returns the columns left over.

    They lose a decimal first, and a mark's bracket may stand in for the space. Then the least important
    lose their fractions, and at last are left out.
    """
    line = [offset for offset in moves if not offset[0]]
    line.sort(key=lambda at: (moves[at].role is Role.WRITE, bool(moves[at].role), moves[at].is_greedy))

    def spare() -> int:
        return width + 1 - sum(len(moves[at].text) + 2 * bool(moves[at].role) + 1 for at in line)

    if spare() < 0:
        moves.update({at: moves[at]._replace(text=_less_precise(moves[at])) for at in line})
    for shorten in (_whole_number, lambda _: NO_ROOM):
        for at in line:
            if spare() < -any(moves[each].role for each in line):
                moves[at] = moves[at]._replace(text=shorten(moves[at]))
    return spare()


def _less_precise(action: ShownAction) -> str:
    """One decimal fewer, unless that leaves none, or only zeros."""
    if not (match := re.fullmatch(r"-?\d+\.\d(\d+)", action.text)):
        return action.text
    shorter = f"{action.value:.{len(match[1])}f}"
    return shorter if float(shorter) else action.text


def _whole_number(action: ShownAction) -> str:
    return f"{action.value:.0f}" if re.fullmatch(r"-?[1-9]\d*\.\d+", action.text) else action.text


def _blank(tint: str, styles: Styles) -> Style:
    """Its ink is the paper's, so that an underline parts the cell from the one below."""
    return style(styles.scheme.paper, tint)


def _has_three_across(offsets: tuple[Offset, ...]) -> bool:
    return any(bool(down) == bool(across) for down, across in offsets)


@lru_cache(maxsize=32)
def _sectors(offsets: tuple[Offset, ...], width: int, height: int) -> list[list[Offset]]:
    """For each character of a cell, the move whose side is nearest. Four moves make four triangles."""
    ranked = sorted(offsets, key=lambda to: abs(to[0]))  # The middle line goes to left and right.
    reach = 2 / 3 if _has_three_across(offsets) else 1

    def nearest(y: int, x: int) -> Offset:
        down, across = (2 * y + 1) / height - 1, (2 * x + 1) / width - 1
        return min(ranked, key=lambda to: (reach * to[0] - down) ** 2 + (reach * to[1] - across) ** 2)

    return [[nearest(y, x) for x in range(width)] for y in range(height)]


@lru_cache(maxsize=2**8)
def list_cell(
    actions: tuple[ShownAction, ...],
    hidden: int,
    label: str,
    markers: tuple[Segment, ...],
    size: CellSize,
    is_cursor: bool,
    styles: Styles,
) -> Drawn:
    """A line for the tile, then one for each action, in as many columns as that takes."""
    (width, height), floor = size.body, styles.heat(actions[0].shade if len(actions) == 1 else 0)
    rows, _ = list_shape(len(actions) + hidden, size)
    columns = -(-len(actions) // rows)
    rows, pitch = -(-len(actions) // columns), width // columns
    digits = max(len(action.text) for action in actions) + 2
    room = max(pitch - digits - 1, 0)
    names = [action.name if len(actions) + hidden > 1 else "" for action in actions]
    stem = names[0].rpartition(" ")[0]
    if max(map(cell_len, names)) > room and all(name.startswith(f"{stem} ") for name in names):
        label, names = f"{label} {stem}", [name.removeprefix(f"{stem} ") for name in names]
    entries = [
        _listed(action, shortened(name, room) if room > 1 else "", pitch, styles)
        for action, name in zip(actions, names, strict=True)
    ]
    heading = styles.cursor if is_cursor else styles.on(floor, bold=True)
    notes = [f" highest first, +{hidden} more", f" +{hidden} more", ""] if hidden else [""]
    room = width - len(markers)
    [title] = first_fit(room, ([Segment("┏" * is_cursor + label + note, heading)] for note in notes))
    lines = [[Segment(set_cell_size(title.text, room), heading), *markers]]
    lines += [list(chain.from_iterable(entries[row::rows])) for row in range(rows)]
    lines += [[] for _ in range(height - len(lines))]
    filled = [[*line, Segment(" " * (width - width_of(line)), _blank(floor, styles))] for line in lines]
    return with_gutters(filled, size, styles)


@lru_cache(maxsize=2**12)
def _listed(action: ShownAction, name: str, width: int, styles: Styles) -> Line:
    lettering = action.lettering(styles)
    number = action.number(styles) if action.role else Segment(f"{action.text} ", lettering)
    sign = OWN_ACTION if action.is_greedy else " "
    before = Segment(set_cell_size(sign + name, max(width - len(number.text), 0)), lettering)
    return Segment.adjust_line_length([before, number], width)
