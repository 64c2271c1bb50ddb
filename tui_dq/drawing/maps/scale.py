"""The colour scale that maps share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.drawing.plot import round_up
from tui_dq.drawing.styles import SHADES, Styles, style
from tui_dq.drawing.text import Line
from tui_dq.formatting import round_number
from tui_dq.runs.curves import Floats


class Scale(NamedTuple):
    """It runs from -end to end, but the legend leaves out a side that no value is on."""

    end: float
    low: int  # -1 or 0
    high: int  # 0 or 1


def scale_of(values: Floats) -> Scale:
    values = values[np.isfinite(values)]
    least, most = float(values.min(initial=0)), float(values.max(initial=0))
    return Scale(round_up(max(-least, most)), -(least < 0), int(most > 0 or least == 0))


def draw_ramp(
    title: str, scale: Scale, width: int, styles: Styles, as_text: Callable[[float], str] = round_number
) -> Line:
    step = 2 if width < 100 and scale.high - scale.low == 2 else 1
    shades = range(scale.low * SHADES, scale.high * SHADES + 1, step)
    return [
        Segment(f"{title}  ", styles.bold),
        Segment(f"{as_text(scale.low * scale.end)} ", styles.dim),
        *(Segment(" ", style(styles.scheme.text, styles.heat(shade))) for shade in shades),
        Segment(f" {as_text(scale.high * scale.end)}", styles.dim),
    ]
