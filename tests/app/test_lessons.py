import re
import tomllib
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from screens import in_lesson, playing

from tui_dq.runs.saved import save_run
from tui_dq.teaching.lessons.lesson import bundled_lessons, read_lesson

RELEASED = Path(__file__).parents[1] / "teaching" / "saved" / "format-1"


def words(user):
    return " ".join(" ".join(user.panel("caption")[1:-1]).split())


async def arrived(user):
    await user.until(lambda: "…" not in words(user) and not user.app.screen.presenter.visit.is_studying)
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
        assert f"{page} of {pages}" in user.panel("caption")[0]
        assert len(user.panel("caption")) <= 11 and "…" not in user.text
        if "predict" in user.lines[-1]:
            await user.press("space")
            seen.append(words(user))
            assert "…" not in user.text
        await user.press("space")
    return " ".join(seen)


def figures(text, pattern):
    return [float(each) for each in re.search(pattern.replace("#", r"([-+]?\d+(?:\.\d+)?)"), text).groups()]


# What each lesson's sentences claim of its numbers. tests/teaching/test_claims.py has the claims that no
# figure on a page bears out.
CLAIMS = {
    0: [
        ("just the reward, #.*here #. The entry", lambda target, td: target == td == 10),
        ("It is .#.. The TD error is #, and half", lambda new, td: new == -0.5 + td / 2),
        ("It takes # steps", lambda steps: steps == 2),
        ("truly worth #, as you found earlier, and the table says #", lambda true, value: true == value == 8),
        ("100 steps it is #, and the truth is #", lambda start, true: abs(start - true) < 0.05),
    ],
    1: [
        ("the same #, though its true value is #", lambda looked_up, true: looked_up > true + 0.3),
        (
            "It is #, where the truth is #.*and # of the error",
            lambda value, true, luck: value - true == luck > 0,
        ),
        ("has # for bet .*and says #", lambda own, other: own > 1 and abs(other) < 0.3),
        ("start at #, and Double Q-learning at #", lambda q, double: q > 0.2 > 10 * abs(double)),
        ("off by #. With 32 it is off by #, .* by #", lambda one, most, double: most > 4 * double > one),
    ],
    2: [
        ("writes #, against # for Q-learning", lambda double, q: (double, q) == (1.135, 1.216)),
        ("prints 1.26 for Q-learning.*?− 1. is #", lambda q: q == 1.216),
        ("B writes #, where its own max would have written #", lambda new, own: (new, own) == (1.09, 1.27)),
    ],
    3: [
        ("gets lucky and pays #", lambda reward: reward > 2),
        ("look up its #.*It is .#.. A selected.*blocked", lambda q, double: q > 0.2 and double == 0),
        ("raises it to #.*It is .#.. The luck of step 11", lambda lucky, looked_up: lucky == looked_up),
        ("nearly all luck: # in Q, and # in table B", lambda q, double: q > double > 0),
        (
            "left in #% of them, and Double Q-learning in #%.* #% against #%",
            lambda most_q, most_double, q, double: most_q > most_double + 30 and q > double > 5,
        ),
    ],
    4: [
        ("has said B # times", lambda tails: tails == 0),
        ("entry is # from Q., against #", lambda always_a, fair: always_a < fair),
        (
            "never learns the way to X.*?earns # a step, against #",
            lambda always_a, fair: always_a < fair - 0.5,
        ),
        ("that earns # a step, about as much as the #", lambda turns, fair: abs(fair - turns) < 0.02),
        (
            "truly worth #.*values it at #, and taking turns at only #",
            lambda true, fair, turns: true - fair < 0.2 > turns,
        ),
        ("max of the mean, #, whose true value is #", lambda looked_up, true: looked_up > true + 5),
        ("smaller error against Q., # to #", lambda vote, double: vote < double),
        ("chases luck, .* earns # a step against #", lambda vote, double: vote < double - 0.5),
    ],
    5: [
        ("they write # and #", lambda double, inverse: (double, inverse) == (1.135, 1.09)),
        (
            "there is no clear winner.*start at #, and the inverse at #",
            lambda double, inverse: inverse < double - 1,
        ),
    ],
    6: [
        ("worth #.*ends at #, and Double Q-learning at #", lambda true, q, double: double + 1 < true < q - 1),
        ("It is .#.. The true value is #", lambda looked_up, true: looked_up > true + 4),
        ("takes # entries against #: twice", lambda double, q: double == 2 * q),
        ("Q-learning earns # an episode, and Double Q-learning #", lambda q, double: q > double + 10),
        ("smaller error, # to #, and still earns less, # to #", lambda *of: of[0] < of[1] and of[2] < of[3]),
        (
            "start at #, and Double Q-learning lags at #. The truth is #",
            lambda q, double, true: abs(q - true) < 0.03 < true - double,
        ),
        ("wrongly in #% of runs, against #%", lambda double, q: double > q + 30),
    ],
    7: [
        ("It is .#.. That is r.*the highest, #", lambda sarsa, q: sarsa < -100 < -20 < q),
        ("takes # steps, along the edge. Sarsa's takes #", lambda q, sarsa: (q, sarsa) == (13, 17)),
        ("Sarsa earns # an episode, and Q-learning #", lambda sarsa, q: sarsa > q + 10),
        ("shortest path in #% of them, and Sarsa in #%", lambda q, sarsa: q > 95 > 5 > sarsa),
        ("it looks up #, not #", lambda expected, sarsa: expected > sarsa + 50),
        ("Expected Sarsa earns # an .* against # for", lambda expected, sarsa: expected > sarsa + 5),
        ("the edge, in # steps. Double Q-learning still takes #", lambda sarsa, double: sarsa == 13 < double),
        ("truly worth #, but table A says #", lambda true, value: value < true - 50),
        (
            "0, Sarsa ends with the shortest path in #% of them, and Double Q-learning in #%",
            lambda sarsa, double: sarsa > 95 > 5 > double,
        ),
        (
            "it has the shortest path in #% of 100 seeds, and Q-learning in #%",
            lambda *shares: min(shares) > 95,
        ),
    ],
}


