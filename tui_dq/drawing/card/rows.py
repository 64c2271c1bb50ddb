"""Rows of action values under their actions' names. Too many actions show as a window around one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct, field
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.figures import figure
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Line, right, shortened, value_text
from tui_dq.support.words import number

LONGEST_NAME, WIDEST_GAP = 12, 4


class LabelledRow(Struct, frozen=True):
    label: Line
    value: Callable[[int], float]
    marks: Mapping[int, tuple[Sequence[str], Style]] = field(default_factory=dict)  # brackets, by action
    as_text: Callable[[float], str] = number
    explain: Callable[[int], str] | None = None  # the sentence for an action's value


class Columns:
    """The actions that fit in `width`, around `focus`. Between two numbers there is room for a bracket."""

    def __init__(self, names: Sequence[str], rows: Sequence[LabelledRow], focus: int, width: int) -> None:
        self._names, self._rows = names, rows
        self.widths: dict[int, int] = {}
        self.might_all_fit = len(names) <= width // 4
        for longest in (LONGEST_NAME, 7, 5) if self.might_all_fit else ():
            self._choose(focus, width, longest)
            if not self.hidden:
                break
        if self.hidden:
            self._choose(focus, width - 2, LONGEST_NAME)
        spare = width - 1 - sum(each + 1 for each in self.widths.values())
        # Spare room goes first to keeping the brackets around the focus clear of its neighbours.
        beside = [action for action in (focus, focus + 1) if action in self.widths]
        even = min(spare // len(self.widths), WIDEST_GAP)
        self._gaps = {action: 1 + max(even, int(action in beside[: max(spare, 0)])) for action in self.widths}

    @property
    def hidden(self) -> int:
        return len(self._names) - len(self.widths)

    def names(self, styles: Styles, bold: int | None = None) -> Line:
        return [
            Segment(
                right(shortened(self._names[action], width), self._gaps[action] + width),
                styles.bold if action == bold else styles.dim,
            )
            for action, width in self.widths.items()
        ]

    def numbers(self, row: LabelledRow, plain: Style) -> Line:
        line: Line = []
        overhang = 0  # A closing bracket takes the space before the next number.
        for action, width in self.widths.items():
            text = value_text(row.as_text, row.value(action))
            room = self._gaps[action] + width - len(text) - overhang
            (opening, closing), style = row.marks.get(action, (("", ""), plain))
            shown = Segment(opening + text + closing, style)
            if row.explain is not None:
                shown = figure(shown.text, style, partial(row.explain, action))
            line += [Segment(" " * (room - len(opening)), plain), shown]
            overhang = len(closing)
        return line

    def _choose(self, focus: int, width: int, longest: int) -> None:
        widths: dict[int, int] = {}
        room = width - 1 - (2 if focus < len(self._names) - 1 else 1)  # for the brackets around the focus
        nearby = range(max(focus - width, 0), min(focus + width, len(self._names)))
        for action in sorted(nearby, key=lambda each: abs(each - focus)):
            texts = [len(value_text(row.as_text, row.value(action))) for row in self._rows]
            name = self._names[action]
            # Names of two words would run together across a single space.
            needed = max([min(cell_len(name) + (" " in name), longest), 4, *texts])
            if widths and needed + 1 > room:
                break
            widths[action], room = needed, room - needed - 1
        self.widths = dict(sorted(widths.items()))
