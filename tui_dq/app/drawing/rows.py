"""Rows of action values under their actions' names. Too many actions show as a window around one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.app.drawing.ink import Ink
from tui_dq.app.drawing.text import Line, cut, right
from tui_dq.runs.numbers import number

LONGEST_NAME = 12


@dataclass(frozen=True)
class LabelledRow:
    label: Line
    value: Callable[[int], float]
    marks: dict[int, tuple[str, Style]] = field(default_factory=dict)  # by action: its brackets and style


class Columns:
    """The actions that fit in `width`, around `focus`. Between any two numbers there is room for a bracket."""

    def __init__(self, names: Sequence[str], rows: Sequence[LabelledRow], focus: int, width: int) -> None:
        self._names, self._rows = names, rows
        self.widths: dict[int, int] = {}
        for longest in (LONGEST_NAME, 7, 5) if len(names) <= 9 else (LONGEST_NAME,):
            self._choose(focus, width, longest)
            if not self.hidden:
                break
        spare = (width - 1 - sum(each + 1 for each in self.widths.values())) // len(self.widths)
        self._indent = " " * max(0, min(spare, 2))

    @property
    def hidden(self) -> int:
        return len(self._names) - len(self.widths)

    def middle(self, action: int) -> int:
        """The column under the middle of an action's number."""
        pitch = len(self._indent) + 1
        return sum(width + pitch for each, width in self.widths.items() if each <= action) - 3

    def names(self, ink: Ink, bold: int | None = None) -> Line:
        return [
            Segment(
                f"{self._indent} {right(_shortened(self._names[action], width), width)}",
                ink.bold if action == bold else ink.dim,
            )
            for action, width in self.widths.items()
        ]

    def numbers(self, row: LabelledRow, plain: Style) -> Line:
        line: Line = []
        owed = 0  # A closing bracket takes the space before the next number.
        for action, width in self.widths.items():
            text = number(row.value(action))
            room = len(self._indent) + 1 + width - len(text) - owed
            if action in row.marks and room > 0:
                brackets, style = row.marks[action]
                line += [Segment(" " * (room - 1), plain), Segment(brackets[0] + text + brackets[1], style)]
                owed = 1
            else:
                line.append(
                    Segment(" " * room + text, row.marks[action][1] if action in row.marks else plain)
                )
                owed = 0
        return line

    def _choose(self, focus: int, width: int, longest: int) -> None:
        widths: dict[int, int] = {}
        room = width - 1
        nearby = range(max(focus - width, 0), min(focus + width, len(self._names)))
        for action in sorted(nearby, key=lambda each: abs(each - focus)):
            texts = [len(number(row.value(action))) for row in self._rows]
            needed = max([min(cell_len(self._names[action]), longest), 4, *texts])
            if widths and needed + 1 > room:
                break
            widths[action], room = needed, room - needed - 1
        self.widths = dict(sorted(widths.items()))


def _shortened(name: str, width: int) -> str:
    """Cut a name, keeping the number that tells it from its neighbours."""
    stem, _, count = name.rpartition(" ")
    if cell_len(name) > width and stem and count.isdecimal() and len(count) + 2 <= width:
        return cut(stem, width - len(count)) + count
    return cut(name, width)
