"""Checks that a screen's text fits it, for any screen that is made of panels."""

import re

from tui_dq.drawing.text import width_of
from tui_dq.widgets.panel import Panel

ALL_SIZES = [(80, 24), (100, 30), (120, 36), (200, 55)]
CUT = re.compile(r"…(?!\d)")  # A map's cell may shorten an action's name, if it keeps the number.
LEVELS = ["noisy-3x3", "casino", "cliff", "frozen-lake", "roulette", "harbour"]


def assert_block_fits(block, width, height):
    """No line is too long, too low or shortened with an ellipsis."""
    lines = ["".join(segment.text for segment in line) for line in block]
    text = "\n".join(lines)
    assert max(map(width_of, block), default=0) <= width, text
    assert not "".join(lines[height:]).strip(), text
    assert not CUT.search(text), text


def assert_nothing_is_cut(user):
    screen = user.app.screen
    panels = [widget for widget in screen._compositor.visible_widgets if isinstance(widget, Panel)]
    assert panels and not CUT.search(user.text), user.text
    for panel in panels:
        assert screen.region.contains_region(panel.region), user.text
        assert_block_fits(panel.block, *panel.size)
