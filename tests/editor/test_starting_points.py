"""Ready-made tiles, random levels and advice."""

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_dq import loads, solve
from tui_dq.editor.brush import PRESETS
from tui_dq.editor.random_level import random_level
from tui_dq.editor.review import advise
from tui_dq.solver import ending_chances


def world_of(drawing, **sections):
    return loads(tomlkit.dumps({"map": drawing, **sections}), "a.toml")


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_ready_made_tile_makes_a_sound_level(preset):
    drawing = f"S{preset.character}{''.join(preset.needs) or '#'}\n..G"
    assert (
        advise(world_of(drawing, tiles={preset.character: preset.tile} | preset.needs), None).warnings == ()
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 2**63), st.integers(1, 14), st.integers(3, 14))
def test_a_random_level_has_noise_and_a_goal_that_is_sure_to_be_reached(seed, height, width):
    world = loads(random_level(seed, height, width), "a.toml")
    assert (world.height, world.width) == (height, width)
    assert "~" in "".join(world.level.rows)
    assert ending_chances(world)["G"] == pytest.approx(1)


def test_a_seed_always_draws_the_same_map():
    assert "S..~.B..#\n#...#B.~.\n" in random_level(1, 6, 9)
    assert "S..~.B..#\n#...#B.~.\n" not in random_level(2, 6, 9)


def test_what_is_walled_off_is_pointed_out_with_or_without_a_solution():
    world = world_of("S#..G")
    goal, endless, cut_off = advise(world, None).warnings
    assert (goal.cells, endless.cells, cut_off.cells) == (((0, 4),), ((0, 0),), ((0, 2), (0, 3)))
    assert "No ending is in reach" in endless.text
    assert advise(world, solve(world, 0.9)) == advise(world, None)


def test_a_path_between_holes_on_ice_is_hardly_a_path():
    advice = advise(world_of("HHHHH\nS...G\nHHHHH", world={"slip": 2 / 3}), None)
    # At best a move goes on, goes back or falls, a third each, so the chances rise as 1, 2, 5, 13, 34.
    assert advice.endings == "Best chance of each, if aimed for: G 3%, H 100%"
    assert f"{100 / 34:.2g}%" in advice.warnings[0].text
    assert ["can hardly be reached" in warning.text for warning in advice.warnings] == [True]
