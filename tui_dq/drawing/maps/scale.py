"""The colour scale that maps share."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.drawing.styles import SHADES, Styles, style
from tui_dq.drawing.text import Line
from tui_dq.runs.curves import Floats
from tui_dq.support.words import compact, round_number

# The scale ends no further out than this many times the upper quartile of the values' sizes.
OUTLIER = 2.5
# On a scale that ends below this, decimals would show little but zeros.
SMALLEST_FOR_DECIMALS = 0.005
NO_ROOM, NEAR_ZERO = "…", "≈0.0"


class Scale(NamedTuple):
    """A colour scale from -end to end, for values from `least` to `most`."""

    end: float
    least: float
    most: float

    def rounded(self) -> "Scale":
        """The scale with `least` and `most` reduced to what the legend shows, as a cache key."""
        low, high = ((size > 0) + (size > self.end) for size in (-self.least, self.most))
        return Scale(self.end, -low * self.end, high * self.end)

    def shades(self, values: Floats) -> list[int]:
        """Each value's shade. Any but 0 gets some colour, so a reward's first faint effects show."""
        shares = np.fmax(np.abs(values) / self.end, 0)  # NaN becomes 0
        sizes = np.ceil(np.minimum(shares, 1) * SHADES)
        shades: list[int] = np.copysign(sizes, values).astype(int).ravel().tolist()
        return shades


def scale_of(values: Floats) -> Scale:
    """Outliers take the colour of the scale's end, so that they do not flatten the rest."""
    values = values[np.isfinite(values) & (values != 0)]
    least, most = float(values.min(initial=0)), float(values.max(initial=0))
    end = max(-least, most)
    if len(values) > 2:
        quartile = 3 * (len(values) - 1) // 4
        end = min(end, OUTLIER * float(np.partition(np.abs(values), quartile)[quartile]))
    return Scale(_round_up(end), least, most)


def _round_up(size: float) -> float:
    """The next of 1, 2, 3, 5, 10, 20 and so on, so that a scale seldom changes."""
    if not 1e-300 < size < 1e300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(step * power for step in (1, 2, 3, 5, 10) if step * power >= size)


def number_format(scale: Scale, width: int) -> Callable[[float], str]:
    """Writes a map's numbers in `width` characters, with the decimals that its scale calls for."""
    if scale.end < SMALLEST_FOR_DECIMALS:
        return partial(_with_exponent, width)
    return partial(_with_decimals, width, 1 if scale.end >= 5 else 2 if scale.end >= 0.1 else 3)


@lru_cache(maxsize=2**14)
def _with_decimals(width: int, decimals: int, value: float) -> str:
    forms = (f"{round(value, each) + 0.0:.{each}f}" for each in range(decimals if value else 1, 0, -1))
    if text := next((form for form in forms if len(form) <= width), None):
        return NEAR_ZERO if value and not float(text) else text
    for text in (compact(value, width), f"{value:.1e}".replace("e+0", "e")):
        if len(text) <= width and not text.lstrip("-").isdigit():  # A whole number would look exact.
            return text
    return NO_ROOM


@lru_cache(maxsize=2**12)
def _with_exponent(width: int, value: float) -> str:
    text = f"{value:.0e}".replace("e-0", "e-")
    return text if 0 < abs(value) < 0.1 and len(text) <= width else _with_decimals(width, 2, value)


def draw_ramp(
    title: str, scale: Scale, width: int, styles: Styles, as_text: Callable[[float], str] = round_number
) -> Line:
    """The legend's strip of colours. It leaves out a side of 0 that no value is on."""
    low, high = -int(scale.least < 0), int(scale.most > 0 or scale.least == 0)
    step = 2 if width < 100 else 1
    shades = range(low * SHADES, high * SHADES + 1, step * (high - low))
    below, above = "≤" if scale.least < -scale.end else "", "≥" if scale.most > scale.end else ""
    return [
        Segment(f"{title} ", styles.bold),
        Segment(f"{below}{as_text(low * scale.end)} ", styles.dim),
        *(Segment(" ", style(styles.scheme.text, styles.heat(shade))) for shade in shades),
        Segment(f" {above}{as_text(high * scale.end)}", styles.dim),
    ]
