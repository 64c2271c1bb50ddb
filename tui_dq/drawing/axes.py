"""A plot's axes: ticks at round values, each at the place that has its value."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rich.cells import cell_len

from tui_dq.formatting import round_number, short_count

OVERHANG = 0.3  # how many rows a curve may reach past the middle of the first or last row
MOST_TICKS_ACROSS, COLUMNS_PER_TICK = 10, 8


class ValueAxis(NamedTuple):
    top: float  # the value at the middle of the first row
    per_row: float
    ticks: dict[int, float]  # by row


def _round_steps(least: float) -> Iterator[float]:
    """1, 2, 5, 10, 20 and so on, at every power of ten, from `least` upwards."""
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in (1, 2, 5) if (step := float(f"{digit}e{power}")) >= least)


def value_axis(low: float, high: float, rows: int) -> ValueAxis:
    """The tightest scale that covers the range and has two or more evenly spaced ticks."""
    if high - low < 1e-290:
        low, high = (min(low, 0.0), max(high, 0.0)) if abs(high) > 1e-290 else (0.0, 1.0)
    # Labels have four digits, and must differ in them.
    least = max((high - low) / rows, abs(high) / 500, abs(low) / 500)
    spacings = range(1 if rows < 6 else 2 if rows < 20 else 3, max(rows // 4, min(rows // 2 + 1, 4)) + 1)
    steps = [step for step, _ in zip(_round_steps(least), range(7), strict=False)]
    for per_row, spacing in sorted((step / spacing, spacing) for step in steps for spacing in spacings):
        lowest, highest = math.floor(low / per_row + OVERHANG), math.ceil(high / per_row - OVERHANG)
        # Spare rows go on the side away from zero.
        tops = range(highest, lowest + rows)
        for top in tops if high <= 0 else reversed(tops):
            ticks = {row: (top - row) * per_row for row in range(rows) if (top - row) % spacing == 0}
            if len(ticks) > 1:
                return ValueAxis(top * per_row, per_row, ticks)
    return ValueAxis(high, (high - low) / (rows - 1), {0: high, rows - 1: low})


def value_labels(axis: ValueAxis) -> dict[int, str]:
    """By row. Large values are written in full, so that 5,000 does not stand beside 1e4."""
    is_large = 1e4 <= max(map(abs, axis.ticks.values())) < 1e7
    return {
        row: f"{round(value):,}" if is_large else round_number(value) for row, value in axis.ticks.items()
    }


def axis_end(steps: int) -> int:
    """Rounded up to two digits, so that a growing curve nearly fills an axis that seldom changes."""
    unit: int = 10 ** max(len(str(steps)) - 2, 0)
    return -(-steps // unit) * unit


def count_label(steps: float) -> str:
    """Thousands are written alike on both sides of 10,000."""
    return f"{steps / 1000:g}k" if 1000 <= steps < 10_000 and steps % 100 == 0 else short_count(steps)


def round_ticks(left: float, right: float, columns: int, text: Callable[[float], str]) -> dict[int, str]:
    """Labels by column, as many as have room between them."""
    if right <= left:
        return {0: text(left)}
    most = min(max(columns // COLUMNS_PER_TICK, 2), MOST_TICKS_ACROSS)
    for step in _round_steps((right - left) / most):
        values = [step * n for n in range(math.ceil(left / step - 1e-9), math.floor(right / step + 1e-9) + 1)]
        labels = [text(value) for value in values]
        if len(values) < 2:
            break
        # Halves of a step or an episode would be rounded to the same label.
        is_exact = len(set(labels)) == len(labels) and (step >= 1 or text(0.5) != text(0))
        if is_exact and step / (right - left) * columns >= max(map(len, labels)) + 2:
            places = (min(int((value - left) / (right - left) * columns), columns - 1) for value in values)
            return dict(zip(places, labels, strict=True))
    return {0: text(left), columns - 1: text(right)}


def named_ticks(names: Sequence[str], columns: int) -> dict[int, str]:
    """Each name at the middle of its share of the axis."""
    return {int((index + 0.5) * columns / len(names)): name for index, name in enumerate(names)}


def tick_labels(ticks: dict[int, str], indent: int, width: int) -> tuple[str, list[int]]:
    """The line of labels, and the columns of those on it. One that would touch the last is left out."""
    line, shown = "", []
    for column, label in ticks.items():
        start = max(min(indent + column - cell_len(label) // 2, width - cell_len(label)), 0)
        if not line or start > cell_len(line):
            line += " " * (start - cell_len(line)) + label
            shown.append(column)
    return line, shown
