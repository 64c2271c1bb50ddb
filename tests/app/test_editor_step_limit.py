"""What the editor says of a level with a step limit."""

import pytest
from screens import editing

from tui_dq.world.level.catalog import bundled_levels

LAKES = [("frozen-lake", "G 74%, H 100%", 100), ("frozen-lake-8x8", "G 91%, H 100%", 200)]


async def test_a_goal_past_the_limit_has_no_chance(tmp_path):
    (tmp_path / "short.toml").write_text("map = 'S...G'\n[world]\nmax_steps = 2\n")
    async with editing(tmp_path / "short.toml") as user:
        await user.until("cannot be reached within the limit of 2 steps. Raise max_steps")
        assert "Cell [0, 3] cannot be reached within the limit of 2 steps" in user.text
        assert "Best chance of ending at G 0% within the limit of 2 steps" in user.text
        assert "(no step limit)" in user.lines[0]


@pytest.mark.parametrize(("name", "chances", "limit"), LAKES)
async def test_the_lakes_chances_are_within_their_limits(name, chances, limit):
    async with editing(bundled_levels()[name], (80, 24)) as user:
        await user.until("Best chance")
        assert f"{chances} within the limit of {limit} steps" in user.text
