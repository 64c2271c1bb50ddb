"""How each kind of tile looks, on every map."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.maps.arrangement import CellDetail, CellSize
from tui_dq.drawing.maps.cells import ARROWS, Drawn, framed, inner, with_gutters
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Line, width_of
from tui_dq.support.words import counted, percent
from tui_dq.world.level.schema import Reward, Tile, deviation, expected

FLOOR, HATCHING = ".", "╱"
WHITE, BLACK = "#ffffff", "#000000"  # on a hazard, in every scheme


class Look(NamedTuple):
    paper: str
    lettering: Style
    is_hazard: bool = False


def look_of(character: str, tile: Tile, styles: Styles) -> Look:
    """An ending is a goal if it pays or is G. It is a hazard if it costs or is H.

    A tile that costs something and sends the agent back to S is a hazard too.
    """
    scheme, reward = styles.scheme, expected(tile.reward or 0.0)
    if tile.wall:
        return Look(scheme.wall, style(scheme.paper, scheme.wall, bold=True))
    if tile.end and reward > 0:
        return Look(scheme.goal, styles.inverse(scheme.goal))
    if tile.end and character == "G":  # It pays nothing, so it is not drawn brighter than the values.
        return Look(scheme.special, style(scheme.good, scheme.special, bold=True))
    if (tile.end and character == "H") or (reward < 0 and (tile.end or tile.to == "S")):
        return Look(scheme.hazard, style(WHITE, scheme.hazard, bold=True), True)
    paper = scheme.floor if tile == Tile() else scheme.special
    return Look(paper, styles.on(paper, bold=True))


@lru_cache(maxsize=2**11)
def tile_cell(
    character: str,
    tile: Tile,
    size: CellSize,
    styles: Styles,
    markers: tuple[Segment, ...] = (),
    is_cursor: bool = False,
) -> Drawn:
    """A tile's character and caption, and any markers that stand on it."""
    if size.detail == CellDetail.EVERY_ACTION:  # It has the gutters of the compasses around it.
        body = tile_cell(character, tile, CellSize(*size.body), styles, markers, is_cursor)
        return with_gutters([list(line) for line in body], size, styles)
    look, (width, height) = look_of(character, tile, styles), inner(size)
    name = character if cell_len(character) <= width else "?"
    first: Line = [Segment(name, look.lettering)]
    if character == FLOOR and tile == Tile():
        is_dotted = (height == 1 or size.width < 4) and not markers
        first = [Segment("·", style(styles.scheme.faint, look.paper))] if is_dotted else []
    elif tile.wall and size.width < 4:  # Among small cells, letters on walls would distract from the arrows.
        first = [Segment(name, style(look.paper, look.paper))]
    first += markers
    if width_of(first) > width:
        first = list(markers)
    lines = [first]
    if height > 1 and (caption := fitting_caption(tile, width)):
        lines.append([Segment(caption, look.lettering)])
    elif name not in "+-" and (caption := fitting_caption(tile, width - width_of(first) - 1)):
        first.append(Segment(f" {caption}", look.lettering))
    if look.is_hazard and not is_cursor:
        lines = _hatched(lines, width, height, look)
    return framed(lines, size, look.paper, is_cursor, styles)


def _hatched(lines: list[Line], width: int, height: int, look: Look) -> list[Line]:
    """Lines centred on stripes, with a space on each side of their text."""
    stripes = style(BLACK if look.paper != BLACK else WHITE, look.paper)
    above = (height - len(lines)) // 2
    hatched = []
    for line in [*[[]] * above, *lines, *[[]] * (height - len(lines) - above)]:
        side = (width - width_of(line) - 2) // 2
        if not line:
            hatched.append([Segment(HATCHING * width, stripes)])
        elif side < 2:
            hatched.append(line)
        else:
            rest = width - width_of(line) - 2 - side
            hatched.append(
                [Segment(HATCHING * side + " ", stripes), *line, Segment(" " + HATCHING * rest, stripes)]
            )
    return hatched


@lru_cache(maxsize=256)
def caption_of(tile: Tile) -> str:
    """A few characters on what is special about a tile, to follow the name of its kind."""
    return ", ".join(fact.removeprefix("wind ") for fact in _facts(tile))


def fitting_caption(tile: Tile, width: int) -> str:
    """As much of a tile's caption as fits, in whole facts."""
    facts = _facts(tile) or (["start"] if tile.start else [])
    captions = [", ".join(facts[:count]) for count in range(len(facts), 0, -1)]
    if tile.end:
        kind = "goal" if expected(tile.reward or 0.0) > 0 else "end"
        captions.insert(0, " ".join([kind, *captions[:1]]))
    if tile.wind is not None:
        captions.append(ARROWS[tile.wind])
    return next((caption for caption in captions if cell_len(caption) <= width), "")


def _facts(tile: Tile) -> list[str]:
    """What is special about a tile, the most important first."""
    rewards = {tile.reward} if tile.reward is not None else {each.reward for each in tile.actions}
    facts = [reward_in_brief(each) for each in rewards if each is not None]
    if len(rewards) > 1:
        facts = [counted(sum(each.count for each in tile.actions), "action")]
    if tile.to is not None:
        facts.append(f"to {tile.to}")
    if tile.wind is not None:
        facts.append(f"wind {ARROWS[tile.wind]}")
    if tile.slip:
        facts.append(f"slip {percent(tile.slip)}")
    return facts


def reward_in_brief(reward: Reward) -> str:
    """A reward's mean, and its standard deviation if that is not 0."""
    mean, spread = expected(reward), deviation(reward)
    text = f"{mean:+.3g}" if mean else "0"
    return f"{text}±{spread:.3g}" if spread > 0 else text
