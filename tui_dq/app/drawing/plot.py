"""A line plot in braille dots, with bands. Plotting libraries for terminals are slower and fill no band."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style

from tui_dq.app.drawing.ink import PLAIN, Ink, style
from tui_dq.app.drawing.text import Block, space
from tui_dq.formatting import round_number, short_count
from tui_dq.runs.curves import Floats, Series

# The bits of a braille character's top 0 to 4 dots.
LEFT_DOTS, RIGHT_DOTS = np.cumsum([[0, 1, 2, 4, 64], [0, 8, 16, 32, 128]], axis=1)
BRAILLE = 0x2800
AXIS = 5  # the labels and the axis line
THIN_DOTS = 4
BAND_DOT = 16
EMPTY, TRUTH = -1, -2


def round_up(size: float) -> float:
    """The next of 1, 2, 3, 5, 10, 20 and so on, so that a scale seldom changes."""
    if not 1e-300 < size < 1e300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(step * power for step in (1, 2, 3, 5, 10) if step * power >= size)


def plot(
    series: Sequence[Series],
    width: int,
    height: int,
    ink: Ink,
    truth: Series | float | None = None,
    x_range: tuple[float, float] | None = None,
    x_label: str = "step",
    x_text: Callable[[float], str] = short_count,
    y_range: tuple[float, float] | None = None,
) -> Block:
    """Each series in its learner's colour and ending in its number; the truth as a dashed line."""
    left, right = x_range or (0, max((each.x[-1] for each in series if len(each.x)), default=1))
    if truth is not None and not isinstance(truth, Series):
        truth = Series(TRUTH, np.array([left, right]), np.array([truth, truth]))
    bottom, top = _rounded(*(y_range or _range([*series, *([truth] if truth else [])])))
    axis_width = max(AXIS, len(round_number(top)) + 1, len(round_number(bottom)) + 1)
    columns, rows = width - axis_width - 1, height - 1
    if columns < 4 or rows < 2:
        return []
    across = np.linspace(left, right, 2 * columns)

    def heights(x: NDArray[Any], y: Floats) -> Floats:
        """In dots from the top, for each column of dots; NaN where there is no curve."""
        known = np.isfinite(y)
        if not known.any():
            return np.full(len(across), np.nan)
        dot_width = (right - left) / len(across)
        inside = (across >= x[known][0] - dot_width) & (across <= x[known][-1] + dot_width)
        dots = (top - np.interp(across, x[known], y[known])) / (top - bottom) * (4 * rows - 1)
        return np.where(inside, np.rint(dots), np.nan)

    codes = np.zeros((rows, columns), int)
    owners, tints = np.full((2, rows, columns), EMPTY)
    endings: dict[int, int] = {}
    if truth:
        line = heights(truth.x, truth.y)
        line[np.arange(len(line)) % 4 >= 2] = np.nan
        codes = _braille(line, line, line, rows)
        owners[codes > 0] = TRUTH
    for turn, each in enumerate(series):
        line = top_edge = bottom_edge = heights(each.x, each.y)
        if each.low is not None and each.high is not None:
            upper, lower = (heights(each.x, edge) for edge in (each.high, each.low))
            middles = 4 * np.arange(rows)[:, None] + 1.5
            # A band too thin to tint a character thickens the line.
            is_thin = lower - upper <= THIN_DOTS
            tints[(middles >= upper[::2]) & (middles <= lower[::2]) & ~is_thin[::2]] = each.learner
            top_edge, bottom_edge = np.where(is_thin, upper, line), np.where(is_thin, lower, line)
        own = _braille(line, top_edge, bottom_edge, rows)
        # Where curves share a character they take turns, so that none hides another.
        shows = (own > 0) & ((owners < 0) | (np.arange(columns) % (turn + 1) == 0))
        codes, owners = np.where(shows, own, codes), np.where(shows, each.learner, owners)
        for last in line[np.isfinite(line)][-1:].tolist():
            near = [row for row in range(rows) if row not in endings and abs(4 * row + 1.5 - last) < 6]
            if near:
                endings[min(near, key=lambda row: abs(4 * row + 1.5 - last))] = each.learner

    if ink.scheme is PLAIN:  # No tint suits an unknown background, so a band is stippled.
        bare = (codes == 0) & (tints >= 0)
        codes = np.where(bare, BAND_DOT, codes)
        owners = np.where(bare, tints, owners)
        tints = np.full_like(tints, EMPTY)

    labels = {0: top, rows - 1: bottom}
    if bottom < 0 < top:
        labels.setdefault(round(top / (top - bottom) * (4 * rows - 1)) // 4, 0.0)
    block: Block = []
    for row, dots in enumerate(_coloured(codes, owners, tints, ink)):
        label = round_number(labels[row]) if row in labels else ""
        axis = [Segment(f"{label:>{axis_width - 1}}", ink.dim), Segment("┤" if label else "│", ink.faint)]
        ending = (
            [Segment(str(endings[row] + 1)[-1], ink.learner(endings[row], bold=True))]
            if row in endings
            else []
        )
        block.append(axis + dots + ending)
    first, last_text = x_text(left), x_text(right)
    middle = x_label.center(columns - len(first) - len(last_text))
    return [*block, [space(axis_width, ink), Segment(first + middle + last_text, ink.dim)]]


def _range(series: Sequence[Series]) -> tuple[float, float]:
    edges = [edge for each in series for edge in (each.y, each.low, each.high) if edge is not None]
    values = np.concatenate([np.zeros(0), *edges])
    values = values[np.abs(values) < 1e300]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def _rounded(low: float, high: float) -> tuple[float, float]:
    if low == high:
        low, high = min(low, 0.0), max(high, 0.0)
    # Labels have few digits, so the range must be wide enough for its ends to differ in them.
    unit = round_up(max((high - low) / 8, abs(high) / 50, abs(low) / 50))
    bottom, top = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
    return bottom, top if top > bottom else bottom + unit


def _braille(line: Floats, top: Floats, bottom: Floats, rows: int) -> NDArray[np.int64]:
    """The dots of a curve, joined vertically so that a steep one has no gaps."""
    before = np.concatenate([line[:1], line[:-1]])
    before = np.where(np.isnan(before), line, before + np.sign(line - before))
    known = ~np.isnan(line)
    tops = np.where(known, np.minimum(top, before), 0)
    ends = np.where(known, np.maximum(bottom, before) + 1, 0)
    within = np.stack([tops, ends]).astype(int)[:, None] - 4 * np.arange(rows)[:, None]
    first, end = np.minimum(np.maximum(within, 0), 4)
    codes: NDArray[np.int64] = LEFT_DOTS[end[:, ::2]] - LEFT_DOTS[first[:, ::2]]
    codes += RIGHT_DOTS[end[:, 1::2]] - RIGHT_DOTS[first[:, 1::2]]
    return codes


def _coloured(
    codes: NDArray[np.int64], owners: NDArray[np.int64], tints: NDArray[np.int64], ink: Ink
) -> Block:
    """The characters, in as few segments as their colours allow: a blank takes the colour before it."""
    rows, columns = codes.shape
    characters = np.where(codes > 0, codes + BRAILLE, ord(" ")).astype("<u4").tobytes().decode("utf-32-le")
    last_inked = np.maximum.accumulate(np.where(owners != EMPTY, np.arange(columns), 0), axis=1)
    owners, tints = np.take_along_axis(owners, last_inked, axis=1).ravel(), tints.ravel()
    begins = np.ones(rows * columns, bool)
    begins[1:] = (owners[1:] != owners[:-1]) | (tints[1:] != tints[:-1])
    begins[::columns] = True
    firsts = np.flatnonzero(begins).tolist()
    block: Block = [[] for _ in range(rows)]
    for first, end, owner, tint in zip(
        firsts, [*firsts[1:], None], owners[begins].tolist(), tints[begins].tolist(), strict=True
    ):
        block[first // columns].append(Segment(characters[first:end], _pen(owner, tint, ink)))
    return block


@cache
def _pen(owner: int, tint: int, ink: Ink) -> Style:
    colour = ink.scheme.dim if owner < 0 else ink.learner_colour(owner)
    return style(colour, ink.scheme.paper if tint < 0 else ink.band(tint))
