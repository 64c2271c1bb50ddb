"""Stepping back, jumping and searching."""

import re

import pytest
from screens import NUMBER, playing, solving

from tui_dq.runs.search import Destination


async def test_stepping_back_restores_everything_but_the_timeline():
    async with playing(size=(200, 55), at=40) as user:
        before = user.above_timeline
        await user.press("space", "space")
        assert user.above_timeline != before
        await user.press("b", "b")
        assert user.above_timeline == before and user.timeline.endswith("╌ 42 ")
        await user.press("r", "b")
        assert user.step == 0


async def test_going_to_a_step_or_an_episode_and_coming_back(cli):
    starts = {line["episode"]: line["step"] for line in reversed(cli.trace("casino", 50, "--learners", "q"))}
    async with playing("casino", at=Destination.parse("e4")) as user:
        assert user.step == starts[4]
        await user.go("1k")
        assert user.step == 1000
        await user.go("e9")
        assert user.step == starts[9] and "episode 9" in user.cards()[0]
        await user.press("g")
        await user.answer("[/]")
        assert "'[/]' is no step" in user.text
        await user.press("escape", "backspace", "backspace")
        await user.until(lambda: user.step == starts[4])
        await user.press("backspace")
        await user.until("no jump to come back from")


async def test_the_timeline_and_the_log_are_places_to_go():
    async with playing(at=200) as user:
        await user.press("z")
        middle = (user.timeline.index("━") + user.timeline.index("┃")) // 2
        await user.click(middle, 34)
        await user.rest()
        assert 98 <= user.step <= 102 and user.timeline.index("┃") == middle
        await user.click(119, 34)
        await user.until(lambda: user.step == 200)
        await user.click(*user.find("197 "))
        assert user.step == 197
        await user.press("j", "down", "down", "enter")
        assert user.step == 196


async def test_running_until_a_cell_is_updated_goes_both_ways(cli):
    visits = sorted({line["step"] for line in cli.trace("noisy-3x3", 200) if line["state"] == [2, 0]})
    async with playing(at=visits[5]) as user:
        await user.press("left", "left", "left", "down", "down", "u")
        await user.pick("on    until the cell (2,0)")
        assert user.step == visits[6]
        await user.press("full_stop")
        assert user.step == visits[7]
        await user.press("comma", "u")
        await user.pick("back  until the cell (2,0)")
        assert user.step == visits[5]


@pytest.mark.parametrize("goal", ["the learners act", "an episode ends", "a greedy action", "A and B"])
async def test_a_search_back_finds_what_a_search_on_passed(goal):
    async with playing() as user:
        await user.press("u")
        await user.pick(f"on    until {goal}")
        await user.rest()
        first = user.step
        await user.press("full_stop")
        await user.rest()
        assert user.step > first > 0
        await user.press("comma", "comma")
        await user.until("There is no earlier step")
        assert user.step == first


async def test_a_search_can_be_cancelled_and_leaves_no_jump_to_come_back_from(level_file):
    async with playing(level_file("S#G", "walled.txt"), learners="q,q:alpha=0.5") as user:
        await user.go(7)
        await user.press("u", "enter")
        assert "searching" in user.lines[0]
        await user.press("escape")
        assert user.step == 7 and "paused" in user.lines[0]
        await user.press("backspace")
        assert user.step == 0


async def test_a_long_jump_can_be_stopped_and_play_gives_way_to_a_jump():
    async with playing() as user:
        await user.press("g")
        await user.answer("900M")
        assert "going to 900,000,000" in user.lines[0]
        await user.press("escape")
        await user.press("z")
        assert "paused" in user.lines[0] and f"{user.step:,}" in user.panel("log")[2]
        await user.press("p")
        await user.go(12)
        assert user.step == 12


async def test_the_parts_of_the_split_add_up():
    async with playing(size=(80, 24), at=500) as user:
        await user.press(*"zz")
        rows = [re.findall(rf"{NUMBER}|\b0\b", line) for line in user.panel("split")[3:7]]
        assert [len(row) for row in rows] == [4] * 4
        for *parts, total in zip(*rows, strict=True):
            assert sum(map(float, parts)) == pytest.approx(float(total), abs=0.02)


async def test_a_late_solution_gives_the_screen_that_an_early_one_does():
    async with playing(at=300) as user:
        await user.press("m")
        await user.until("Its policy earns")
        expected = user.text
    async with solving(at=300) as (user, finish):
        await user.press("m")
        assert user.text != expected
        await finish()
        await user.until(lambda: user.text == expected)
