"""The keys at the bottom. Where not all fit, the later ones give way, but never help or quit."""

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.app.keys import KeyEntry, key_guide
from tui_dq.app.panel import Panel
from tui_dq.app.room import LEAST_WIDTH
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block

GAP = 2


class KeyFooter(Panel):
    DEFAULT_CSS = "KeyFooter { dock: bottom; height: 1; }"

    def __init__(self) -> None:
        super().__init__(None, self._draw_hints)
        self._hints: list[tuple[int, str, KeyEntry]] = []

    def renew(self) -> None:
        """Call when other keys have come to apply."""
        self.redraw_now()

    def _draw_hints(self, width: int, height: int, styles: Styles) -> Block:
        scheme = styles.scheme
        key_style, plain = style(scheme.text, scheme.bar, bold=True), style(scheme.text, scheme.bar)
        self._hints = self._place_hints(width)
        line, x = [], 0
        for left, key, entry in self._hints:
            line += [
                Segment(" " * (left - x), plain),
                Segment(key, key_style),
                Segment(f" {entry.name}", plain),
            ]
            x = left + cell_len(f"{key} {entry.name}")
        return [[*line, Segment(" " * (width - x), plain)]]

    async def on_panel_clicked(self, click: Panel.Clicked) -> None:
        click.stop()
        for left, key, entry in self._hints:
            if left <= click.x < left + cell_len(f"{key} {entry.name}"):
                await self.app.run_action(entry.action, entry.owner)

    def _place_hints(self, width: int) -> list[tuple[int, str, KeyEntry]]:
        shown = [(entry.keys.split()[0], entry) for entry in key_guide(self.screen) if entry.in_footer]
        margin = 1 if width > LEAST_WIDTH else 0  # The narrowest screen needs its last column for a key.
        hints, left, right = [], 1, width - margin + GAP
        for key, entry in reversed(shown):
            if entry.owner is self.app:
                right -= cell_len(f"{key} {entry.name}") + GAP
                hints.append((right, key, entry))
        for key, entry in shown:
            span = cell_len(f"{key} {entry.name}") + GAP
            if entry.owner is not self.app and left + span <= right:
                hints.append((left, key, entry))
                left += span
        return sorted(hints, key=lambda hint: hint[0])