@pytest.mark.parametrize("number", CLAIMS)
async def test_every_page_fits_and_its_claims_hold(number, request):
    if number in (5, 7):  # Other tests need the general kernels of these lessons' rules too.
        request.getfixturevalue("general_kernels")
    path = bundled_lessons()[number]
    async with learning(path) as user:
        text = await read_through(user, len(read_lesson(path).pages))
        assert not re.search(r"\{\S", text) and "none" not in text.split()
        for pattern, holds in CLAIMS[number]:
            assert holds(*figures(text, pattern)), (pattern, text)
        await user.until("End of the lesson" if number < 7 else "last page")


async def test_a_released_lesson_opens_as_it_was_written():
    async with learning(RELEASED / "2-one-update-by-hand.toml") as user:
        assert "1 Q-learning" in user.text and "2 Double Q-learning" in user.text and user.panel("maps")
        text = await read_through(user, 7)
        assert "1.135, against 1.216 for Q-learning" in text and "Which action does learner 2 select" in text


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.toml")), ids=lambda path: path.stem)
def test_every_released_lesson_is_read_whole(path):
    written = tomllib.loads(path.read_text(encoding="utf-8"))["pages"]
    assert [each.page.text for each in read_lesson(path).pages] == [each["text"] for each in written]


async def test_the_opening_screen_offers_the_lessons():
    async with playing(size=(80, 24)) as user:
        assert "Press L for lesson 0" in user.text
        await user.press("L")
        assert re.search("0 +From nothing", user.text) and re.search("7 +The cliff", user.text)
        await user.press("down", "down", "enter")
        await user.until("One update by hand")
        assert "typed these values" in await arrived(user)


async def test_a_prediction_comes_before_the_step_shows_the_answer():
    async with learning(bundled_lessons()[2]) as user:
        await user.press("space", "space")
        await arrived(user)
        assert "2.40" in user.cards()[1] and "[" not in user.cards()[1]
        await user.press("2")
        assert 'Yes, it is "right".' in words(user) and "[2.40]" in user.cards()[1]
        await user.press("space")
        assert "1.50" in await arrived(user) and "<" not in user.cards()[1]
        await user.answer("3")
        assert 'You said "3.00". It is "1.50".' in words(user) and "<1.50>" in user.cards()[1]
        await user.press("b")
        assert "Which action" in await arrived(user)


@pytest.mark.parametrize(
    ("keys", "reply"),
    [
        ([*"1.5"], 'Yes, it is "1.50".'),
        ([*"1,499"], 'Yes, it is "1.50".'),
        ([*"-8", "backspace", *"9"], 'You said "-9". It is "1.50".'),
        ([*"2"], 'You said "2". It is "1.50".'),
        ([*"-2"], 'You said "-2.00". It is "1.50".'),
        ([*"4"], 'You said "none". It is "1.50".'),
    ],
)
async def test_a_number_is_marked_once_it_is_whole_and_the_question_stays(tmp_path, keys, reply):
    page = "level = 'casino'\nshow = 'world'\ntext = 'How much?'\nanswer = 'That much.'\n"
    page += "choices = ['-2.00', '1.50', '9', 'none']\nright = 2"
    async with learning(lesson_of(tmp_path, page)) as user:
        await user.press(*keys)
        assert words(user).startswith("How much? -2.00 1.50 9 4 none Type one:")
        await user.press("enter")
        assert words(user) == f"How much? {reply} That much."


async def test_what_is_no_number_leaves_the_question_open():
    async with learning(bundled_lessons()[0]) as user:
        await user.press("space", "-", "enter")
        await user.until("is not a number")
        await user.press("backspace", "9", "enter")
        assert 'What is it paid in all? Yes, it is "9".' in words(user)


async def test_a_page_shows_its_progress_until_its_numbers_are_known(tmp_path):
    page = "level = 'frozen-lake'\ncompare = { steps = 1000000 }\ntext = 'It ends at {1.mean_start}.'"
    async with in_lesson(lesson_of(tmp_path, page), (80, 24)) as user:
        await user.until("Running 1,000 seeds")
        assert re.fullmatch(r"Running 1,000 seeds [━─]+ \d+%", words(user))


