"""The screen that gives an entry's account and its history."""

import re

import pytest
from screens import playing, solving

import tui_dq
from tui_dq.explaining.screen import ExplainScreen


def links(user):
    """The step and the entry written, for each link of the chain on screen."""
    found = re.findall(r"([\d,]+)  (\w\(\d,\d\)) \w+ +[\d.]+%", user.text)
    return [(int(step.replace(",", "")), entry) for step, entry in found]


async def ask(user, key):
    await user.press(key)
    await user.until(lambda: isinstance(user.app.screen, ExplainScreen) and user.lines)
    await user.until(lambda: "reading" not in user.lines[0])


async def test_why_shows_the_account_and_each_step_and_link_can_be_visited():
    async with playing(size=(80, 24), at=500) as user:
        await ask(user, "y")
        assert "Why is Q(2,2) left worth 10.32, when the truth is 0.36? It is 9.96 too high." in user.text
        assert re.search(r"luck in rewards and moves +\+17.72 .* -22.14", user.text)
        assert "Where the luck fell" in user.text
        shares = re.findall(r"^ *\d+ +(?:Q\S+ \w+|others) +([-+][\d.]+)", user.text, re.MULTILINE)
        assert sum(map(float, shares)) == pytest.approx(17.72)
        assert not links(user)
        await user.press("down", "l")
        await ask(user, "down")
        asked, chain = user.text, links(user)
        assert chain[0] == (37, "Q(2,1)") and chain[-1][1] == "Q(2,2)"
        await user.press("enter")
        await user.rest()
        assert user.step == chain[1][0] and f"Cell {chain[1][1][1:]}" in user.text
        await ask(user, "backspace")
        assert user.text == asked
        await user.press("y")
        await user.pick("43  Q(2,2) left")
        await user.rest()
        assert user.step == 43


@pytest.mark.parametrize(("size", "at"), [((120, 36), 500), ((200, 55), 3)])
async def test_each_page_answers_one_question(size, at):
    titles = "Why is", "Luckiest steps", "Chain from", "History of", "The update at"
    async with playing(size=size, at=at) as user:
        for key, expected in (
            ("y", ["Why is", "Luckiest steps"]),
            ("l", ["Chain from", "The update at"]),
            ("l", ["Why is", "Luckiest steps"]),
            ("h", ["History of", "The update at"]),
        ):
            await ask(user, key)
            assert [title for title in titles if title in user.text] == expected
        await user.pick("+19.50")
        await user.rest()
        assert user.step == {3: 2, 500: 41}[at]


async def test_a_world_without_luck_shows_the_history_under_the_account():
    async with playing("cliff", size=(80, 24), at=300) as user:
        await ask(user, "y")
        assert "The largest part is the initial values" in user.prose and "History" in user.text
        assert "luck" not in user.text.lower()


async def test_a_link_of_a_learner_that_was_not_shown_brings_it_on_screen():
    async with playing(size=(80, 24), at=300, learners="q,q:alpha=0.5,double") as user:
        await user.press("up", "left", "left", "down", "down")
        await ask(user, "y")
        await user.press("tab")
        await ask(user, "tab")
        assert "Double Q: A(2,0)" in user.lines[0] and "Why is A(2,0)" in user.prose
        await user.press("enter")
        await user.rest()
        assert "Double Q" in user.cards()[1]


async def test_history_lists_the_largest_moves_first(cli):
    async with playing(at=300) as user:
        await ask(user, "h")
        row, column, action = re.search(r"Q-learning: Q\((\d),(\d)\) (.+) =", user.lines[0]).groups()
        updates = [
            line
            for line in cli.trace("noisy-3x3", 300, "--learners", "q")
            if (line["state"], line["action"]) == ([int(row), int(column)], action)
        ]
        largest = max(updates, key=lambda line: abs(line["new"] - line["old"]))
        assert f"{len(updates)} updates" in user.text and " true " in user.text
        await user.press("enter")
        await user.rest()
        assert user.step == largest["step"]


async def test_there_is_nothing_to_explain_at_step_0():
    async with playing(size=(80, 24)) as user:
        await user.press("h", "enter", "down")
        assert "No update has moved it" in user.text
        await user.press("y", "right", "enter", "escape", "j")
        await user.until("no updates yet")


async def test_why_shows_the_history_until_the_solution_arrives():
    async with solving(at=300) as (user, finish):
        await ask(user, "y")
        assert "still being solved" in user.text and "History" in user.text
        await finish()
        await user.until("Luckiest steps")


async def test_why_says_when_there_are_no_true_values():
    async with playing(size=(80, 24), at=50, level="five-by-five", gamma=1) as user:
        await ask(user, "y")
        assert "no error to account for" in user.prose and "History" in user.text


async def test_a_solution_that_arrives_behind_the_history_does_not_spoil_coming_back():
    async with solving(at=3000) as (user, finish):
        await ask(user, "y")
        await user.press("enter")
        await user.rest()
        await user.press("?")
        await finish()
        await user.pilot.press("escape")
        await ask(user, "backspace")
        assert user.step == 3000 and "when the truth is" in user.text


@pytest.mark.parametrize("step", [300, 301, 302])
async def test_with_no_cursor_why_is_about_the_entry_just_written(step):
    run = tui_dq.Run(tui_dq.load("cliff"), tui_dq.Settings(learners="double,q"))
    for _ in range(step):
        record = run.step_once()[0]
    async with playing("cliff", size=(80, 24), at=step, learners="double,q") as user:
        await ask(user, "y")
        row, column = record.cell
        assert f"{record.updated}({row},{column}) {record.action}" in user.lines[0]
