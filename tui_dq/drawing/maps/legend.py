"""The legend under the playground's maps: the colour scale, and the signs that are on them."""

from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import Arrangement, CellDetail, CellSize
from tui_dq.drawing.maps.cells import AGENT, ALL_TIED, MARK_BRACKETS, MARK_WIDTH, OWN_ACTION, SOME_TIED, inner
from tui_dq.drawing.maps.render import Window
from tui_dq.drawing.maps.scale import Scale, draw_ramp
from tui_dq.drawing.maps.tiles import FLOOR, fitting_caption, look_of
from tui_dq.drawing.scene import MapLayer, Scene
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, centred, space, width_of
from tui_dq.formatting import percent, round_number, short_count
from tui_dq.world.world import World

ROLE_WORDS = {Role.SELECT: "selected", Role.EVALUATE: "looked up", Role.WRITE: "written"}
SIGN_WORDS = {SOME_TIED: "some moves tie", ALL_TIED: "all tie", OWN_ACTION: "tile's action"}
LONGEST_CAPTION = 24
Key = tuple[Segment, str]  # a sign and its meaning


def mark_keys(texts: set[str], roles: set[Role], size: CellSize, paths: bool, styles: Styles) -> list[Key]:
    """The agent, the path, and those of the update's `roles` that are among the texts of the maps."""
    keys = [(Segment(AGENT, styles.bold), "agent")] if AGENT in "".join(texts) else []
    if paths:
        keys.append((Segment(" → ", styles.cursor), "greedy path"))
    openings, sign = {text[:1] for text in texts}, " " if size.detail == CellDetail.EVERY_ACTION else "→"
    for role, word in ROLE_WORDS.items():
        brackets = role.value if size.detail == CellDetail.EVERY_ACTION else MARK_BRACKETS[role]
        if role in roles and inner(size)[0] >= MARK_WIDTH and brackets[0] in openings:
            keys.append((Segment(sign.join(brackets), styles.chip[role]), word))
    if Role.WRITE in roles and inner(size)[0] < MARK_WIDTH:
        keys.append((Segment(sign, styles.chip[Role.WRITE]), ROLE_WORDS[Role.WRITE]))
    return keys


def acting_keys(scene: Scene, learners: list[int]) -> list[Key]:
    """How each of these learners that has several tables combines them to act."""
    keys = []
    for index in learners:
        learner = scene.run.learners[index]
        if learner.tables > 1:
            name = Segment(scene.name(index, is_short=True), scene.styles.learner(index, bold=True))
            combined = "mean" if learner.rule.acts_on == "mean" else "minimum"
            tables = "A and B" if learner.tables == 2 else f"{learner.tables} tables"
            keys.append((name, f"acts on the {combined} of {tables}"))
    return keys


def sign_keys(texts: set[str], styles: Styles) -> list[Key]:
    return [(Segment(sign, styles.bold), words) for sign, words in SIGN_WORDS.items() if sign in texts]


@lru_cache(maxsize=16)
def tile_keys(world: World, plan: Arrangement, styles: Styles) -> dict[str, Key]:
    """By character, the tiles with no room to say what they do; under "", the whole floor's slip."""
    (width, height), keys = inner(plan.cell), {}
    for character in sorted(set("".join(world.level.rows))):
        tile = world.level.tiles[character]
        caption, look = fitting_caption(tile, LONGEST_CAPTION), look_of(character, tile, styles)
        room = width if height > 1 else width - 2
        if tile.has_actions and not plan.has_world:
            room = width - 3 if plan.cell.detail == CellDetail.VALUE and height >= 3 else 0
        is_plain = caption in ("", "start") or (
            bool(tile.actions) and plan.cell.detail == CellDetail.EVERY_ACTION
        )
        if not is_plain and cell_len(caption) > room and not (look.is_hazard and plan.cell.detail):
            sign = Segment("floor", styles.dim) if character == FLOOR else Segment(character, look.lettering)
            keys[character] = sign, caption
    if world.level.world.slip:
        keys[""] = Segment("floor", styles.dim), f"slips {percent(world.level.world.slip)}"
    return keys


def keys_in(keys: dict[str, Key], windows: list[Window]) -> list[Key]:
    return [key for character, key in keys.items() if any(character in each.characters for each in windows)]


@lru_cache(maxsize=64)
def draw_legend(
    map_layer: MapLayer,
    scale: Scale,
    detail: CellDetail,
    keys: tuple[Key, ...],
    width: int,
    height: int,
    styles: Styles,
) -> Block:
    """The ramp, then the keys that fit. Its title is shortened to keep the earliest keys."""
    titles = [map_layer.value]
    if map_layer is MapLayer.VALUES:
        titles = ["highest action values", "highest values", "best values"]
        if detail == CellDetail.EVERY_ACTION:
            titles = ["action values", "values"]
    as_text = short_count if map_layer is MapLayer.COUNTS else round_number
    items = [[sign, Segment(f" {words}", styles.dim)] for sign, words in keys]
    choices = []
    for title, gap in ((titles[0], 3), *((title, 2) for title in titles)):
        lines, left_out = [draw_ramp(title, scale, width, styles, as_text)], []
        for item in items:
            longer: Line = [*lines[-1], space(gap, styles), *item]
            is_beside, is_below = width_of(longer) <= width, len(lines) < height and width_of(item) <= width
            if is_beside:
                lines[-1] = longer
            elif is_below:
                lines.append(item)
            left_out.append(not (is_beside or is_below))
        choices.append((left_out, lines))
        if not any(left_out):
            break
    return [centred(line, width, styles) for line in min(choices, key=lambda choice: choice[0])[1]]
