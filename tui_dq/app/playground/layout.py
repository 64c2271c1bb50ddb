"""Where the playground's panels go. The updates always have their place; the others take what is left."""

from dataclasses import dataclass, replace
from enum import Enum

from textual.geometry import Region

from tui_dq.drawing.card import CARD_HEIGHT, CARD_WIDTH, SENTENCE_LINES
from tui_dq.drawing.spacing import clamp, margin_at
from tui_dq.drawing.updates import CARD_GAP

SIDE_WIDTH, WIDEST_CARD = 32, 52
ROOMY_CARD, INSPECTOR_WIDTH, SPLIT_WIDTH = 42, 38, 42
SHORTEST_MAPS, SHORTEST_CURVES, TALLEST_CURVES = 9, 8, 16


class Focus(Enum):
    """What gets the room around the updates."""

    ALL = "everything that fits"
    MAPS = "maps"
    CURVES = "curves"
    LOG = "log"
    SPLIT = "split"


@dataclass(frozen=True)
class Layout:
    regions: dict[str, Region]
    cards_across: int
    cards: int


def lay_out(
    width: int, height: int, learners: int, focus: Focus, is_slow: bool, has_cursor: bool, has_timeline: bool
) -> Layout:
    """With a cursor, the inspector is sure of a place."""
    margin = margin_at(width)
    body = Region(margin, 1 + (height >= 40), width - 2 * margin, height - 2 - (height >= 40) - has_timeline)
    card_height = CARD_HEIGHT + SENTENCE_LINES - 1 if is_slow else CARD_HEIGHT
    across = max(1, min(learners, (body.width + CARD_GAP) // (CARD_WIDTH + CARD_GAP)))
    bands = max(1, min(-(-learners // across), (body.height - SHORTEST_MAPS) // card_height))
    across = min(across, -(-learners // bands))
    above, band = body.split_horizontal(-bands * card_height)
    regions = {"status": Region(0, 0, width, 1)}
    if has_timeline:
        regions["timeline"] = Region(0, height - 2, width, 1)

    gap = int(height >= 34)
    if focus is Focus.ALL and above.height >= SHORTEST_MAPS + SHORTEST_CURVES + 2:
        tall = clamp(above.height * 3 // 8, SHORTEST_CURVES, TALLEST_CURVES)
        regions["curves"] = Region(body.x, body.bottom - tall, body.width, tall)
        if body.width >= 4 * SPLIT_WIDTH:
            regions["curves"], regions["split"] = regions["curves"].split_vertical(-SPLIT_WIDTH)
        above, band = above.grow((0, 0, -tall - gap, 0)), band.translate((0, -tall - gap))
    above = above.grow((0, 0, -(height >= 40), 0))

    spare = band.width - across * (CARD_WIDTH + CARD_GAP) + CARD_GAP
    sides = ["inspector", "log"] if has_cursor else ["log", "inspector"]
    sides = [name for name in sides if name != focus.value][: spare // (SIDE_WIDTH + CARD_GAP)]
    if sides:
        share = (band.width + CARD_GAP) // (across + len(sides))
        most = (band.width + CARD_GAP - len(sides) * (SIDE_WIDTH + CARD_GAP)) // across
        roomy = CARD_WIDTH if has_cursor else ROOMY_CARD
        cards_width = across * min(max(share, roomy + CARD_GAP), WIDEST_CARD + CARD_GAP, most)
        side_width = (band.width + CARD_GAP - cards_width) // len(sides)
        for index, name in enumerate(sorted(sides)):
            regions[name] = Region(
                band.x + cards_width + index * side_width, band.y, side_width - CARD_GAP, band.height
            )
        band = Region(band.x, band.y, cards_width - CARD_GAP, band.height)
    regions["updates"] = band

    if has_cursor and "inspector" not in regions:
        above, regions["inspector"] = above.split_vertical(-INSPECTOR_WIDTH)
        above = above.grow((0, -CARD_GAP, 0, 0))
    regions["maps" if focus is Focus.ALL else focus.value] = above
    regions = {
        name: region
        for name, region in regions.items()
        if region.height > 2 or name in ("status", "timeline")
    }
    return Layout(regions, across, min(learners, across * bands))


def lay_out_lesson(above: Layout, width: int, height: int, caption_height: int, has_charts: bool) -> Layout:
    """A lesson's words go at the bottom. Its charts, if it has any, take all the room above."""
    regions, margin = above.regions, margin_at(width)
    if has_charts:
        exhibit = Region(margin, 1 + margin, width - 2 * margin, height - caption_height - 1 - 2 * margin)
        regions = {"status": regions["status"], "exhibit": exhibit}
    lesson = Region(0, height - caption_height, width, caption_height)
    return replace(above, regions=regions | {"lesson": lesson})
