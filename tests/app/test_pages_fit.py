"""No text is cut on the compare screen, the why screen or the editor."""

import pytest
from fitting import ALL_SIZES, assert_block_fits
from screens import playing

from tui_dq.widgets.panel import Panel


def assert_panels_fit(user):
    """A panel may reach past the screen only in a page that scrolls."""
    screen = user.app.screen
    for panel in screen._compositor.visible_widgets:
        if isinstance(panel, Panel):
            assert panel.parent.allow_vertical_scroll or screen.region.contains_region(panel.region), (
                user.text
            )
            assert_block_fits(panel.block, *panel.size)
    assert "No room" not in user.text


@pytest.mark.parametrize(("level", "sizes"), [("casino", ALL_SIZES), ("harbour", ALL_SIZES[:1])])
async def test_nothing_is_cut(level, sizes):
    async with playing(level, ALL_SIZES[0], at=200) as user:
        for keys, ready, pages in (
            ("y", "Why is", "lhy"),
            ("e", "seeds", "h"),
            ("c", "Untrained", "23451"),
        ):
            await user.press(keys)
            if keys == "c":
                await user.press("o", *"20", "down", *"30", "enter")
                await user.until(lambda: "Untrained" in user.text)
            await user.until(ready)
            for size in sizes:
                await user.pilot.resize_terminal(*size)
                for page in pages:
                    await user.press(page)
                    await user.until(lambda: "reading" not in user.lines[0])
                    assert_panels_fit(user)
            await user.press("escape")
