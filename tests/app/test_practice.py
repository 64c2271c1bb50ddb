"""Practice, taken by a student who has only the screen."""

import re
from fractions import Fraction

import pytest
from screens import playing
from student import Student

from tui_dq import InputError, Run, Settings
from tui_dq.drawing.styles import styles_for
from tui_dq.drawing.text import width_of
from tui_dq.learning.rules import RULES
from tui_dq.teaching.exercises.practice import exercise_of, mark, readings_of
from tui_dq.teaching.exercises.screen import draw_exercise

STEPS, WIDTH = 200, 77


def check(record):
    """Returns the mistakes that were named."""
    exercise = exercise_of(record)
    block = draw_exercise(exercise, WIDTH, styles_for(True, True, False))
    assert all(width_of(line) <= WIDTH + 3 for line in block)
    student = Student(record.learner.rule.name, ["".join(each.text for each in line) for line in block])
    card = draw_exercise(exercise, WIDTH, styles_for(True, True, False), is_answered=True)
    assert any(each.text.startswith("{") for line in card for each in line)

    def rounded(value):
        return round(value, exercise.decimals)

    def marked(answer):
        return mark(exercise, f"{float(rounded(answer)):.{max(exercise.decimals, 0)}f}")

    assert marked(student.new()).is_right
    assert marked(student.new(rounded=rounded)).is_right
    for units in (-4, 4):
        try:
            assert not marked(Fraction(exercise.record.new + units * exercise.unit)).is_right
        except InputError as error:
            assert "too rounded" in str(error)
    named = set()
    for name, answer in student.mistakes().items():
        if abs(answer - student.new()) > 6 * exercise.unit:
            result = marked(answer)
            assert not result.is_right
            assert name in result.mistakes or (name == "swapped roles" and exercise.notes)
            named.add(name)
    return named


@pytest.mark.parametrize("level", ["noisy-3x3", "roulette", "fairground"])
def test_what_is_on_screen_gives_the_right_answer_for_every_rule(level, fairground, interpreted):
    learners = [*RULES, "weighted:c=0", "ensemble:tables=16"] if level == "fairground" else list(RULES)
    named = set()
    for learner in learners:
        run = Run(fairground if level == "fairground" else level, Settings(learners=learner))
        for step in range(STEPS):
            (record,) = run.step_once()
            if step % 29 == 0 or record.truncated:
                named |= check(record)
    assert {"leaving out γ", "not subtracting the old value"} <= named


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("1,135", [1.135, 1135]), (" − 0.5 ", [-0.5]), ("1 135.5", [1135.5]), ("1,135.5", [1135.5]),
     ("1.135,5", [1135.5]), ("0,135", [0.135]), ("+.5", [0.5]), ("2e-5", [2e-5])],
)  # fmt: skip
def test_numbers_are_read_as_people_type_them(typed, meant):
    assert list(map(float, readings_of(typed))) == meant


@pytest.mark.parametrize("typed", ["nan", "inf", "1.2.3", "-", "1e99999"])
def test_what_is_no_number_is_asked_for_again(typed):
    with pytest.raises(InputError, match="is not a number"):
        readings_of(typed)


async def test_a_student_practises_and_the_playground_catches_up():
    async with playing(size=(80, 24), at=300) as user:
        await user.press("P", "tab", "h")
        await user.until(lambda: "Looking" not in user.text)
        student = Student("double", user.lines)
        answers = student.mistakes()
        assert len(answers) == 6
        assert f"{float(student.new()):.2f}" not in user.text
        assert re.search(r"coin .* learns.* at \(\d,\d\) .* [AB] selects .* [AB] evaluates", user.prose)
        assert not re.search(r"s′|[\[<{]-?\d", user.text)

        await user.answer("a")
        assert '"a" is not a number' in user.prose
        await user.answer(f"{float(answers['swapped roles']):.6f}")
        assert "swapped roles" in user.prose
        assert "0 of 1 right" in user.lines[0]
        assert re.search(r"selects .*\[.*evaluates .*<.*target = .*\{", user.prose)

        await user.press("enter")
        step = user.step
        await user.answer(f"{float(Student('double', user.lines).new()):.6f}".replace(".", ","))
        assert "Right." in user.text
        await user.press("enter", "escape")
        await user.rest()
        assert user.step == step  # The question that was left open is still to come.
        await user.press("P")
        assert (user.step, "1 of 2 right" in user.lines[0]) == (step + 1, True)


@pytest.mark.parametrize("at", [0, 300])
async def test_a_harder_update_has_numbers_that_can_be_worked_by_hand(at):
    async with playing(size=(80, 24), at=at) as user:
        await user.press("P", "h")
        await user.until(lambda: "Looking" not in user.text)
        student = Student("q", user.lines)
        numbers = [student.old, student.reward, student.alpha, *student.rows["Q"].values()]
        assert all((10 * each).denominator == 1 for each in numbers) and "to 2 decimals" in user.text
        await user.answer(f"{float(student.new()):.2f}")
        assert "Right." in user.text and not re.search(r"\.\d{4}", user.text)


def test_a_mistake_is_named_only_if_it_gives_the_number_and_all_that_do_are(interpreted):
    (record,) = Run("cliff", Settings(learners="q", initial=2, alpha=0.5, gamma=0.5)).step_once()
    assert (record.reward, record.new) == (-1, 1)
    exercise = exercise_of(record)
    assert mark(exercise, "1").is_right  # though looking up the action just taken gives 1 too
    assert not mark(exercise, "1.01").is_right
    assert mark(exercise, "1.5").mistakes == ["leaving out γ"]
    assert mark(exercise, "1.6").mistakes == []

    (record,) = Run("cliff", Settings(learners="q", initial=-2, alpha=0.5, gamma=0)).step_once()
    assert mark(exercise_of(record), "-2.5").mistakes == ["leaving out γ", "not subtracting the old value"]


async def test_a_long_exercise_scrolls_and_the_other_keys_still_work(interpreted):
    async with playing(size=(80, 24), learners="ensemble:tables=16") as user:
        await user.press("P", *["down"] * 12)
        await user.until(lambda: "What is the new" in user.text and "learns" not in user.text)
        await user.press("enter")
        await user.until(lambda: "new = 0 + " in user.text)
        assert "right" not in user.lines[0]  # Asking for the answer is not counted.
        await user.press("?")
        assert "Go on to an update in which" in user.prose
