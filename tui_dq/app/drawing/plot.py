"""A line plot in braille dots, with bands. Plotting libraries for terminals are slower and fill no band."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment

from tui_dq.app.drawing.ink import Ink, style
from tui_dq.app.drawing.text import Block, Line, space
from tui_dq.runs.curves import Floats
from tui_dq.runs.numbers import round_number, tally

DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
BRAILLE = 0x2800
AXIS = 6  # the labels and the axis line
EMPTY, TRUTH = -1, -2


@dataclass(frozen=True)
class Series:
    learner: int
    x: NDArray[Any]
    y: Floats
    low: Floats | None = None
    high: Floats | None = None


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
    x_text: Callable[[float], str] = tally,
) -> Block:
    """Each series in its learner's colour and ending in its number; the truth as a dashed line."""
    columns, rows = width - AXIS - 1, height - 1
    if columns < 4 or rows < 2:
        return []
    left, right = x_range or (0, max((each.x[-1] for each in series if len(each.x)), default=1))
    across = np.linspace(left, right, 2 * columns)
    if truth is not None and not isinstance(truth, Series):
        truth = Series(TRUTH, np.array([left, right]), np.array([truth, truth]))
    bottom, top = _range([*series, *([truth] if truth else [])])

    def heights(x: NDArray[Any], y: Floats) -> Floats:
        """In dots from the top, for each column of dots; NaN where there is no curve."""
        known = np.isfinite(y)
        if not known.any():
            return np.full(len(across), np.nan)
        reach = (right - left) / len(across)
        inside = (across >= x[known][0] - reach) & (across <= x[known][-1] + reach)
        dots = (top - np.interp(across, x[known], y[known])) / (top - bottom) * (4 * rows - 1)
        return np.where(inside, np.rint(dots), np.nan)

    codes, owners, tints = np.zeros((rows, columns), int), *np.full((2, rows, columns), EMPTY)
    endings: dict[int, int] = {}
    if truth:
        line = heights(truth.x, truth.y)
        line[np.arange(len(line)) % 4 >= 2] = np.nan
        codes = _braille(line, rows)
        owners[codes > 0] = TRUTH
    for turn, each in enumerate(series):
        line = heights(each.x, each.y)
        if each.low is not None and each.high is not None:
            upper, lower = (heights(each.x, edge)[::2] for edge in (each.high, each.low))
            middles = 4 * np.arange(rows)[:, None] + 1.5
            tints[(middles >= upper) & (middles <= lower)] = each.learner
        own = _braille(line, rows)
        # Where curves share a character they take turns, so that none hides another.
        shows = (own > 0) & ((owners < 0) | (np.arange(columns) % (turn + 1) == 0))
        codes, owners = np.where(shows, own, codes), np.where(shows, each.learner, owners)
        free = [row for row in range(rows) if row not in endings]
        if free and np.isfinite(line).any():
            last = line[np.isfinite(line)][-1] // 4
            endings[min(free, key=lambda row: abs(row - last))] = each.learner

    labels = {0: top, rows - 1: bottom}
    if bottom < 0 < top:
        labels.setdefault(round(top / (top - bottom) * (4 * rows - 1)) // 4, 0.0)
    characters = np.where(codes > 0, codes + BRAILLE, ord(" ")).astype("<u4").tobytes().decode("utf-32-le")
    block: Block = []
    for row, (row_owners, row_tints) in enumerate(zip(owners.tolist(), tints.tolist(), strict=True)):
        label = round_number(labels[row]) if row in labels else ""
        axis = [Segment(f"{label:>{AXIS - 1}}", ink.dim), Segment("┤" if label else "│", ink.faint)]
        dots = _coloured(characters[row * columns : (row + 1) * columns], row_owners, row_tints, ink)
        ending = (
            [Segment(str(endings[row] + 1)[-1], ink.learner(endings[row], bold=True))]
            if row in endings
            else []
        )
        block.append(axis + dots + ending)
    first, last_text = x_text(left), x_text(right)
    middle = x_label.center(columns - len(first) - len(last_text))
    return [*block, [space(AXIS, ink), Segment(first + middle + last_text, ink.dim)]]


def _range(series: Sequence[Series]) -> tuple[float, float]:
    edges = [edge for each in series for edge in (each.y, each.low, each.high) if edge is not None]
    values = np.concatenate([np.zeros(0), *edges])
    values = values[np.abs(values) < 1e300]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if low == high:
        low, high = min(low, 0.0), max(high, 0.0)
    # Labels have few digits, so the range must be wide enough for its ends to differ in them.
    unit = round_up(max((high - low) / 8, abs(high) / 50, abs(low) / 50))
    bottom, top = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
    return bottom, top if top > bottom else bottom + unit


def _braille(line: Floats, rows: int) -> NDArray[np.int64]:
    """The dots of a curve, joined vertically so that a steep one has no gaps."""
    before = np.concatenate([line[:1], line[:-1]])
    before = np.where(np.isnan(before), line, before + np.sign(line - before))
    dot_rows = np.arange(4 * rows)[:, None]
    inked = (dot_rows >= np.minimum(line, before)) & (dot_rows <= np.maximum(line, before))
    codes: NDArray[np.int64] = np.einsum("aibj,ij->ab", inked.reshape(rows, 4, -1, 2), DOTS)
    return codes


def _coloured(characters: str, owners: list[int], tints: list[int], ink: Ink) -> Line:
    line: Line = []
    start, owner, tint = 0, EMPTY, tints[0]

    def flush(end: int) -> None:
        colour = ink.scheme.dim if owner < 0 else ink.learner_colour(owner)
        line.append(
            Segment(characters[start:end], style(colour, ink.scheme.paper if tint < 0 else ink.band(tint)))
        )

    for column, (next_owner, next_tint) in enumerate(zip(owners, tints, strict=True)):
        if next_tint != tint or (next_owner != owner and EMPTY not in (owner, next_owner)):
            flush(column)
            start, owner, tint = column, next_owner, next_tint
        elif next_owner != EMPTY:
            owner = next_owner
    flush(len(characters))
    return line
