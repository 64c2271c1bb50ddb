"""The playground's views, its symbols, and the figures that explain themselves."""

import re

import pytest
from fitting import ALL_SIZES, LEVELS, assert_nothing_is_cut
from screens import NUMBER, playing, using


@pytest.mark.parametrize("level", LEVELS)
async def test_no_text_is_cut_on_any_view(level):
    async with playing(level, ALL_SIZES[0], at=300) as user:
        for size in ALL_SIZES:
            await user.pilot.resize_terminal(*size)
            for key, name in zip("231", ("Maps", "Curves", "Update"), strict=True):
                await user.press(key)
                assert f"[{key} {name}]" in user.text and ("target" in user.text) == (name == "Update")
                assert_nothing_is_cut(user)


async def test_a_view_is_chosen_by_a_click_on_its_name():
    async with playing(size=(80, 24), at=50) as user:
        await user.click(*user.find("Curves"))
        assert "Error against Q*" in user.text and user.step == 50


async def test_the_symbols_are_those_of_what_each_rule_did():
    learners = "q,double,inverse,sarsa,expected-sarsa,clipped"
    async with playing(size=(200, 55), at=3, seed=230, learners=learners) as user:
        await user.press("m")
        lookups = re.findall(r"target = r \+ γ (.*?)(?:  |$)", user.text, re.MULTILINE)
        assert lookups[:5] == [
            "max Q(s′,·)",
            "B(s′, argmax A(s′,·))",
            "A(s′, argmax B(s′,·))",
            "Q(s′, a′)",
            "Σ π(a′) Q(s′, a′)",
        ]
        assert lookups[5].startswith("min(A,B) at argmax ")


async def test_a_small_screen_has_the_symbols_on_request():
    async with playing(size=(80, 24), at=3) as user:
        assert "(s,a) ←" not in user.text
        await user.press("m")
        assert user.text.count("(s,a) ←") == 2
        assert_nothing_is_cut(user)


async def test_figures_explain_themselves_on_a_click_and_in_turn():
    async with playing(size=(80, 24), at=3, seed=230) as user:
        await user.press("m")
        x, y = user.find("= {19.50}")
        await user.click(x + 2, y)
        assert "19.500 is what Q now holds for left at (1,1). It was 0.000." in user.prose
        await user.press("slash")
        assert re.search(rf"{NUMBER} is what Q-learning expects from the start", user.prose)
        await user.click(*user.find("γ 0.95"))
        assert "It is the discount" in user.prose
        await user.press("escape")
        assert "This number" not in user.text


async def test_with_no_level_the_first_steps_move_and_only_q_looks_up_the_luck(app_of):
    async with using(app_of(), (80, 24)) as user:
        await user.press("space", "space", "space")
        await user.until(lambda: user.step == 3)
        steps = user.run.recent
        assert len(steps) == 3 and all(each.next != each.state for records in steps for each in records)
        assert [record.looked_up for record in steps[-1]] == [10, 0]
    async with using(app_of("play", "noisy-3x3")) as user:
        await user.until("seed 0")


async def test_the_curves_show_reward_per_step_until_an_episode_has_finished():
    async with playing("cliff", (80, 24), at=5) as user:
        await user.press("3")
        assert "Reward per step" in user.text and "per episode" not in user.text


async def test_the_logs_numbers_explain_themselves_and_a_click_on_it_goes_to_that_update():
    async with playing(size=(80, 24), at=3, seed=230) as user:
        await user.press("z")  # / goes through what is on screen, so the log must be drawn first.
        await user.press(*["slash"] * 4)
        assert "Q-learning, step 3: 19.500 is what Q now holds for left at (1,1)." in user.prose
        await user.press("escape")
        await user.click(*user.find("2  Q-learning"))
        await user.until(lambda: user.step == 2)
        await user.press("slash")
        assert re.search(r"Q-learning, step 2: \S+ is r, the reward", user.prose)


async def test_the_inspector_gives_a_tiny_values_digits_only_on_request():
    async with playing("frozen-lake", (120, 36), at=3000) as user:
        await user.press("up")
        inspector = "\n".join(user.panel("inspector"))
        assert "≈0" in inspector and "e-0" not in inspector
        x, y = user.find("0.0099*")
        await user.click(user.text.splitlines()[y].index("≈0", x), y)
        assert re.search(r"0\.0000\d+ is the value of right at \(2,0\)", user.prose)


async def test_every_explanation_is_whole_on_a_small_screen():
    async with playing(size=(80, 24), at=4, seed=230) as user:
        await user.press("m")
        await user.press("slash")
        explained = 0
        while "This number" in user.text:
            assert "".join(user.panel("explanation")).rstrip().endswith(".")
            explained += 1
            await user.press("slash")
        assert explained > 30


async def test_why_shows_the_table_that_the_other_learner_has_just_written():
    async with playing(at=4, seed=230) as user:
        await user.press("y")
        await user.until("10.00 in table B")


def colour_of(user, name):
    """Of the title of its card."""
    titles = ((y, re.search(f"(?<!Double ){name} ─", line)) for y, line in enumerate(user.lines))
    return next(user.app.screen.get_style_at(title.start(), y).color for y, title in titles if title)


async def test_a_rule_keeps_its_colour_whoever_runs_beside_it():
    seen = []
    for learners in ("q,double,sarsa", "sarsa,double,q", "double,sarsa,double:alpha=0.5,q"):
        async with playing(size=(200, 55), learners=learners) as user:
            await user.press("space")
            seen.append([colour_of(user, name) for name in ("Q-learning", "Double Q-learning", "Sarsa")])
    assert seen[0] == seen[1] == seen[2] and len(set(seen[0])) == 3


async def test_help_opens_on_the_keys_that_matter_and_lessons_are_in_the_footer():
    async with playing(size=(80, 24)) as user:
        assert "L lessons" in user.lines[-1]
        await user.press("f1")
        assert all(
            words in user.text for words in ("Make one update", "Compare the", "guided lesson", "looked up")
        )
        assert "Export" not in user.text
        await user.press("end")
        await user.until("Export")
