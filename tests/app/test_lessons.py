import re
from contextlib import asynccontextmanager

import pytest
from screens import in_lesson, playing

from tui_dq.runs.saved import save_run
from tui_dq.teaching.lesson import bundled_lessons, read_lesson


def words(user):
    return " ".join(" ".join(user.panel("lesson")[1:-1]).split())


async def arrived(user):
    await user.until(lambda: "…" not in words(user))
    return words(user)


@asynccontextmanager
async def learning(path, size=(80, 24)):
    async with in_lesson(path, size) as user:
        await arrived(user)
        yield user


async def read_through(user, pages):
    """The words of each page, and of each answer."""
    seen = []
    for page in range(1, pages + 1):
        seen.append(await arrived(user))
        assert f"{page} of {pages}" in user.panel("lesson")[0]
        if "predict" in user.lines[-1]:
            await user.press("space")
            seen.append(words(user))
        assert len(user.panel("lesson")) <= 7 and (
            "reward " in user.text or "┤" in user.text or user.step == 0
        )
        await user.press("space")
    return " ".join(seen)


def figures(text, pattern):
    return [float(each) for each in re.search(pattern.replace("#", r"([-+]?\d+(?:\.\d+)?)"), text).groups()]


# What each lesson's sentences claim of its numbers.
CLAIMS = {
    1: [
        ("at that same #, though its true value is #", lambda looked_up, true: looked_up > true + 0.3),
        ("rates bet . at #.*and says #", lambda own, other: own > 1 and abs(other) < 0.3),
        ("start at # on average, and Double Q-learning at #", lambda q, double: q > 0.2 > 10 * abs(double)),
        (
            "off by #. With the most bets it is off by #, .* by #",
            lambda one, most, double: most > 4 * double > one,
        ),
    ],
    2: [
        ("#, against # for Q-learning", lambda double, q: (double, q) == (1.135, 1.216)),
        ("B writes #, where its own max would have written #", lambda new, own: (new, own) == (1.09, 1.27)),
    ],
    3: [
        ("gets lucky and pays #", lambda reward: reward > 2),
        (
            "looks it up, at #.*never saw the lucky reward, and says #",
            lambda q, double: q > 0.2 and double == 0,
        ),
        ("going left at #, above going right.*still has #", lambda q, double: q > 0 == double),
        ("left in #% .*still in #%.*down to #%", lambda worst, q, double: worst > 90 and q > double),
    ],
    4: [
        ("has said B # times", lambda tails: tails == 0),
        ("though its true value is #.*It is .#", lambda true, looked_up: looked_up > true + 5),
        (
            "always A earns # a step, against # .*turns earns #",
            lambda a, fair, turns: a < -0.5 and abs(fair - turns) < 0.05,
        ),
        (
            "values it at # and earns # .*has # and earns #",
            lambda vote, poor, double, rich: vote > 2 > 0 > double and poor < rich,
        ),
    ],
    5: [
        ("they write # and #", lambda double, inverse: (double, inverse) == (1.135, 1.09)),
        (
            "over 1,000 seeds at α = 0.1, there is no clear winner.*start at #, and inverse at #",
            lambda double, inverse: inverse < double - 1,
        ),
    ],
    6: [
        ("worth #: Q says #, and Double Q-learning #", lambda true, q, double: double < true < q),
        ("#, though the true value is #", lambda looked_up, true: looked_up > true + 4),
        (
            "takes # entries against #, twice.*α = 0.5, Q-learning earned more",
            lambda double, q: double == 2 * q,
        ),
        (
            "start at #, and Double Q-learning lags at #. The truth is #",
            lambda q, double, true: abs(q - true) < 0.03 < true - double,
        ),
        ("wrongly in #% of runs, against #%", lambda double, q: double > q + 30),
    ],
}


@pytest.mark.parametrize("number", CLAIMS)
async def test_every_page_fits_and_its_claims_hold(number):
    path = bundled_lessons()[number - 1]
    async with learning(path) as user:
        text = await read_through(user, len(read_lesson(path).pages))
        assert "{" not in text and "none" not in text.split()
        for pattern, holds in CLAIMS[number]:
            assert holds(*figures(text, pattern)), (pattern, text)
        await user.until("End of the lesson" if number < 6 else "last page")


async def test_the_opening_screen_offers_the_lessons():
    async with playing(size=(80, 24)) as user:
        assert "L starts six short guided lessons" in user.text and len(bundled_lessons()) == 6
        await user.press("L", "down", "enter")
        await user.until("One update by hand")
        assert "typed in" in await arrived(user)


async def test_a_prediction_comes_before_the_step_shows_the_answer():
    async with learning(bundled_lessons()[1]) as user:
        await user.press("space")
        await arrived(user)
        assert "2.40" in user.cards()[1] and "[" not in user.cards()[1]
        await user.press("2")
        assert 'Yes, it is "right".' in words(user) and "[2.40]" in user.cards()[1]
        await user.press("space")
        assert "1.50" in await arrived(user) and "<" not in user.cards()[1]
        await user.press(re.search(r"(\d) 3.00", words(user))[1])
        assert 'You said "3.00". It is "1.50".' in words(user) and "<1.50>" in user.cards()[1]
        await user.press("b")
        assert "Which action" in await arrived(user)


async def test_leaving_keeps_the_run_to_play_on():
    async with learning(bundled_lessons()[2]) as user:
        assert "New to this" not in user.text and "makes one update" not in user.text
        await user.press("space", "space", "escape")
        assert user.step == 13 and "space step" in user.lines[-1] and "{0.026}" in user.text
        await user.press("space")
        assert user.step == 14


async def test_a_teacher_writes_a_lesson_on_a_run_saved_in_the_app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with playing("maze", at=9) as user:
        await user.press("ctrl+s")
        await user.answer("mine")
    text = (
        "title = '[b]Mine'\n[[pages]]\nrun = 'mine.dqrun'\ntext = 'Step {step} paid {1.reward} [/] {{so}}.'"
    )
    (tmp_path / "lesson.toml").write_text(text)
    async with learning(tmp_path / "lesson.toml") as user:
        assert words(user) == "Step 9 paid -1.00 [/] {so}." and "[b]Mine" in user.text


async def test_a_prediction_has_a_wrong_choice_while_every_entry_is_still_zero(tmp_path, new_run):
    save_run(new_run("maze"), tmp_path / "new.dqrun")
    page = "run = 'new.dqrun'\nstep = 1\npredict = '2.lookup'\ntext = 'Which?'\nanswer = 'That.'"
    (tmp_path / "lesson.toml").write_text(f"title = 'Early'\n[[pages]]\n{page}")
    async with learning(tmp_path / "lesson.toml") as user:
        assert words(user) == "Which? 1 0.00 2 1.00"
