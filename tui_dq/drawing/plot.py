"""A line plot in braille dots, with bands. Plotting libraries for terminals are slower and fill no band."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, centred, heading, space, width_of, wrapped
from tui_dq.runs.curves import Floats, Series
from tui_dq.support.words import round_number, short_count

OVERHANG = 0.3  # how many rows a curve may reach past the middle of the first or last row
MOST_TICKS_ACROSS, COLUMNS_PER_TICK = 10, 8
# The bits of a braille character's top 0 to 4 dots.
LEFT_DOTS, RIGHT_DOTS = np.cumsum([[0, 1, 2, 4, 64], [0, 8, 16, 32, 128]], axis=1)
BRAILLE = 0x2800
AXIS_WIDTH = 5  # at least, for the ticks' labels and the line
# A band is tinted if it is more than so many dots tall along more than this share of its length.
THIN_DOTS, WIDE_SHARE = 4, 0.25
BAND_DOT = 16  # the braille bit that stipples a band
EMPTY, TRUTH, SHARED = -1, -2, -3  # what a character belongs to, where that is not one learner
ARROW_SPACING = 3
MARKERS, MARKER_SPACING = "ox+*#@%&", 3  # in columns for each curve
HEIGHT_FOR_RULE, NARROWEST = 10, 13
NO_ROOM = "No room to plot."


class _Label(NamedTuple):
    value: float  # at the end of its curve
    text: str
    style: Style
    is_truth: bool = False


class _ValueAxis(NamedTuple):
    top: float  # the value at the middle of the first row
    per_row: float
    ticks: dict[int, float]  # by row


def draw_title(title: str, note: str, width: int, styles: Styles) -> Block:
    """A plot's title and note: on one line if both fit, or else wrapped."""
    if cell_len(title) + (cell_len(note) + 3 if note else 0) <= width:
        return [heading(title, width, styles, note)]
    return wrapped(title, width, styles.bold) + (wrapped(note, width, styles.dim) if note else [])


