"""Braille, block and box characters as SVG paths. A font would leave gaps between them, or lack them."""

import unicodedata
from functools import cache
from typing import NamedTuple

WIDTH, HEIGHT = 8, 16  # of a cell, in the picture's units
BRAILLE = 0x2800
# By the bit that stands for each.
DOTS = ((2, 2), (2, 6), (2, 10), (6, 2), (6, 6), (6, 10), (2, 14), (6, 14))
# Left, top, width and height.
BLOCKS = {
    **{block: (0, HEIGHT - 2 * eighths, WIDTH, 2 * eighths) for eighths, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, 0, eighths, HEIGHT) for eighths, block in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": (0, 0, WIDTH, 8),
    "▔": (0, 0, WIDTH, 2),
    "▐": (4, 0, 4, HEIGHT),
    "▕": (7, 0, 1, HEIGHT),
}
# From the middle of the cell, by the words in the character's Unicode name.
ARMS = {"LEFT": "h-4", "RIGHT": "h4", "UP": "v-8", "DOWN": "v8"}
THROUGH = {"HORIZONTAL": ("LEFT", "RIGHT"), "VERTICAL": ("UP", "DOWN")}
LINES = {"╌": ((1, 8, "h2"), (5, 8, "h2")), "╱": ((0, 16, "l8-16"),), "╲": ((0, 0, "l8 16"),)}


class Shape(NamedTuple):
    kind: str  # a class in page.css
    strokes: tuple[tuple[int, int, str], ...]  # where each starts in the cell, and its relative path

    def path(self, column: int) -> str:
        return "".join(f"M{column * WIDTH + x} {y}{path}" for x, y, path in self.strokes)


@cache
def shape_of(character: str) -> Shape | None:
    """None for a character that is left to the font."""
    if len(character) != 1:
        return None
    if 0 <= (bits := ord(character) - BRAILLE) < 256:
        return Shape("dots", tuple((x, y, "h0") for bit, (x, y) in enumerate(DOTS) if bits >> bit & 1))
    if character in BLOCKS:
        return rectangle(*BLOCKS[character])
    if character in LINES:
        return Shape("thin", LINES[character])
    return _box_lines(unicodedata.name(character, "").split())


def rectangle(x: int, y: int, width: int, height: int) -> Shape:
    return Shape("solid", ((x, y, f"h{width}v{height}h-{width}z"),))


def _box_lines(name: list[str]) -> Shape | None:
    """Those of one weight, such as BOX DRAWINGS LIGHT DOWN AND RIGHT."""
    if name[:2] != ["BOX", "DRAWINGS"] or name[2] not in ("LIGHT", "HEAVY"):
        return None
    arms = [arm for word in name[3:] if word not in ("AND", "ARC") for arm in THROUGH.get(word, (word,))]
    if not ARMS.keys() >= set(arms):
        return None
    return Shape("thin" if name[2] == "LIGHT" else "thick", tuple((4, 8, ARMS[arm]) for arm in arms))
