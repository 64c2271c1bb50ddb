"""The keys that work on a screen, read from its real bindings, and the footer that shows them."""

from typing import Any

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.room import LEAST_WIDTH

SPELLED_OUT = ("enter", "backspace")  # Textual would show a symbol for these.
GAP = 2


def key(
    keys: str,
    action: str,
    name: str,
    words: str = "",
    group: str = "This screen",
    *,
    show: bool = True,
    priority: bool = False,
) -> Binding:
    """A binding that appears as `name` in the footer, and as `words` under `group` in the help.

    One without `words` adds its keys to the entry of the same name.
    """
    return Binding(
        keys, action, name, show=show, tooltip=words, priority=priority, group=Binding.Group(group)
    )


class KeyEntry(Struct):
    keys: str
    name: str
    words: str
    group: str
    action: str
    owner: DOMNode
    in_footer: bool


def key_guide(screen: Screen[Any]) -> list[KeyEntry]:
    """One entry for each binding with a tooltip. Bindings that share its description add their keys."""
    entries: dict[str, KeyEntry] = {}
    for owner in (screen, screen.app):
        for binding in Binding.make_bindings(owner.BINDINGS):
            shown = binding.key if binding.key in SPELLED_OUT else screen.app.get_key_display(binding)
            if binding.description in entries:
                entries[binding.description].keys += f" {shown}"
            elif binding.tooltip and owner.check_action(binding.action.partition("(")[0], ()):
                group = binding.group.description if binding.group else ""
                entries[binding.description] = KeyEntry(
                    shown, binding.description, binding.tooltip, group, binding.action, owner, binding.show
                )
    return list(entries.values())


class KeyFooter(Panel):
    """The screen's keys on the left, as many as fit, and the app's on the right. A click runs one."""

    DEFAULT_CSS = "KeyFooter { dock: bottom; height: 1; }"

    def __init__(self) -> None:
        super().__init__(None, self._draw_hints)
        self._hints: list[tuple[int, str, KeyEntry]] = []

    def renew(self) -> None:
        """Redraw, after the set of active keys has changed."""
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
