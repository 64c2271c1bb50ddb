"""One cell of a map, at any size. Cells are cached by what they show."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, cast

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.maps.arrangement import NUMBER_WIDTH, CellDetail, CellSize
from tui_dq.drawing.styles import Role, Styles, style
from tui_dq.drawing.text import Line, first_fit, shortened, width_of
from tui_dq.world.level.schema import OFFSETS, Direction

ARROWS: dict[str, str] = dict(zip(OFFSETS, "↑→↓←↗↘↙↖∘", strict=True))
ALL_TIED, SOME_TIED, OWN_ACTION = "·", "=", "◆"
AGENT = "●"
MARK_WIDTH = 3  # an arrow in its brackets
# Around an arrow, angle brackets would read as arrowheads.
MARK_BRACKETS = {role: role.value for role in Role} | {Role.EVALUATE: "()"}
Drawn = tuple[tuple[Segment, ...], ...]


class ShownAction(NamedTuple):
    """An action as a cell shows it."""

    name: str
    text: str
    is_greedy: bool
    roles: tuple[Role, ...]


def inner(size: CellSize) -> tuple[int, int]:
    """A cell's width and height, without the hairline on its right."""
    return size.width - (size.width >= 4), size.height


def number_width(size: CellSize, across: int) -> int:
    """How many characters a value may take, with `across` values side by side in a cell."""
    width, height = inner(size)
    if size.detail == CellDetail.EVERY_ACTION:
        return max(5, min((width - 1) // across - 2, 7))
    return max(4, min(width - (height == 1), 7))


@lru_cache(maxsize=64)
def list_columns(names: tuple[str, ...], size: CellSize) -> int:
    """How many columns of these actions fit in a cell, each with its value in two pairs of brackets."""
    return max(inner(size)[0] // (max(map(cell_len, names)) + NUMBER_WIDTH + 4), 1)


def framed(lines: list[Line], size: CellSize, paper: str, is_cursor: bool, styles: Styles) -> Drawn:
    """Centre lines in a cell of this colour, with hairlines to its right and below where there is room."""
    (width, height), scheme = inner(size), styles.scheme
    background = scheme.dim if is_cursor else paper
    lines = [*[[]] * ((height - len(lines)) // 2), *lines, *[[]] * height][:height]
    drawn: list[tuple[Segment, ...]] = []
    for number, line in enumerate(lines, 1):
        spare = width - width_of(line)
        if spare < 0:
            line, spare = Segment.adjust_line_length(line, width), 0
        if is_cursor:
            line = _under_cursor(line, width, _cursor_edges(number, height), styles)
            spare = width - width_of(line)
        if size.width < 4 and len(line) == 1 and line[0].style not in styles.chips and not is_cursor:
            # A large level has thousands of small cells, and each segment has its cost.
            padded = " " * (spare // 2) + line[0].text + " " * (spare - spare // 2)
            drawn.append((Segment(padded, line[0].style),))
            continue
        has_floor_line = number == height > 1 and size.width >= 4
        hairline = style(scheme.paper, background, underline=has_floor_line)
        left = min((spare + size.width - width) // 2, spare)
        ending = Segment(" " * (spare - left) + "▕" * (size.width - width), hairline)
        drawn.append(tuple(each for each in (Segment(" " * left, hairline), *line, ending) if each.text))
    return tuple(drawn)


def _cursor_edges(line: int, height: int) -> str:
    if height == 1 or 1 < line < height:
        return "┃┃"
    return "┏┓" if line == 1 else "┗┛"


def _under_cursor(line: Line, width: int, edges: str, styles: Styles) -> Line:
    """The cursor is a grey frame, and underlines a line that leaves no room for one."""
    spare = width - width_of(line) - 2
    grey = style(styles.scheme.paper, styles.scheme.dim, bold=True, underline=spare < 0)
    line = [
        Segment(text, grey if own is None or own not in styles.chips else own + styles.underlined)
        for text, own, _ in line
    ]
    if spare < 0:
        return line
    return [
        Segment(edges[0] + " " * (spare // 2), grey),
        *line,
        Segment(" " * (spare - spare // 2) + edges[1], grey),
    ]


@lru_cache(maxsize=2**13)
def value_cell(
    text: str,
    policy: str,
    label: str,
    shade: int,
    size: CellSize,
    styles: Styles,
    marks: tuple[tuple[Role, str], ...] = (),
    agent: tuple[Segment, ...] = (),
    is_cursor: bool = False,
) -> Drawn:
    """A value and the greedy arrows, or the arrows alone. `marks` gives each role's arrow or action.

    `label` is the tile's character, and in a tall cell its caption too.
    """
    paper, (width, height) = styles.heat(shade), inner(size)
    plain = styles.on(paper)
    above: list[Line] = [[Segment(text, plain)]] if text and height > 1 else []
    below: list[Line] = []
    if text and height > 2:
        below = [[Segment(label, _label_style(label, paper, styles)), *agent]]
        label, agent = "", ()
    before = [Segment(text, plain)] if text and height == 1 else []
    room = width - width_of(before)
    if marks and (width >= MARK_WIDTH or Role.WRITE in dict(marks)):
        if before and room < MARK_WIDTH:
            before, room = [], width
        signs = _marks(marks, label, agent, room, height - len(above + below), styles)
    else:
        signs = [_policy(policy, label, agent, room, bool(before), paper, styles)]
    if before:
        signs[0][:0] = [Segment(text.rjust(width - max(width_of(signs[0]), 1)), plain)]
    return framed([*above, *signs, *below], size, paper, is_cursor, styles)


def _label_style(label: str, paper: str, styles: Styles) -> Style:
    """Only the start stands out, so that a wind's arrow is not taken for the greedy one."""
    return styles.on(paper, bold=True) if label.startswith("S") else style(styles.scheme.dim, paper)


def _policy(
    policy: str,
    label: str,
    agent: tuple[Segment, ...],
    room: int,
    follows_number: bool,
    paper: str,
    styles: Styles,
) -> Line:
    """The tile's character, the agent and the greedy actions, as far as there is room."""
    # In small cells arrows are not bold and ties are fainter, so that the agent and the marks stand out.
    is_small = not follows_number and room < MARK_WIDTH
    lettering = styles.on(paper, bold=not is_small)
    tie_style = style(styles.scheme.wall if is_small else styles.scheme.dim, paper)
    is_arrows = policy[:1] in ARROWS.values()
    if label and is_small and not (is_arrows or len(policy) == 1):
        policy = ALL_TIED  # The tile's character says more than a sign for its action.
    line = list(agent[:room])
    if label and not follows_number and cell_len(label) + len(line) + (policy != ALL_TIED) <= room:
        line.insert(0, Segment(label, _label_style(label, paper, styles)))
    room -= width_of(line)
    if room < 1 or not policy or ((line or follows_number) and policy == ALL_TIED):
        return line
    if policy == ALL_TIED:
        return [Segment(policy, tie_style)]
    if line and room > cell_len(policy):
        line.append(Segment(" ", lettering))
        room -= 1
    if is_arrows and len(policy) > (room if room >= MARK_WIDTH else 1):
        return [*line, Segment(SOME_TIED, tie_style)]
    if is_arrows or len(policy) == 1:
        return [*line, Segment(policy if cell_len(policy) <= room else OWN_ACTION, lettering)]
    is_readable = not follows_number and room >= min(cell_len(policy), 5)
    return [*line, Segment(shortened(policy, room) if is_readable else OWN_ACTION, lettering)]


def _marks(
    marks: tuple[tuple[Role, str], ...],
    tile: str,
    agent: tuple[Segment, ...],
    room: int,
    lines: int,
    styles: Styles,
) -> list[Line]:
    """Each role's action in its brackets; with less room, only the last roles.

    Where no brackets fit, only what was written is marked, so that colour need not tell roles apart.
    A tile's own action is shown as the `tile`'s character, so that a mark does not hide a goal.
    """
    if cell_len(tile) == 1:
        marks = tuple((role, name if name in ARROWS.values() else f"{tile} {name}") for role, name in marks)
    own = tile if cell_len(tile) == 1 else OWN_ACTION
    signs = [(role, label if cell_len(label) == 1 else own) for role, label in marks]
    if room < MARK_WIDTH:
        written = [Segment(sign, styles.chip[role]) for role, sign in signs if role is Role.WRITE]
        if written and len(agent) >= room:
            return [[Segment(AGENT, styles.chip[Role.WRITE])]]
        return [[*agent, *written]]

    def bracketed(form: Iterable[tuple[Role, str]]) -> Line:
        return [Segment(text.join(MARK_BRACKETS[role]), styles.chip[role]) for role, text in form]

    each_role = bracketed(dict(signs).items())
    forms = [bracketed(marks), bracketed(signs), *(each_role[first:] for first in range(len(each_role)))]
    for chips in (*([*agent, *form] for form in forms), each_role[-1:]):
        flowed: list[Line] = [[]]
        for chip in chips:
            if flowed[-1] and width_of([*flowed[-1], chip]) > room:
                flowed.append([])
            flowed[-1].append(chip)
        if len(flowed) <= lines and all(width_of(line) <= room for line in flowed):
            break
    return flowed


@lru_cache(maxsize=2**11)
def actions_cell(
    entries: tuple[ShownAction, ...],
    hidden: int,
    are_moves: bool,
    label: str,
    shade: int,
    size: CellSize,
    styles: Styles,
    agent: tuple[Segment, ...],
    is_cursor: bool,
) -> Drawn:
    """Every action's value: moves around a compass, and a tile's own actions as a list."""
    paper = styles.heat(shade)
    corner = [Segment(label, styles.on(paper, bold=True)), *agent]
    if are_moves:
        lines = _compass(entries, corner, size, paper, styles)
    else:
        is_long = len(entries) + hidden > size.height
        down = size.height - is_long
        columns = -(-len(entries) // down)
        listed = _listing(entries, inner(size)[0] // columns, paper, styles)
        if columns > 1:  # Lines are centred, so each needs every column.
            blank = Segment(" " * width_of(listed[0]), styles.on(paper))
            listed += [[blank]] * (columns * down - len(listed))
        lines = [list(chain.from_iterable(listed[row::down])) for row in range(min(down, len(listed)))]
        if is_long:
            more = f" +{hidden} more" if hidden else ""
            wordings = [
                [*corner, Segment(words, styles.on(paper))]
                for words in (f" highest first{',' if hidden else ''}{more}", more)
            ]
            lines.append(first_fit(inner(size)[0], wordings))
        elif len(lines) < size.height:
            lines.insert(0, corner)
        elif agent:  # It takes the place of the first line's margin.
            first = lines[0][0]
            lines[0][:1] = [agent[0], Segment(first.text[1:], first.style)]
    return framed(lines, size, paper, is_cursor, styles)


def _compass(
    entries: tuple[ShownAction, ...], corner: Line, size: CellSize, paper: str, styles: Styles
) -> list[Line]:
    (width, height), plain = inner(size), styles.on(paper)
    by_offset = {OFFSETS[cast(Direction, entry.name)]: entry for entry in entries}
    # Diagonal moves, or staying, put three numbers on a line.
    is_crowded = any(bool(down) == bool(across) for down, across in by_offset)
    at = {}
    for offset, entry in by_offset.items():
        room = (width - 1) // 2 if offset[1] else width - 2 * width_of(corner)
        at[offset] = _number(entry, 0 if is_crowded else room, paper, styles)
    greedy = [ARROWS[entry.name] for entry in entries if entry.is_greedy]
    arrow = ALL_TIED if len(greedy) == len(entries) > 1 else SOME_TIED if len(greedy) > 1 else "".join(greedy)
    middle = 0, 0
    if not any(down for down, _ in by_offset):
        # An arrow between two lone numbers would read as a change from one to the other.
        at |= {(-1, across): [Segment(entry.name, plain)] for (_, across), entry in by_offset.items()}
        middle = 1, 0
        at[1, -1], corner = corner, []
    at.setdefault(middle, [Segment(arrow, styles.on(paper, bold=True))])
    lines: list[Line] = []
    if width_of(corner) and at.setdefault((-1, -1), corner) is not corner and height > 3:
        lines.append(corner)
    for down in (-1, 0, 1):
        parts = [at.get((down, across), []) for across in (-1, 0, 1)]
        side = (width - width_of(parts[1])) // 2
        line: Line = []
        for part, room in zip(parts, (side, width - 2 * side, side), strict=True):
            spare = max(room - width_of(part), 0)
            line += [Segment(" " * (spare // 2), plain), *part, Segment(" " * (spare - spare // 2), plain)]
        lines.append(line if parts[0] or parts[2] else parts[1])
        if height >= 7 and down < 1:
            lines.append([])
    return lines


def _listing(entries: tuple[ShownAction, ...], width: int, paper: str, styles: Styles) -> list[Line]:
    longest = max(len(entry.text) for entry in entries) + 2
    name_width = min(max(cell_len(entry.name) for entry in entries), width - longest - 2)
    depth = max(len(entry.roles) for entry in entries)
    extra = depth - 1 if name_width + longest + 2 * depth <= width and depth > 1 else 0
    return [_listed(entry, name_width, longest, extra, paper, styles) for entry in entries]


@lru_cache(maxsize=2**12)
def _listed(
    entry: ShownAction, name_width: int, longest: int, extra: int, paper: str, styles: Styles
) -> Line:
    """An action's name and value, with room for `extra` more pairs of brackets than one."""
    name = set_cell_size(shortened(entry.name, name_width), name_width)
    number = _number(entry, longest + 2 * extra if extra else 0, paper, styles)
    after = extra + 1 - (width_of(number) - len(entry.text)) // 2
    before = longest + 2 * extra - width_of(number) - after
    lettering = styles.on(paper, entry.is_greedy)
    named, margin = Segment(f"{name} " + " " * before, lettering), Segment(" ", lettering)
    line = [margin, named, *number, Segment(" " * after, lettering)]
    return line if entry.roles else list(Segment.simplify(line))


def _number(entry: ShownAction, room: int, paper: str, styles: Styles) -> Line:
    """A value in the brackets of each of its roles, or only of the last if there is no room."""
    if not entry.roles:
        return [Segment(f" {entry.text} ", styles.on(paper, entry.is_greedy))]
    opening, closing = entry.roles, entry.roles[::-1]
    if len(entry.text) + 2 * len(entry.roles) > room:
        opening = closing = closing[:1]
    return [
        *(Segment(role.value[0], styles.chip[role]) for role in opening),
        Segment(entry.text, styles.chip[closing[0]]),
        *(Segment(role.value[1], styles.chip[role]) for role in closing),
    ]
