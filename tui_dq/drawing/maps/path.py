"""A greedy path as a band of the learner's colour, and its outcome in words."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import CellSize
from tui_dq.drawing.maps.cells import ARROWS, OWN_ACTION, Drawn, framed, inner
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Line
from tui_dq.runs.greedy_path import GreedyPath, PathEnd
from tui_dq.support.words import counted
from tui_dq.world.level.schema import OFFSETS
from tui_dq.world.world import Cell, World

LOOP, UNDECIDED = "↻", "?"


class PathCell(NamedTuple):
    learner: int
    signs: tuple[str, ...]  # the last is kept where there is room for one only
    action: int | None  # the one that the path takes here
    links: frozenset[Cell]  # the offsets of the neighbours that the band runs to


def path_cells(world: World, path: GreedyPath, learner: int) -> dict[Cell, PathCell]:
    start = world.cell(path.start)
    signs: dict[Cell, tuple[str, ...]] = {start: (world.level.rows[start[0]][start[1]],)}
    links: dict[Cell, set[Cell]] = {}
    for step in path.steps:
        here = world.cell(step.state)
        sign = OWN_ACTION
        if world.has_moves[step.state]:
            move = world.ways[step.action]
            sign = ARROWS[move]
            if step.landing == here:  # A bump runs up to the wall.
                links.setdefault(here, set()).add(OFFSETS[move])
        signs[here] = (*signs.get(here, ()), sign)
        while here != step.landing:  # Wind can carry a move over several cells.
            down, across = ((to > at) - (to < at) for at, to in zip(here, step.landing, strict=True))
            links.setdefault(here, set()).add((down, across))
            here = here[0] + down, here[1] + across
            links.setdefault(here, set()).add((-down, -across))
    if path.end in (PathEnd.LOOP, PathEnd.TIE):
        last = world.cell(path.steps[-1].next) if path.steps else start
        signs[last] = (*signs.get(last, ()), LOOP if path.end is PathEnd.LOOP else UNDECIDED)
    taken = {world.cell(step.state): step.action for step in path.steps}
    return {
        cell: PathCell(learner, signs.get(cell, ()), taken.get(cell), frozenset(links.get(cell, ())))
        for cell in {*signs, *links}
    }


@lru_cache(maxsize=2**10)
def path_cell(
    part: PathCell,
    text: str,
    shade: int,
    size: CellSize,
    styles: Styles,
    agent: tuple[Segment, ...],
    is_cursor: bool,
) -> Drawn:
    """The band from the middle of a cell to its links, with the value beside the band or else on it."""
    paper, band = styles.heat(shade), styles.badge(part.learner)
    width, height = size.width, size.height
    thickness = 3 if width >= 7 else 2 if width >= 4 else 1
    middle, left = max((height - 1) // 2, min(height - 1, 1)), (width - thickness) // 2
    words = _fitting((*part.signs, *(each.text for each in agent)), inner(size)[0])
    if height == 1 and text and len(text) + cell_len(words) <= inner(size)[0]:
        words = text + words
    spans: dict[int, list[tuple[int, int]]] = {middle: [(left, left + thickness)]}
    for down, across in part.links:
        rows = {-1: range(middle), 0: range(0), 1: range(middle + 1, height)}[down]
        edge = {-1: 0, 0: left, 1: width - thickness}[across]
        for row in rows:
            first = left + (edge - left) * abs(row - middle) // len(rows)
            spans.setdefault(row, []).append((first, first + thickness))
        if not rows:
            spans[middle].append((edge, edge + thickness))
    lines: list[Line] = [[] for _ in range(height)]
    on_band = {middle: words}
    if free := [row for row in (middle - 1, middle + 1) if 0 <= row < height and row not in spans]:
        lines[free[0]] = [Segment(text, styles.on(paper))]
    elif height > 1:
        on_band[middle - 1] = text
    starts = {}
    for row, label in on_band.items():
        centred = left + (thickness - cell_len(label) + 1) // 2
        starts[row] = max(min(centred, inner(size)[0] - cell_len(label)), 0)
        spans[row].append((starts[row], starts[row] + cell_len(label)))
    drawn = list(framed(lines, size, paper, is_cursor, styles))
    for row, parts in spans.items():
        first, last = min(parts)[0], max(end for _, end in parts)
        inside = " " * (last - first)
        if row in on_band:
            inside = set_cell_size(" " * (starts[row] - first) + on_band[row], last - first)
        before, _, after = Segment.divide(drawn[row], [first, last, width])
        drawn[row] = (*before, Segment(inside, band + styles.underlined if is_cursor else band), *after)
    return tuple(drawn)


def _fitting(signs: tuple[str, ...], width: int) -> str:
    for first in range(len(signs)):
        for gap in (" ", ""):
            if cell_len(words := gap.join(signs[first:])) <= width:
                return words
    return ""


def outcome_wordings(world: World, path: GreedyPath, gamma: float) -> list[str]:
    """What comes of a path, from the fullest wording to the shortest.

    A path that chance can leave is only the intended one, so nothing is said of its return. Where moves
    slip its end is not named either, since the policy may seldom get there.
    """
    steps, is_certain = counted(len(path.steps), "step"), all(step.is_certain for step in path.steps)
    if path.end is PathEnd.ENDING:
        row, column = path.steps[-1].landing
        wordings = [f"{steps} to {world.level.rows[row][column]}", steps]
        if not world.has_moves[path.steps[-1].state]:
            wordings[0] = f"ends after {steps}"
        if is_certain:
            name = "return" if gamma == 1 else "total reward"
            if any(step.is_noisy for step in path.steps):
                name = f"mean {name}"
            total = f"{name} {round(sum(step.mean_reward for step in path.steps), 9) + 0.0:.6g}"
            wordings[:1] = [f"{wordings[0]}, {total}", f"{steps}, {total}", wordings[0]]
    elif path.end is PathEnd.LOOP:
        how_long = "for ever" if world.max_steps is None else "until the step limit"
        wordings = [f"loops {how_long}", "loops"] if is_certain else ["loops"]
    elif path.end is PathEnd.TIE:
        where = f"after {steps}" if path.steps else "at the start"
        wordings = [f"best actions tie {where}", f"a tie {where}", "a tie"]
    elif path.end is PathEnd.RANDOM_PLACE:
        wordings = [f"{steps}, then a random place", f"{steps}, then on"]
    elif path.end is PathEnd.STEP_LIMIT:
        wordings = [f"cut off after {steps}", "cut off"]
    else:
        wordings = [f"over {steps}"]
    if any(world.has_moves[step.state] and world.dynamics.slip[step.state] for step in path.steps):
        wordings = ["intended path only: moves slip", "intended path only", "moves slip"]
    elif not is_certain:
        wordings = [f"intended path: {wordings[0]}", *(f"intended: {words}" for words in wordings)]
    if len(world.starts) > 1:
        wordings = [f"from one start, {words}" for words in wordings]
    return wordings
