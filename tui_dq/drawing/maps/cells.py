"""A cell with one value and its arrow, or the arrow alone. Cells are cached by what they show."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import CellDetail, CellSize
from tui_dq.drawing.styles import Role, Styles, style
from tui_dq.drawing.text import Line, first_fit, space, width_of
from tui_dq.world.level.schema import OFFSETS

ARROWS: dict[str, str] = dict(zip(OFFSETS, "↑→↓←↗↘↙↖∘", strict=True))
ALL_TIED, SOME_TIED, OWN_ACTION = "·", "=", "◆"
AGENT = "●"
MARK_WIDTH = 3  # an arrow in its brackets
Drawn = tuple[tuple[Segment, ...], ...]


def inner(size: CellSize) -> tuple[int, int]:
    """A cell's width and height, without the hairline on its right."""
    return size.width - (size.width >= 4), size.height


def number_width(size: CellSize) -> int:
    """How many characters a value may take."""
    width, height = inner(size)
    if size.detail == CellDetail.EVERY_ACTION:
        return 6
    return max(4, min(width - (height == 1), 7))


def bracketed(text: str, role: Role, styles: Styles) -> Segment:
    return Segment(text.join(role.value), styles.chip[role])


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


def with_gutters(lines: list[Line], size: CellSize, styles: Styles) -> Drawn:
    """A blank column on the right. Below, a blank line if there is one to spare, or else a hairline."""
    if len(lines) < size.height:
        lines.append([space(size.width - 1, styles)])
    else:
        lines[-1] = [
            Segment(text, look + styles.underlined if look and text.isspace() else look)
            for text, look, _ in lines[-1]
        ]
    return tuple((*line, space(1, styles)) for line in lines)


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
    role: Role | None = None,
    agent: tuple[Segment, ...] = (),
    is_cursor: bool = False,
) -> Drawn:
    """A value and its arrows, or the arrows alone. `role` marks the value, or with no room the arrow."""
    paper, (width, height) = styles.heat(shade), inner(size)
    plain = styles.on(paper)
    # In small cells arrows are not bold and ties are fainter, so that the agent and the marks stand out.
    is_small = width < MARK_WIDTH
    if len(policy) > 1 and (height == 1 or len(policy) > width - 3):
        policy = SOME_TIED
    arrow = Segment(policy, styles.on(paper, bold=not is_small))
    if policy in (ALL_TIED, SOME_TIED):
        arrow = Segment(policy, style(styles.scheme.wall if is_small else styles.scheme.dim, paper))
    number = Segment(text, plain)
    if role and text and len(text) + 2 + (height == 1) * (1 + len(agent) + cell_len(label)) <= width:
        number = bracketed(text, role, styles)
    elif role and not is_small:
        arrow = bracketed(policy, role, styles)
        number = Segment("" if height == 1 else text, plain)
    elif role is Role.WRITE:  # Only one role is marked without brackets, so colour need not tell them apart.
        arrow = Segment(AGENT if len(agent) >= width else policy, styles.chip[role])
        agent = agent[: width - 1]
    # Only the start stands out, so that a wind's arrow is not taken for the greedy one.
    tile = Segment(label, styles.on(paper, bold=True) if label == "S" else style(styles.scheme.dim, paper))
    if height == 1 and number.text:
        before = [tile, *agent] if label.isalpha() else [*agent]  # A sign would read as the number's.
        before = first_fit(width - len(number.text) - 1, (before, [*agent], []))
        gap = Segment(" " * (width - width_of(before) - len(number.text) - 1), plain)
        lines = [[*before, gap, number, arrow if policy else Segment(" ", plain)]]
    elif height > 2 and (text or (role and size.detail)):
        room = width - len(agent) - 2 * is_cursor
        name = Segment(set_cell_size(label, room), styles.on(paper, bold=label == "S"))
        lines = [[name, *agent], *[[]] * ((height - 3) // 2), [number], [arrow], *[[]] * height]
        lines = lines[:height]
    else:
        says_little = policy in (ALL_TIED, OWN_ACTION) and not role
        signs = [tile, *agent] if label and says_little else [tile, *agent, arrow]
        lines = [[number], signs] if number.text else [signs]
        if width_of(signs) > width and len(lines) < height:
            lines = [[arrow], [tile, *agent]]
        elif width_of(signs) > width:
            lines[-1] = first_fit(width, ([*agent, arrow], list(agent) if agent and is_small else [arrow]))
        lines = [[each for each in line if each.text] for line in lines]
    return framed(lines, size, paper, is_cursor, styles)
