"""Numbers on screen that carry their explanation, for the / key and for clicks."""

from collections.abc import Callable
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.text import Block

Explain = Callable[[], str]


class Figure(Segment):
    """A segment with a sentence about its number, which is worded only on request."""

    explain: Explain


class PlacedFigure(NamedTuple):
    x: int
    y: int
    figure: Figure


def figure(text: str, style: Style, explain: Explain) -> Figure:
    segment = Figure(text, style)
    segment.explain = explain
    return segment


def figures_in(block: Block) -> list[PlacedFigure]:
    """In reading order."""
    found = []
    for y, line in enumerate(block):
        x = 0
        for segment in line:
            if isinstance(segment, Figure):
                found.append(PlacedFigure(x, y, segment))
            x += segment.cell_length
    return found


def with_marked(block: Block, marked: Figure, style: Style) -> Block:
    return [
        [figure(marked.text, style, marked.explain) if each is marked else each for each in line]
        for line in block
    ]
