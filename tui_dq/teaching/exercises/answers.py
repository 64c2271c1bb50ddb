"""Marks a typed answer to an exercise, allowing for the rounding of the numbers that it was worked from."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from tui_dq.errors import InputError
from tui_dq.runs.record import Record
from tui_dq.teaching.exercises.exercise import Exercise
from tui_dq.wording import quoted

DIGITS, MOST_EXTRA_DIGITS = 4, 3
NOISE = 1e-3  # of binary fractions, as a share of the last digit shown


@dataclass(frozen=True)
class Feedback:
    is_right: bool | None  # None if no answer was given
    mistakes: list[str]  # the names of those that give a wrong answer


def exercise_of(record: Record) -> Exercise:
    """With the fewest digits that tell the right answer from the old value and from the most mistakes."""
    size = max(abs(record.old), abs(record.reward), abs(record.looked_up)) or 1.0
    decimals = DIGITS - 1 - max(math.floor(math.log10(size)), -100)
    if 0.1 <= size < 1e6:
        decimals = 3 if size < 10 else 2
    choices = [Exercise(record, decimals + extra, DIGITS + extra) for extra in range(MOST_EXTRA_DIGITS + 1)]
    answers = [record.old, *(answer for _, answer in choices[0].mistakes)]
    return max(choices, key=lambda exercise: sum(map(wrong_in(exercise), answers)))


def tolerance(exercise: Exercise) -> float:
    """The most that rounding moves the answer: of the numbers shown, the lookup, the target and itself."""
    record, alpha = exercise.record, exercise.record.update.alpha
    old_error = (1 - alpha) * exercise.rounding(record.old)
    alpha_error = abs((float(exercise.rate(alpha)) - alpha) * (record.target - record.old))
    return old_error + alpha * _target_error(exercise) + alpha_error + (0.5 + NOISE) * exercise.unit


def _mistake_tolerance(exercise: Exercise, answer: float) -> float:
    """A mistake may use any number on show, give the target or the old value full weight, or go further."""
    record, alpha = exercise.record, exercise.record.update.alpha
    alpha_error = abs((float(exercise.rate(alpha)) - alpha) * (answer - record.old)) / alpha if alpha else 0.0
    row_error = max(
        exercise.rounding(row.at(each)) for row in exercise.rows.values() for each in exercise.actions
    )
    weight = 1.0 if answer == record.target else alpha
    target_error = weight * (_target_error(exercise) + row_error)
    return exercise.rounding(record.old) + target_error + alpha_error + (0.5 + NOISE) * exercise.unit


def _target_error(exercise: Exercise) -> float:
    record, gamma = exercise.record, exercise.record.learner.gamma
    gamma_error = abs((float(exercise.rate(gamma)) - gamma) * record.looked_up)
    error = exercise.rounding(record.reward) + gamma * exercise.lookup_error + gamma_error
    if error + exercise.rounding(record.looked_up) + exercise.rounding(record.target) > NOISE * exercise.unit:
        return error + exercise.unit  # The lookup and the target may each be rounded on the way.
    return error


def wrong_in(exercise: Exercise) -> Callable[[float], bool]:
    """A test of whether an answer is marked wrong even when it is worked from the rounded numbers."""
    margin = 2 * tolerance(exercise)
    return lambda answer: abs(answer - exercise.record.new) > margin


def mark(exercise: Exercise, typed: str) -> Feedback:
    """An InputError asks for another try, at no cost."""
    readings, right, allowed = readings_of(typed), exercise.record.new, tolerance(exercise)
    if any(abs(float(each) - right) <= allowed for each in readings):
        return Feedback(True, [])
    names = [
        name
        for name, answer in exercise.mistakes
        if abs(answer - right) > allowed
        and any(abs(float(each) - answer) <= _mistake_tolerance(exercise, answer) for each in readings)
    ]
    if not names and any(_is_rounded(each, right) for each in readings):
        raise InputError(f"That is close, but too rounded. Give it {precision(exercise)}.")
    return Feedback(False, list(dict.fromkeys(names)))


def precision(exercise: Exercise) -> str:
    decimals = exercise.decimals
    return f"to {decimals} decimals" if decimals > 1 else f"to the nearest {exercise.unit:g}"


def readings_of(typed: str) -> list[Decimal]:
    """What a typed number may mean. In 1,135 the comma may mark decimals or thousands."""
    text = re.sub("[−–—]", "-", "".join(unicodedata.normalize("NFKC", typed).split()))
    texts = [text.replace(",", ".")]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        texts.append(text.replace(",", ""))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*", text):
        texts.append(text.replace(".", "").replace(",", "."))
    numbers = [each for each in texts if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", each)]
    if not numbers:
        raise InputError(f"{quoted(typed.strip())} is not a number. Type one such as -0.25.")
    return list(map(Decimal, numbers))


def _is_rounded(typed: Decimal, right: float) -> bool:
    """Whether it is the right answer to fewer digits, though at least two."""
    _, digits, exponent = typed.as_tuple()
    return len(digits) > 1 and abs(typed - Decimal(right)) <= Decimal(5).scaleb(int(exponent) - 1)
