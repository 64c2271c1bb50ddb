"""A line plot in braille dots, with bands. Plotting libraries for terminals are slower and fill no band."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.styles import PLAIN, Styles, style
from tui_dq.drawing.text import Block, space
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
    styles: Styles,
    truth: Series | float | None = None,
    x_range: tuple[float, float] | None = None,
    x_label: str = "step",
    x_text: Callable[[float], str] = short_count,
    y_range: tuple[float, float] | None = None,
    y_unit: str = "",
    x_names: Sequence[str] = (),
) -> Block:
    """Each series in its learner's colour and ending in its number; the truth as a dashed line.

    `x_names` label x = 0, 1, 2 and so on, in place of the ends of the axis and `x_label`.
    """
    left, right = x_range or (0, max((each.x[-1] for each in series if len(each.x)), default=1))
    if truth is not None and not isinstance(truth, Series):
        truth = Series(TRUTH, np.array([left, right]), np.array([truth, truth]))
    bottom, top = _rounded(*(y_range or _range([*series, *([truth] if truth else [])])))
    axis_width = max(AXIS, *(len(round_number(end) + y_unit) + 1 for end in (top, bottom)))
    rows, digits = height - 1, max((len(str(each.learner + 1)) for each in series), default=1)
    if rows < 2:
        return []
    endings_per_row = math.ceil(2 * len(series) / rows) if len(series) > 2 else 1
    columns = width - axis_width - (endings_per_row * (digits + 1) - 1)
    if columns < 4:
        return []
    across = np.linspace(left, right, 2 * columns)

    def heights(x: NDArray[Any], y: Floats) -> Floats:
        """In dots from the top, for each column of dots; NaN where there is no curve."""
        known = np.isfinite(y)
        if not known.any():
            return np.full(len(across), np.nan)
        dot_width = (right - left) / (len(across) - 1)
        inside = (across >= x[known][0] - dot_width) & (across <= x[known][-1] + dot_width)
        dots = (top - np.interp(across, x[known], y[known])) / (top - bottom) * (4 * rows - 1)
        return np.where(inside, np.rint(dots), np.nan)

    codes = np.zeros((rows, columns), int)
    owners, tints = np.full((2, rows, columns), EMPTY)
    lines: dict[int, Floats] = {}
    if truth:
        line = heights(truth.x, truth.y)
        line[np.arange(len(line)) % 4 >= 2] = np.nan
        codes = _braille(line, line, line, rows)
        owners[codes > 0] = TRUTH
    for turn, each in enumerate(series):
        lines[each.learner] = line = top_edge = bottom_edge = heights(each.x, each.y)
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

    if styles.scheme is PLAIN:  # No tint suits an unknown background, so a band is stippled.
        bare = (codes == 0) & (tints >= 0)
        codes = np.where(bare, BAND_DOT, codes)
        owners = np.where(bare, tints, owners)
        tints = np.full_like(tints, EMPTY)

    characters = np.where(codes > 0, codes + BRAILLE, ord(" "))
    if len(series) > 2:
        _number_curves(lines, characters, owners)
    endings = _endings(series, lines, rows, endings_per_row)
    labels = {0: top, rows - 1: bottom}
    if bottom < 0 < top:
        labels.setdefault(round(top / (top - bottom) * (4 * rows - 1)) // 4, 0.0)
    block: Block = []
    for row, dots in enumerate(_coloured(characters, owners, tints, styles)):
        label = round_number(labels[row]) + y_unit if row in labels else ""
        axis = [
            Segment(f"{label:>{axis_width - 1}}", styles.dim),
            Segment("┤" if label else "│", styles.faint),
        ]
        ending = [
            Segment(f"{' ' if place else ''}{learner + 1}", styles.learner(learner, bold=True))
            for place, learner in enumerate(endings[row])
        ]
        block.append(axis + dots + ending)
    if x_names:
        x_axis = _named_axis(x_names, columns)
    else:
        first, last = x_text(left), x_text(right)
        x_axis = first + x_label.center(columns - len(first) - len(last)) + last
    return [*block, [space(axis_width, styles), Segment(x_axis, styles.dim)]]


def _endings(series: Sequence[Series], lines: dict[int, Floats], rows: int, per_row: int) -> list[list[int]]:
    """The learners to name beside each row: all that are drawn, in their curves' order, near their ends."""
    drawn = [each for each in series if np.isfinite(lines[each.learner]).any()]
    drawn.sort(key=lambda each: -_last(each.y))
    endings: list[list[int]] = [[] for _ in range(rows)]
    place = -1
    for rank, each in enumerate(drawn):
        nearest = int(_last(lines[each.learner]) // 4) * per_row
        last_with_room = rows * per_row - (len(drawn) - rank)
        place = min(max(nearest, place + 1), last_with_room)
        endings[place // per_row].append(each.learner)
    return endings


def _last(values: Floats) -> float:
    return float(values[np.isfinite(values)][-1])


def _number_curves(
    lines: dict[int, Floats], characters: NDArray[np.int64], owners: NDArray[np.int64]
) -> None:
    """Write each learner's number on its curve, at the place where the other curves are furthest away."""
    rows, columns = characters.shape
    heights = np.array([line[::2] for line in lines.values()])
    is_free = np.ones((rows, columns), bool)
    for index, learner in enumerate(lines):
        digits = [ord(digit) for digit in str(learner + 1)]
        gaps = np.nan_to_num(np.abs(np.delete(heights, index, 0) - heights[index]), nan=4 * rows).min(axis=0)
        for column in np.argsort(-gaps[: columns - len(digits) - 1], kind="stable").tolist():
            if not 0 <= heights[index, column] < 4 * rows:
                continue
            row, end = int(heights[index, column]) // 4, column + len(digits)
            if is_free[row, column:end].all():
                characters[row, column:end], owners[row, column:end] = digits, learner
                is_free[row, max(column - 1, 0) : end + 1] = False
                break


def _named_axis(names: Sequence[str], columns: int) -> str:
    """Each name under the middle of its share of the axis, unless it would touch the name before."""
    axis = ""
    for index, name in enumerate(names):
        start = max(min(round((index + 0.5) * columns / len(names) - len(name) / 2), columns - len(name)), 0)
        if not axis or start > len(axis):
            axis = axis.ljust(start) + name
    return axis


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
    characters: NDArray[np.int64], owners: NDArray[np.int64], tints: NDArray[np.int64], styles: Styles
) -> Block:
    """The characters, in as few segments as their colours allow: a blank takes the colour before it."""
    rows, columns = characters.shape
    text = characters.astype("<u4").tobytes().decode("utf-32-le")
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
        block[first // columns].append(Segment(text[first:end], _pen(owner, tint, styles)))
    return block


@cache
def _pen(owner: int, tint: int, styles: Styles) -> Style:
    colour = styles.scheme.dim if owner < 0 else styles.learner_colour(owner)
    return style(colour, styles.scheme.paper if tint < 0 else styles.band(tint))
