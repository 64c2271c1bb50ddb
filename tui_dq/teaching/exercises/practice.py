"""Practice on a run's next updates, with their numbers rounded; and the marking of typed answers."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from types import SimpleNamespace
from typing import cast

import numpy as np

from tui_dq.learning.rows import PREVIOUS, EpsilonGreedy, Tables
from tui_dq.learning.transition import Transition
from tui_dq.runs.record import Record
from tui_dq.runs.run import Run, check_step
from tui_dq.runs.search import Slices, seek
from tui_dq.runs.selection import Selection
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, quoted
from tui_dq.teaching.exercises.exercise import Exercise, mistakes_of

RATE_DIGITS = 4  # at most, which only γ can need
NOISE = 1e-3  # the allowance for floating-point error, in units of the last digit shown
SEARCH_STEPS, STEPS_PER_SLICE = 3000, 10


@dataclass
class Tally:
    right: int = 0
    answered: int = 0


@dataclass(frozen=True)
class Feedback:
    is_right: bool | None  # None if no answer was given
    mistakes: list[str]  # the names of those that give a wrong answer


class Practice:
    def __init__(self, run: Run, learner: int, tally: Tally) -> None:
        """Start at the learner's next update. Its rule must be built in."""
        self.run, self.learner, self.tally = run, learner, tally
        self.seen_step = run.step  # the latest whose result has been shown
        self.feedback: Feedback | None = None
        self._fork = run.fork()
        self._set(self._step_after(run.step))

    @property
    def is_harder(self) -> bool:
        """Whether every classic mistake gives a wrong answer to this exercise."""
        return _shows_all(self.exercise)

    def answer(self, typed: str) -> None:
        """Mark an answer. An empty one shows the worked update, and is not counted."""
        self.feedback = mark(self.exercise, typed) if typed.strip() else Feedback(None, [])
        if self.feedback.is_right is not None:
            self.tally.answered += 1
            self.tally.right += self.feedback.is_right
        self.seen_step = self.exercise.record.step

    def go_on(self) -> None:
        self._set(self._step_after(self.exercise.record.step))

    def change_learner(self) -> None:
        """Switch to the next learner with a built-in rule. An unanswered question keeps its step."""
        records = self._records if self.feedback is None else self._step_after(self.exercise.record.step)
        choices = built_in_learners(self.run)
        self.learner = choices[(choices.index(self.learner) + 1) % len(choices)]
        self._set(records)

    def find_harder(self) -> Slices[None]:
        """Go on to the next update in which every mistake gives a wrong answer.

        Failing that, go to the one of the next SEARCH_STEPS in which the most mistakes do.
        """
        records = best = self._step_after(self.exercise.record.step)
        most = 0
        for count in range(1, SEARCH_STEPS + 1):
            record = records[self.learner]
            exposed, hidden = _exposed_and_hidden(record)
            if not hidden and not record.terminated and _shows_all(exercise_of(record)):
                best = records
                break
            if exposed > most:
                best, most = records, exposed
            records = self._step_after(record.step)
            if count % STEPS_PER_SLICE == 0:
                yield
        self._set(best)

    def _step_after(self, step: int) -> tuple[Record, ...]:
        check_step(step + 1)
        for _ in seek(self._fork, step):
            pass
        return self._fork.step_once()

    def _set(self, records: tuple[Record, ...]) -> None:
        self._records, self.feedback = records, None
        self.exercise = exercise_of(records[self.learner])


def built_in_learners(run: Run) -> list[int]:
    return [index for index, learner in enumerate(run.learners) if learner.is_built_in]


def _exposed_and_hidden(record: Record) -> tuple[int, int]:
    """How many mistakes always change the answer, and how many may not."""
    mistakes = mistakes_of(record)
    hidden = {name for name, outcome in mistakes if outcome.new == record.new}
    return len({name for name, _ in mistakes} - hidden), len(hidden)


