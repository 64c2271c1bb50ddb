"""A signed number as a bar."""

from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Line, space


def draw_signed_bar(
    size: float, least: float, most: float, width: int, colour: Style, styles: Styles
) -> Line:
    """From an axis at 0. Its blocks are short of a line's height, so that bars do not run together."""
    per_unit = (width - 2) / (most - least) if most > least else 0.0
    blocks, left = "▇" * round(abs(size) * per_unit), round(-least * per_unit)
    axis = Segment("│", styles.faint)
    if size < 0:
        return [Segment(blocks.rjust(left), colour), axis]
    return [space(left, styles), axis, Segment(blocks, colour)]
