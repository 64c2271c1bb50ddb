"""The playground's curves."""

import re

from screens import playing

from tui_dq.drawing import progress


async def test_the_start_value_ends_at_the_present_and_the_axis_soon_after(monkeypatch):
    plotted, plot = [], progress.plot
    monkeypatch.setattr(
        progress, "plot", lambda *given, **named: plotted.append(given) or plot(*given, **named)
    )
    async with playing("noisy-3x3", (100, 30), at=1043) as user:
        await user.press("3")
        series, *_, x_range = plotted[-4]
        assert [each.x[-1] for each in series] == [1043, 1043] and x_range == (0, 1100)
        shown = next(line.split()[1] for line in user.lines if line.strip().startswith("Q-learning"))
        assert abs(series[0].y[-1] - float(shown)) < 0.01
        assert "⠒⠒ overlap" in "".join(user.lines)


async def test_without_colour_each_curve_has_a_marker(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing("noisy-3x3", (100, 30), at=300) as user:
        await user.press("3")
        screen = "\n".join(user.lines)
        assert "o Q-learning" in screen and "x Double Q" in screen and "overlap" not in screen
        assert re.search("[⠁-⣿]o", screen) and re.search("[⠁-⣿]x", screen)
