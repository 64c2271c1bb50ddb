"""The command palette."""

from textual.command import CommandPalette

from tui_dq.app.leaving import ClosesOnce


class Palette(ClosesOnce, CommandPalette):
    pass
