"""Which figure on the playground is being explained."""

from collections.abc import Sequence

from rich.style import Style

from tui_dq.app.panel import Panel
from tui_dq.drawing.figures import figures_in, with_marked
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block

UNDERLINE = Style(underline=True)


class FigurePicker:
    def __init__(self) -> None:
        self.picked: tuple[Panel, int] | None = None  # and the figure's place in its reading order

    @property
    def sentence(self) -> str:
        if self.picked is None:
            return ""
        panel, index = self.picked
        return "".join(each.figure.explain() for each in figures_in(panel.block)[index : index + 1])

    def pick_at(self, panel: Panel, x: int, y: int) -> None:
        """A click beside every figure picks none."""
        self.picked = None
        for index, each in enumerate(figures_in(panel.block)):
            if each.y == y and 0 <= x - each.x < each.figure.cell_length:
                self.picked = panel, index

    def pick_next(self, panels: Sequence[Panel], card_pitch: int) -> None:
        """Go through the panels in turn, and through one card before the card beside it."""
        order: list[tuple[Panel, int]] = []
        for panel in panels:
            pitch = card_pitch if panel.id == "updates" else panel.size.width
            columns = [each.x // max(pitch, 1) for each in figures_in(panel.block)]
            order += [(panel, index) for index in sorted(range(len(columns)), key=columns.__getitem__)]
        following = order[order.index(self.picked) + 1 :] if self.picked in order else order
        self.picked = following[0] if following else None

    def mark(self, panel: Panel, block: Block, styles: Styles) -> Block:
        if self.picked is not None and self.picked[0] is panel:
            for each in figures_in(block)[self.picked[1] :][:1]:
                return with_marked(block, each.figure, styles.cursor + UNDERLINE)
        return block
