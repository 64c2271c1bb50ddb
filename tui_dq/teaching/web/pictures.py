"""Screens as SVG. Every character is placed in its own cell, so columns line up in any font."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.styles import DARK
from tui_dq.drawing.text import Block, Line, width_of

WIDTH, HEIGHT = 8, 16  # of a cell, in the picture's units
BRAILLE = 0x2800
# The position of each Braille dot, in the order of the code point's bits.
DOTS = ((2, 2), (2, 6), (2, 10), (6, 2), (6, 6), (6, 10), (2, 14), (6, 14))
# Each block character as a rectangle: left, top, width and height.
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
BASELINE = 12
JOINER = "\u200d"
RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"  # Hebrew, Arabic and their neighbours
RIGHT_TO_LEFT_PHRASE = re.compile(rf"({RIGHT_TO_LEFT}(?:[ \u200c-\u200f]{{1,2}}{RIGHT_TO_LEFT})*)")


class Pictures:
    """Each different line is defined once, and a picture refers to its lines."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def draw(self, block: Block, label: str) -> str:
        uses = []
        for row, line in enumerate(block):
            if drawn := _draw_line(line):
                number = self._numbers.setdefault(drawn, len(self._numbers))
                uses.append(f'<use href="#line-{number}" y="{row * HEIGHT}"/>')
        box = f"0 0 {width_of(block[0]) * WIDTH} {len(block) * HEIGHT}"
        return f'<svg viewBox="{box}" role="img" aria-label="{escape(label)}">{"".join(uses)}</svg>'

    def definitions(self) -> str:
        """The lines of all the pictures drawn so far."""
        return "\n".join(f'<g id="line-{number}">{drawn}</g>' for drawn, number in self._numbers.items())


def _draw_line(line: Line) -> str:
    backgrounds: dict[str, str] = defaultdict(str)
    paths: dict[tuple[str, str], str] = defaultdict(str)
    letters: dict[tuple[str, bool], list[tuple[int, str]]] = defaultdict(list)
    column = 0
    for segment in Segment.simplify(line):
        style, width = segment.style or Style(), segment.cell_length * WIDTH
        colour, background = _hex(style.color, DARK.text), _hex(style.bgcolor, DARK.paper)
        if background != DARK.paper:
            backgrounds[background] += _rectangle(0, 0, width, HEIGHT).path(column)
        if style.underline:
            paths["thin", colour] += _Shape("thin", ((0, HEIGHT - 2, f"h{width}"),)).path(column)
        for character in _pieces(segment.text):
            cells = cell_len(character)
            if shape := _shape_of(character):
                paths[shape.kind, colour] += shape.path(column)
            elif not character.isspace():
                letters[colour, bool(style.bold)].append((column * WIDTH + cells * WIDTH // 2, character))
            column += cells
    return "".join(
        [
            *(_path("solid", colour, path) for colour, path in backgrounds.items()),
            *(_path(kind, colour, path) for (kind, colour), path in paths.items()),
            *(_text(colour, is_bold, placed) for (colour, is_bold), placed in letters.items()),
        ]
    )


def _hex(colour: Color | None, default: str) -> str:
    return default if colour is None else colour.get_truecolor().hex


def _pieces(text: str) -> Iterator[str]:
    """What is placed as one: a character, or a right-to-left phrase, which the browser orders and joins."""
    for index, part in enumerate(RIGHT_TO_LEFT_PHRASE.split(text)):
        yield from [part] if index % 2 else _characters(part)


def _characters(text: str) -> Iterator[str]:
    """Characters as a reader counts them: each with its accents, and with what is joined to it."""
    character = ""
    for each in text:
        if character and cell_len(each) and not character.endswith(JOINER):
            yield character
            character = ""
        character += each
    if character:
        yield character


def _path(kind: str, colour: str, path: str) -> str:
    return f'<path class="{kind}" color="{colour}" d="{path}"/>'


def _text(colour: str, is_bold: bool, placed: list[tuple[int, str]]) -> str:
    """Centre each character on its x. Browsers miscount those of several UTF-16 units, so each is alone."""
    simple = [each for each in placed if len(each[1]) == 1 and each[1] <= "\uffff"]
    groups = [simple, *([each] for each in placed if each not in simple)]
    weight = ' font-weight="bold"' if is_bold else ""
    elements = []
    for group in filter(None, groups):
        places, text = " ".join(str(x) for x, _ in group), "".join(character for _, character in group)
        elements.append(f'<text x="{places}" y="{BASELINE}" fill="{colour}"{weight}>{escape(text)}</text>')
    return "".join(elements)


class _Shape(NamedTuple):
    kind: str  # a class in page.css
    strokes: tuple[tuple[int, int, str], ...]  # where each starts in the cell, and its relative path

    def path(self, column: int) -> str:
        return "".join(f"M{column * WIDTH + x} {y}{path}" for x, y, path in self.strokes)


@cache
def _shape_of(character: str) -> _Shape | None:
    """The path of a Braille, block or box character. None for others, which the font draws."""
    if len(character) != 1:
        return None
    if 0 <= (bits := ord(character) - BRAILLE) < 256:
        return _Shape("dots", tuple((x, y, "h0") for bit, (x, y) in enumerate(DOTS) if bits >> bit & 1))
    if character in BLOCKS:
        return _rectangle(*BLOCKS[character])
    if character in LINES:
        return _Shape("thin", LINES[character])
    return _box_lines(unicodedata.name(character, "").split())


def _rectangle(x: int, y: int, width: int, height: int) -> _Shape:
    return _Shape("solid", ((x, y, f"h{width}v{height}h-{width}z"),))


def _box_lines(name: list[str]) -> _Shape | None:
    """The shape of a box character whose lines have one weight, such as BOX DRAWINGS LIGHT DOWN AND RIGHT."""
    if name[:2] != ["BOX", "DRAWINGS"] or name[2] not in ("LIGHT", "HEAVY"):
        return None
    arms = [arm for word in name[3:] if word not in ("AND", "ARC") for arm in THROUGH.get(word, (word,))]
    if not ARMS.keys() >= set(arms):
        return None
    return _Shape("thin" if name[2] == "LIGHT" else "thick", tuple((4, 8, ARMS[arm]) for arm in arms))
