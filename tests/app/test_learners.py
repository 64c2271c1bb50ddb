"""Choosing learners, reading their cards, and editing a rule while the app runs."""

import re

import pytest
from rule_files import FAILS_LATER, TEMPLATE, UNCOMPILABLE, VALUE_LINE, looking_up, write
from screens import playing


def labels(user):
    return [learner.label for learner in user.run.learners]


async def test_the_cards_show_what_each_rule_did(here):
    learners = f"clipped,weighted,ensemble,{write(here, looking_up('other[best] + 100'))}"
    async with playing(at=301, learners=learners) as user:
        assert "min(-5.56, -10.76)" in user.text and "<-10.76>" in user.text
        assert "0.91 × 31.09 + 0.09 × 7.28" in user.text and "<28.91>" in user.text
        assert re.search(r"mean\(2.31, -17.\d+, -14.\d+, -1[12].\d+\)", user.text) and "<-10.59>" in user.text
        assert re.search(r"the rule looked up [\d.]+ instead", user.text)


async def test_four_learners_fit_and_step_back():
    async with playing(size=(120, 36), at=301, learners="clipped,weighted,ensemble,maxmin") as user:
        before = user.panel("updates")
        assert all(title in user.text for title in ("Clipped", "Weighted", "Ensemble", "Maxmin"))
        assert len(re.findall(r"\{-?\d+\.\d+\}", "\n".join(before))) == 4
        await user.press("space", "b")
        await user.rest()
        assert re.findall("target.*", user.text) and user.step == 301
        assert [line for line in before if "target" in line] == [
            line for line in user.panel("updates") if "target" in line
        ]


async def test_learners_are_added_configured_and_removed(here):
    async with playing() as user:
        await user.press("a", "enter")
        await user.pick("maxmin")
        assert labels(user) == ["q", "double", "maxmin"]
        await user.press("a", "end", "enter", "enter")
        await user.answer("7")
        assert "Options of maxmin" in user.text  # α cannot be 7.
        await user.press("backspace")
        await user.answer("0.5")
        assert labels(user) == ["q", "double", "maxmin:alpha=0.5"]
        await user.press("a", "down", "enter")
        await user.pick("Remove it")
        await user.press("a", "enter", "end", "enter")
        await user.answer(write(here, TEMPLATE))
        assert labels(user) == ["double", "maxmin:alpha=0.5", "mine.py"]


async def test_a_key_shows_the_source(here):
    async with playing(learners=f"q,{write(here, TEMPLATE)}") as user:
        await user.press("k")
        assert "def q(" in user.text and re.search(rf"{VALUE_LINE} +value = other\[best\]", user.text)


async def test_saving_reloads_the_rule_and_a_broken_one_leaves_the_old(here):
    async with playing(at=40, learners=write(here, looking_up("K", "K = 11.0\n"))) as user:
        moment = user.run.moment
        assert "× 11.00" in user.text
        write(here, looking_up("K +* 1"))
        await user.until(lambda: f"mine.py:{VALUE_LINE}: SyntaxError" in user.prose)
        await user.press("space")
        assert user.step == 41 and "× 11.00" in user.text
        await user.press("b")
        write(here, looking_up("K", "K = 22.0\n"))
        await user.until("× 22.00")
        assert user.step == 40 and "SyntaxError" not in user.text
        assert user.run.moment != moment  # What was worked out for the old tables is stale.


@pytest.mark.parametrize("key", ["a", "c", "n", "k", "o", "y"])
async def test_a_broken_file_crashes_no_key(here, key, interpreted):
    async with playing(at=5, learners=f"q,{write(here, TEMPLATE)}") as user:
        write(here, "def")
        await user.press(key, "enter", "enter", "escape", "escape", "escape")
        await user.until("Still running the old rule")
        assert user.app.is_running


async def test_an_error_mid_run_stops_at_the_step_before(here):
    async with playing(learners=f"q,{write(here, looking_up(FAILS_LATER))}") as user:
        await user.go(5000)
        await user.until(lambda: f"mine.py:{VALUE_LINE}: IndexError" in user.prose)
        step = user.step
        assert 0 < step < 5000
        await user.press("space")
        assert user.step == step
        await user.press("b")
        assert user.step == step - 1


@pytest.mark.compiles_aside
async def test_the_app_says_why_a_rule_is_slow(here):
    async with playing(learners=write(here, looking_up(UNCOMPILABLE))) as user:
        await user.press("g")
        await user.answer("5M")
        await user.until("compiling")
        await user.press("escape")  # Plain steps would slow the compiler down.
        await user.until(lambda: "mine.py runs slowly" in user.prose)
        assert f"line {VALUE_LINE}" in user.prose
