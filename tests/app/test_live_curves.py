"""The playground's curves."""

import re

from screens import playing


async def test_the_start_value_ends_at_the_present_and_the_axis_soon_after(level_file):
    async with playing(level_file("map = 'SG'"), (100, 30), at=1043) as user:
        await user.press("i")
        await user.pick("Type a value")
        await user.answer("777")  # It comes after the curve's last point.
        await user.press("3")
        chart = "\n".join(line[:49] for line in user.lines[user.find("Start value")[1] :][:11])
        assert 500 <= max(map(int, re.findall(r"(\d+)┤", chart))) <= 800
        assert chart.split()[-4:] == ["0", "500", "1k", "step"]
        assert "⠒⠒ overlap" in user.text


async def test_without_colour_each_curve_has_a_marker(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing("noisy-3x3", (100, 30), at=300) as user:
        await user.press("3")
        screen = "\n".join(user.lines)
        assert "o Q-learning" in screen and "x Double Q" in screen and "overlap" not in screen
        assert re.search("[⠁-⣿]o", screen) and re.search("[⠁-⣿]x", screen)