def axis_end(steps: int) -> int:
    """The end of the x axis: `steps` rounded up to two digits, so that it seldom changes."""
    unit: int = 10 ** max(len(str(steps)) - 2, 0)
    return -(-steps // unit) * unit


def count_label(steps: float) -> str:
    """A tick's label, such as 2.5k, in the same form below 10,000 as above."""
    return f"{steps / 1000:g}k" if 1000 <= steps < 10_000 and steps % 100 == 0 else short_count(steps)


def plot(
    series: Sequence[Series],
    width: int,
    height: int,
    styles: Styles,
    truth: Series | float | None = None,
    x_range: tuple[float, float] | None = None,
    x_label: str = "step",
    x_text: Callable[[float], str] = count_label,
    y_range: tuple[float, float] | None = None,
    y_unit: str = "",
    x_names: Sequence[str] = (),
    names: Sequence[str] = (),
    truth_name: str = "true",
) -> Block:
    """Each series in its learner's colour, and the truth as a dashed line, with `names` at their ends.

    Names that have no room there are listed below, in the curves' order. `x_names` label x = 0, 1, 2 and so
    on. Where a curve is outside `y_range`, an arrow at the edge says so. A key names the colour of
    curves that meet; with no colours, each curve has a marker.
    """
    left, right = x_range or (0, max((each.x[-1] for each in series if len(each.x)), default=1))
    if truth is not None and not isinstance(truth, Series):
        truth = Series(TRUTH, np.array([left, right]), np.array([truth, truth]))
    has_markers = len(series) > 1 and len(set(styles.scheme.learners)) == 1
    named = _labels(series, names, truth, truth_name, styles, has_markers)
    labels = sorted((each for each in named if not math.isnan(each.value)), key=lambda each: -each.value)
    below = []
    if absent := [each for each in named if math.isnan(each.value)]:
        below = _listed("No points:", absent, width, styles)
    has_rule = height >= HEIGHT_FOR_RULE
    rows = height - 1 - has_rule - len(below)
    gutter = max((cell_len(each.text) + 1 for each in labels), default=0)
    if len(labels) > rows or gutter > width * 2 // 5:
        below = _listed("From the top:", labels, width, styles) + below
        labels, gutter, has_rule, rows = [], 0, False, height - 1 - len(below)
    key = None
    if len(series) > 1 and not has_markers:
        key = Segment(" ⠒⠒ overlap", styles.text)
    # The axis's name follows its last tick, or has a line of its own.
    name_room = cell_len(x_label) + 2
    is_name_below = name_room > max(gutter, width // 4) and rows > 3
    rows -= is_name_below
    is_key_beside = key is not None and key.cell_length <= gutter and (has_rule or len(labels) < rows)
    if key and not is_key_beside and rows > max(len(labels), 2):
        rows -= 1
    if rows < 2 or width < max(cell_len(x_label), NARROWEST):
        return wrapped(NO_ROOM, width, styles.dim)[: max(height, 0)]
    axis = _value_axis(*(y_range or _range([*series, *([truth] if truth else [])])), rows)
    y_ticks = _y_ticks(axis, y_unit)
    indent = max(AXIS_WIDTH, *(len(label) + 1 for label in y_ticks.values()))
    columns = width - indent - (gutter if is_name_below else max(gutter, name_room))
    if columns < 4:
        return wrapped(NO_ROOM, width, styles.dim)[:height]

    endings = _spread_out(labels, axis, rows)
    curves, do_meet = _curves(series, truth, (left, right), axis, rows, columns, styles, has_markers)
    block = _with_axis_and_labels(curves, axis, y_ticks, indent, endings, styles)
    x_ticks = _named_ticks(x_names, columns) if x_names else _round_ticks(left, right, columns, x_text)
    numbers, marked = _tick_labels(x_ticks, indent, width if is_name_below else width - name_room + 1)
    if has_rule:
        rule = "".join("┬" if column in marked else "─" for column in range(columns))
        block.append([space(indent - 1, styles), Segment(f"└{rule}", styles.faint)])
    if key and do_meet and is_key_beside:
        block[max(set(range(len(block))) - set(endings))].append(key)
    if is_name_below:
        block += [[Segment(numbers, styles.dim)], centred([Segment(x_label, styles.dim)], width, styles)]
    else:
        start = min(max(indent + columns, cell_len(numbers)) + 1, width - cell_len(x_label))
        block.append([Segment(set_cell_size(numbers, start) + x_label, styles.dim)])
    if key and do_meet and not is_key_beside and len(block + below) < height:
        below.append([key])
    return block + below


def _labels(
    series: Sequence[Series],
    names: Sequence[str],
    truth: Series | None,
    truth_name: str,
    styles: Styles,
    has_markers: bool,
) -> list[_Label]:
    """A label for each named series and for the truth. A series with no points gets the value NaN."""
    if has_markers:
        names = [f"{_marker(learner)} {name}" for learner, name in enumerate(names)]
    labels = [
        _Label(_last(each.y), names[each.learner], styles.learner(each.learner, bold=True))
        for each in series
        if names
    ]
    if truth and np.isfinite(truth.y).any():
        labels.append(_Label(_last(truth.y), truth_name, styles.dim, is_truth=True))
    return labels


def _marker(learner: int) -> str:
    return MARKERS[learner % len(MARKERS)]


def _last(values: Floats) -> float:
    """The last finite value, or NaN."""
    known = values[np.isfinite(values)]
    return float(known[-1]) if len(known) else math.nan


def _listed(opening: str, labels: Sequence[_Label], width: int, styles: Styles) -> Block:
    lines = [[Segment(opening, styles.dim)]]
    for label in labels:
        text = label.text if label is labels[-1] else f"{label.text},"
        if width_of(lines[-1]) + 1 + cell_len(text) > width:
            lines += wrapped(text, width, label.style)
        else:
            lines[-1].append(Segment(f" {text}", label.style))
    return lines


def _range(series: Sequence[Series]) -> tuple[float, float]:
    edges = [edge for each in series for edge in (each.y, each.low, each.high) if edge is not None]
    values = np.concatenate([np.zeros(0), *edges])
    values = values[np.abs(values) < 1e300]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def _value_axis(low: float, high: float, rows: int) -> _ValueAxis:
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
                return _ValueAxis(top * per_row, per_row, ticks)
    return _ValueAxis(high, (high - low) / (rows - 1), {0: high, rows - 1: low})


def _round_steps(least: float) -> Iterator[float]:
    """1, 2, 5, 10, 20 and so on, at every power of ten, from `least` upwards."""
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in (1, 2, 5) if (step := float(f"{digit}e{power}")) >= least)


def _y_ticks(axis: _ValueAxis, unit: str) -> dict[int, str]:
    """Labels by row, with their unit. A percentage has none above 100."""
    return {
        row: label + unit
        for row, label in _value_labels(axis).items()
        if unit != "%" or round(axis.ticks[row]) <= 100
    }


def _value_labels(axis: _ValueAxis) -> dict[int, str]:
    """Labels by row. Large values are written in full, so that 5,000 does not stand beside 1e4."""
    is_large = 1e4 <= max(map(abs, axis.ticks.values())) < 1e7
    return {
        row: f"{round(value):,}" if is_large else round_number(value) for row, value in axis.ticks.items()
    }


def _round_ticks(left: float, right: float, columns: int, text: Callable[[float], str]) -> dict[int, str]:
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


def _named_ticks(names: Sequence[str], columns: int) -> dict[int, str]:
    """Each name at the middle of its share of the axis."""
    return {int((index + 0.5) * columns / len(names)): name for index, name in enumerate(names)}


def _tick_labels(ticks: dict[int, str], indent: int, width: int) -> tuple[str, list[int]]:
    """The line of labels, and the columns of those on it. One that would touch the last is left out."""
    line, shown = "", []
    for column, label in ticks.items():
        start = max(min(indent + column - cell_len(label) // 2, width - cell_len(label)), 0)
        if not line or start > cell_len(line):
            line += " " * (start - cell_len(line)) + label
            shown.append(column)
    return line, shown


def _spread_out(labels: Sequence[_Label], axis: _ValueAxis, rows: int) -> dict[int, _Label]:
    """A row of its own for each label, in their order, as near as can be to its curve's end.

    The others make way for the truth's, since a name beside the dashed line is read as that line's.
    """
    nearest = [_row_of(each, axis, rows) for each in labels]
    truth = next((rank for rank, each in enumerate(labels) if each.is_truth), 0)
    placed, row = {}, -1
    for rank, label in enumerate(labels):
        wanted = min(nearest[rank], nearest[truth] - (truth - rank)) if rank < truth else nearest[rank]
        row = min(max(wanted, row + 1), rows - (len(labels) - rank))
        placed[row] = label
    return placed


def _row_of(label: _Label, axis: _ValueAxis, rows: int) -> int:
    return round(min(max((axis.top - label.value) / axis.per_row, 0), rows - 1))


def _with_axis_and_labels(
    curves: Block,
    axis: _ValueAxis,
    ticks: dict[int, str],
    indent: int,
    endings: dict[int, _Label],
    styles: Styles,
) -> Block:
    """Each row of the curves, with the vertical axis on its left and any label on its right."""
    block = []
    for row, dots in enumerate(curves):
        tick = ticks.get(row, "")
        line = [
            Segment(tick.rjust(indent - 1), styles.dim),
            Segment("┤" if tick else "│", styles.faint),
            *dots,
        ]
        if label := endings.get(row):
            line.append(Segment(_connector(endings, row, axis, len(curves)) + label.text, label.style))
        block.append(line)
    return block


def _connector(endings: dict[int, _Label], row: int, axis: _ValueAxis, rows: int) -> str:
    """The line that joins a moved label to its curve's end, so its height is not read as a value."""
    own = _row_of(endings[row], axis, rows)
    if own == row:
        return " "
    outer = row - 1 if row < own else row + 1
    if outer in endings and _row_of(endings[outer], axis, rows) == own:
        return "├"
    return "┌" if row < own else "└"


def _curves(
    series: Sequence[Series],
    truth: Series | None,
    x_range: tuple[float, float],
    axis: _ValueAxis,
    rows: int,
    columns: int,
    styles: Styles,
    has_markers: bool,
) -> tuple[Block, bool]:
    """The drawn curves, and whether any meet."""
    left, right = x_range
    across = np.linspace(left, right, 2 * columns)

    def heights(x: NDArray[Any], y: Floats) -> Floats:
        """In dots from the top, for each column of dots; NaN where there is no curve."""
        known = np.isfinite(y)
        if not known.any():
            return np.full(len(across), np.nan)
        dot_width = (right - left) / (len(across) - 1)
        inside = (across >= x[known][0] - dot_width) & (across <= x[known][-1] + dot_width)
        dots = 4 * (axis.top - np.interp(across, x[known], y[known])) / axis.per_row + 1.501
        return np.where(inside, np.rint(dots.clip(-4, 4 * rows + 4)), np.nan)

    codes = np.zeros((rows, columns), int)
    owners, tints = np.full((2, rows, columns), EMPTY)
    has_line = np.zeros((rows, columns), bool)
    lines: dict[int, Floats] = {}
    if truth:
        line = heights(truth.x, truth.y)
        line[np.arange(len(line)) % 4 >= 2] = np.nan
        codes = _braille(line, line, line, rows)
        owners[codes > 0] = TRUTH
    for each in series:
        lines[each.learner] = line = top_edge = bottom_edge = heights(each.x, each.y)
        if each.low is not None and each.high is not None:
            upper, lower = (heights(each.x, edge) for edge in (each.high, each.low))
            middles = 4 * np.arange(rows)[:, None] + 1.5
            # A band is drawn one way along its length: as a tint, or if too thin for that as a thicker line.
            if np.mean(lower - upper > THIN_DOTS) > WIDE_SHARE:
                tints[(middles >= upper[::2]) & (middles <= lower[::2])] = each.learner
            else:
                top_edge, bottom_edge = np.fmin(upper, line), np.fmax(lower, line)
        own = _braille(line, top_edge, bottom_edge, rows)
        is_on_line = (own if top_edge is line else _braille(line, line, line, rows)) > 0
        # A character has one colour: a line hides another's band, and lines that meet take no learner's.
        meets = is_on_line & has_line
        takes = (own > 0) & ~has_line & (is_on_line | (owners < 0))
        codes[takes], owners[takes] = own[takes], each.learner
        codes[meets], owners[meets] = (codes | own)[meets], SHARED
        has_line |= is_on_line

    if not styles.scheme.has_own_background:  # No tint suits an unknown background, so a band is stippled.
        bare = (codes == 0) & (tints >= 0)
        codes = np.where(bare, BAND_DOT, codes)
        owners = np.where(bare, tints, owners)
        tints = np.full_like(tints, EMPTY)

    characters = np.where(codes > 0, codes + BRAILLE, ord(" "))
    for rank, (learner, line) in enumerate(lines.items()):
        if has_markers:  # They take turns along the axis, so that none hides another.
            at = np.arange(columns - 1 - rank * MARKER_SPACING, -1, -len(lines) * MARKER_SPACING)
            at = at[(line[2 * at] >= 0) & (line[2 * at] < 4 * rows)]
            characters[line[2 * at].astype(int) // 4, at] = ord(_marker(learner))
        for row, arrow, is_outside in ((0, "▴", line < 0), (rows - 1, "▾", line >= 4 * rows)):
            marked = np.unique(np.flatnonzero(is_outside) // 2)[::ARROW_SPACING]
            characters[row, marked], owners[row, marked] = ord(arrow), learner
    return _coloured(characters, owners, tints, styles), bool((owners == SHARED).any())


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
        block[first // columns].append(Segment(text[first:end], _style_of(owner, tint, styles)))
    return block


@cache
def _style_of(owner: int, tint: int, styles: Styles) -> Style:
    neutral = styles.scheme.text if owner == SHARED else styles.scheme.dim
    colour = neutral if owner < 0 else styles.learner_colour(owner)
    return style(colour, styles.scheme.paper if tint < 0 else styles.band(tint))