async def test_the_first_lesson_keeps_the_map_in_sight_and_shows_the_agent_walk():
    async with learning(bundled_lessons()[0]) as user:
        columns = {}
        while user.step < 8 or "new value?" not in words(user):
            await arrived(user)
            assert "●" in user.text and "G" in "".join(user.lines[: user.find("From nothing")[1]])
            columns.setdefault(user.step, user.find("●")[0])
            await user.press("space")
        assert columns[0] < columns[1] < columns[2]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_nothing_is_marked_before_the_question_on_it_is_answered(size):
    not_yet = {
        "Which action": "[<{",
        "which action": "*",
        "look up?": "<{",
        "What is it?": "<{",
        "write?": "{",
    }
    async with learning(bundled_lessons()[2], size) as user:
        questions = 0
        while "End of the lesson" not in user.text:
            if "predict" in await arrived(user) + user.lines[-1]:
                picture = "".join(user.lines[: user.find("One update by hand")[1]])
                (marks,) = (marks for asked, marks in not_yet.items() if asked in words(user))
                assert not set(marks) & set(picture), user.text
                questions += 1
            await user.press("space")
        assert questions == 7


async def test_y_explains_the_number_that_the_page_is_about():
    async with learning(bundled_lessons()[3]) as user:
        await user.press(*["space"] * 6)
        assert "Going left is truly worth" in await arrived(user)
        question = next(line.strip() for line in user.lines if "Why is" in line)
        await user.press("y")
        await user.until("enter go there")
        assert question.startswith("Why is Q(0,1) left") and question in user.text


async def test_leaving_keeps_the_run_to_play_on():
    async with learning(bundled_lessons()[3]) as user:
        assert "makes one update" not in user.text
        await user.press("space", "space", "escape")
        assert user.step == 13 and "space step" in user.lines[-1] and "{0.026}" in user.text
        await user.press("space")
        assert user.step == 14


def lesson_of(folder, *pages):
    (folder / "lesson.toml").write_text(
        "title = 'Mine'\n" + "".join(f"[[pages]]\n{each}\n" for each in pages)
    )
    return folder / "lesson.toml"


async def test_an_author_starts_from_a_level_with_paragraphs_and_a_question_of_their_own(tmp_path):
    (tmp_path / "casino").write_text("S.G")  # It comes before the bundled level of that name.
    first = (
        "level = 'casino'\nsettings = { learners = 'sarsa', gamma = 0.5 }\nshow = 'world'\n"
        "text = '''One\nline.\n\nIs {1.name} on-policy?'''\n"
        "choices = ['[b]no', 'yes, at gamma = {gamma}']\nright = 2"
    )
    second = "step = 1\nshow = 'update'\npredict = '1.target'\ntext = 'Which?'"
    async with learning(lesson_of(tmp_path, first, second)) as user:
        assert [line.strip() for line in user.panel("caption")[1:4]] == [
            "One line.",
            "",
            "Is Sarsa on-policy?",
        ]
        assert words(user).endswith("1 [b]no 2 yes, at gamma = 0.5") and "goal +1" in user.text
        await user.press("3", "1")
        assert words(user) == 'Is Sarsa on-policy? You said "[b]no". It is "yes, at gamma = 0.5".'
        await user.press("space")
        await arrived(user)
        assert "γ = 0.5" in user.text and "target =" not in user.text and "coin" not in user.text
        await user.answer("1")
        assert "target =" in user.text


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_a_page_shows_its_subject_alone_until_a_key_asks_for_more(tmp_path, size):
    subjects = {
        "world": "S",
        "maps": "values",
        "paths": "greedy path",
        "cell": "Values at cell (2,0)",
        "update": "target =",
        "curves": "Start value",
        "account": "in all: value",
        "split": "Target minus Q*",
        "log": "Log",
    }
    common = "level = 'noisy-3x3'\nstep = 40\ncursor = [2, 0]\naction = 'up'\ntext = 'x'\n"
    pages = [f"{common}show = '{subject}'" for subject in subjects]
    async with learning(lesson_of(tmp_path, *pages), size) as user:
        for subject, sign in subjects.items():
            await arrived(user)
            assert sign in user.text and ("target =" in user.text) == (subject == "update")
            await user.press("space" if subject != "log" else "m")
        assert "target =" in user.text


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
        assert words(user) == "Which? 0.00 1.00 Type one: _"


async def test_a_page_s_words_stand_only_beside_their_own_step():
    async with learning(bundled_lessons()[2]) as user:
        await user.press("space", "space", "space", "space", "space")
        answer = await arrived(user)
        await user.press("backspace", "1", "full_stop", "5", "comma")
        await user.rest()
        assert (user.step, words(user)) == (1, answer) and "no jump" not in user.text
        await user.press("r")
        await user.until(lambda: "This page is about step 1," in words(user))
        await user.press("space")
        await user.until(lambda: "What does it write?" in words(user))
        assert user.step == 1
