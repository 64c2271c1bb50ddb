"""Lines of styled text. Text in a segment is never read as markup, so users' text is safe in them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cached_cell_len, cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.styles import Styles
from tui_dq.world.level.schema import OFFSETS

MARGIN = 1  # columns, at each side of the playground and of a lesson's page
# Chinese and Japanese have no spaces. A line may break before an ideograph or kana.
IDEOGRAPH_BREAK = re.compile(r"(?<=[^(“\uff08\u300c\u300e])(?=[\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff])")
Line = list[Segment]
Block = list[Line]


def value_text(as_text: Callable[[float], str], value: float) -> str:
    """The value as text, or "none" for NaN, which is the Q* of a cell that no start leads to."""
    return "none" if math.isnan(value) else as_text(value)


def width_of(line: Line) -> int:
    return sum([cached_cell_len(segment.text) for segment in line])


@lru_cache(maxsize=512)
def space(width: int, styles: Styles) -> Segment:
    return Segment(" " * width, styles.text)


def cut(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def shortened(name: str, width: int) -> str:
    """Cut a name, keeping what tells it from others: a diagonal's second word, or a final number."""
    if cell_len(name) > width >= 3 and name in OFFSETS and "-" in name:
        vertical, horizontal = name.split("-")
        return f"{vertical[: width - 2]}-{horizontal[0]}"
    stem, _, count = name.rpartition(" ")
    if cell_len(name) > width and stem and count.isdecimal() and len(count) + 2 <= width:
        return cut(stem, width - len(count)) + count
    return cut(name, width)


def right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def fit(line: Line, width: int, styles: Styles) -> Line:
    """The line at exactly this width: padded, or cut with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, space(spare, styles)] if spare else line
    return [*Segment.adjust_line_length(line, width - 1), Segment("…", styles.dim)] if width > 0 else []


def centred(line: Line, width: int, styles: Styles) -> Line:
    return [space(max(width - width_of(line), 0) // 2, styles), *line]


def first_fit(width: int, choices: Iterable[Line]) -> Line:
    """The first of the lines that fits, or else the last."""
    line: Line = []
    for line in choices:
        if width_of(line) <= width:
            break
    return line


def wrapped(text: str, width: int, style: Style) -> Block:
    lines, used = [""], 0
    for whole in text.split():
        for index, piece in enumerate(_unbreakable_pieces(whole, width)):
            added = f" {piece}" if lines[-1] and index == 0 else piece
            if lines[-1] and used + cached_cell_len(added) > width:
                lines.append("")
                used, added = 0, piece
            lines[-1] += added
            used += cached_cell_len(added)
    return [[Segment(line, style)] for line in lines]


def _unbreakable_pieces(word: str, width: int) -> Iterator[str]:
    for piece in IDEOGRAPH_BREAK.split(word):
        yield from [piece] if cached_cell_len(piece) < width else chop_cells(piece, width)


def ruled(title: Line, width: int, styles: Styles, ending: str = "") -> Line:
    """A heading with a rule to the right edge, and there `ending` if it fits."""
    spare = width - width_of(title) - 1
    if ending and spare >= cell_len(ending) + 2:
        return [
            *title,
            Segment(f" {'─' * (spare - cell_len(ending) - 1)} ", styles.faint),
            Segment(ending, styles.dim),
        ]
    return [*title, Segment(" " + "─" * spare, styles.faint)] if spare > 0 else fit(title, width, styles)


def heading(title: str, width: int, styles: Styles, ending: str = "") -> Line:
    return ruled([Segment(title, styles.bold)], width, styles, ending)


def badge(learner: int, styles: Styles) -> Segment:
    """The number that stands for a learner everywhere."""
    return Segment(f" {learner + 1} ", styles.badge(learner))


def beside(blocks: Sequence[Block], width: int, gap: int, styles: Styles) -> Block:
    """Blocks side by side, each `width` wide and `gap` apart."""
    joined: Block = []
    for parts in zip_longest(*blocks):
        line = [
            segment for part in parts for segment in (*fit(part or [], width, styles), space(gap, styles))
        ]
        joined.append(line[:-1])
    return joined


def side_by_side(left: Block, left_width: int, right_block: Block, styles: Styles) -> Block:
    """Two blocks side by side, the left one fitted to `left_width`."""
    return [
        fit(first or [], left_width, styles) + (second or [])
        for first, second in zip_longest(left, right_block)
    ]


def padded(block: Block, height: int) -> Block:
    """The block at exactly this height: cut, or with blank lines below."""
    return block[:height] + [[] for _ in range(height - len(block))]


def draw_signed_bar(
    size: float, least: float, most: float, width: int, colour: Style, styles: Styles
) -> Line:
    """A bar from an axis at 0, on a scale from `least` to `most`. ▇ keeps adjacent bars apart."""
    per_unit = (width - 2) / (most - least) if most > least else 0.0
    blocks, left = "▇" * round(abs(size) * per_unit), round(-least * per_unit)
    axis = Segment("│", styles.faint)
    if size < 0:
        return [Segment(blocks.rjust(left), colour), axis]
    return [space(left, styles), axis, Segment(blocks, colour)]


def clamp(value: int, lowest: int, highest: int) -> int:
    """Limit a value to a range. `lowest` wins if the range is empty."""
    return max(lowest, min(value, highest))


def first_around(middle: int, shown: int, count: int) -> int:
    """The first index of a window of `shown` items out of `count`, centred on `middle` if possible."""
    return clamp(middle - shown // 2, 0, count - shown)
