"""Keys that come faster than screens open and close, and the keys that quit."""

import pytest
from screens import editing, playing


@pytest.mark.parametrize(
    ("keys", "step"),
    [
        ("g 1 2 3 4 enter", 1234),
        ("g 1 2 enter space space b g escape space", 14),
        ("g 7 ctrl+p escape 0 enter", 70),
        ("ctrl+p g o space t o enter 4 2 enter space", 43),
        ("ctrl+p pagedown pageup escape space", 1),
        ("e escape space space", 2),
    ],
)
async def test_each_key_of_a_burst_goes_to_the_screen_that_the_earlier_ones_lead_to(keys, step):
    async with playing() as user:
        await user.burst(*keys.split())
        await user.rest()
        assert user.step == step


async def test_a_burst_names_a_file_and_answers_the_question_that_follows(here):
    (here / "old.dqrun").write_text("old")
    async with playing() as user:
        await user.burst("ctrl+s", *"new", "enter", "ctrl+s", *"old", "enter", "down", "enter", "space")
        assert user.step == 1
    assert (here / "old.dqrun").read_bytes() == (here / "new.dqrun").read_bytes()


async def test_a_burst_fills_in_the_editors_forms(here):
    async with editing(here / "new.toml") as user:
        await user.burst("i", *"quest", "enter", "z", "3", "down", "4", "enter", "ctrl+s")
        assert "4×3" in user.lines[0]
    assert "quest" in (here / "new.toml").read_text()


async def test_saving_the_run_of_a_played_draft_returns_to_the_editor(here):
    async with editing(here / "new.toml") as user:
        for key in ("right", "space", "p", "d", "up", "e", "enter", "enter"):
            await user.press(key)
        assert "new.toml" in user.lines[0] and "unsaved" in user.lines[0]
    assert len(list(here.glob("*.dqrun"))) == 1


@pytest.mark.parametrize("door", [["s"], ["i", "ctrl+p"]])
async def test_ctrl_q_asks_about_unsaved_work_from_anywhere(door, here):
    async with editing(here / "new.toml") as user:
        await user.burst("right", "space", *door, "ctrl+q")
        assert "Unsaved changes" in user.text


@pytest.mark.parametrize("keys", [["s", "shift+end"], ["i", *"abc", "shift+home"]])
async def test_ctrl_c_copies_a_selection_and_otherwise_quits(keys, here):
    (here / "mine.toml").write_text("map = 'S.G'\n")
    async with editing(here / "mine.toml") as user:
        await user.burst(*keys, "ctrl+c")
        assert user.app.clipboard in ("map = 'S.G'", "abc") and user.app.return_code is None
        await user.burst("left", "ctrl+c")
        assert user.app.return_code == 0