def _shows_all(exercise: Exercise) -> bool:
    is_wrong = _wrong_answer_test(exercise)
    return all(is_wrong(answer) for _, answer in exercise.mistakes)


def exercise_of(record: Record) -> Exercise:
    """The update on numbers that can be worked by hand: values have two or three significant digits."""
    size = max(abs(record.old), abs(record.reward), abs(record.looked_up)) or 1.0
    decimals = 0 if 10 <= size < 1000 else 1 - _exponent(size)
    record = _with_rounded_numbers(record, decimals)
    # The answer has more decimals than the values, and more still where a small α makes a small change.
    extra = max(1 if decimals > 0 else 2, -_exponent(record.update.alpha or 1.0))
    return Exercise(record, decimals + extra, RATE_DIGITS)


def _exponent(size: float) -> int:
    return max(math.floor(math.log10(size)), -100)


def _with_rounded_numbers(record: Record, decimals: int) -> Record:
    """The same move and coin, learned from again: with values rounded to `decimals`, and simple rates."""
    update, learner = record.update, record.learner

    def rounded(tables: Tables) -> Tables:
        values = np.array([round(float(each), decimals) + 0.0 for each in tables.values])
        return replace(tables, values=values, argmax_cache=None)

    there, policy = rounded(update.there), update.lookup.selected
    inputs = Selection(record).inputs if record.lookup else ()
    epsilon = policy.exploring_share * len(policy) if isinstance(policy, EpsilonGreedy) else 0.0
    transition = SimpleNamespace(  # all that the built-in rules read of a `Transition`
        next_action=update.next_action,
        epsilon=_simple_rate(epsilon),
        previous=next((rounded(row.tables) for row in inputs if row.tables.kind == PREVIOUS), there),
    )
    lookup = learner.algorithm().look_up(there, update.coin, cast(Transition, transition), learner.options)
    # A fixed reward keeps a digit more, so that a small cost for each step does not become 0.
    reward = round(update.reward, decimals if record.is_reward_random else decimals + 1)
    old, alpha = round(float(update.old), decimals), _simple_rate(update.alpha)
    target = reward + learner.gamma * (0.0 if record.terminated else lookup.value)
    update = update._replace(
        here=rounded(update.here), there=there, lookup=lookup, reward=reward,
        target=target, alpha=alpha, old=old, new=old + alpha * (target - old),
    )  # fmt: skip
    return replace(record, update=update)


def _simple_rate(rate: float) -> float:
    """To one significant digit, unless it has only two, as 0.25 has."""
    return short if math.isclose(short := float(f"{rate:.2g}"), rate) else float(f"{rate:.1g}")


def mark(exercise: Exercise, typed: str) -> Feedback:
    """Mark a typed answer. Raises InputError if it is not a number, or is right but too rounded."""
    readings, right, allowed = readings_of(typed), exercise.record.new, _tolerance(exercise)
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
    return f"to {counted(decimals, 'decimal')}" if decimals > 0 else f"to the nearest {exercise.unit:g}"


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


def _wrong_answer_test(exercise: Exercise) -> Callable[[float], bool]:
    """A test of whether an answer is marked wrong even when it is worked from the rounded numbers."""
    margin = 2 * _tolerance(exercise)
    return lambda answer: abs(answer - exercise.record.new) > margin


def _tolerance(exercise: Exercise) -> float:
    """The answer's largest error from rounding the numbers shown, the lookup, the target and the answer."""
    record, alpha = exercise.record, exercise.record.update.alpha
    old_error = (1 - alpha) * exercise.rounding(record.old)
    alpha_error = abs((float(exercise.rate(alpha)) - alpha) * (record.target - record.old))
    return old_error + alpha * _target_error(exercise) + alpha_error + (0.5 + NOISE) * exercise.unit


def _mistake_tolerance(exercise: Exercise, answer: float) -> float:
    """The tolerance for a mistaken answer, which may use any number shown and other weights than α."""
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
