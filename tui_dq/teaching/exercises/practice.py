"""Practice on the updates that a run is about to make. It looks ahead on a fork, so the run shows none."""

from dataclasses import dataclass

from tui_dq.runs.record import Record
from tui_dq.runs.run import Run, check_step
from tui_dq.runs.search import Slices, seek
from tui_dq.teaching.exercises.answers import Feedback, exercise_of, mark, wrong_in
from tui_dq.teaching.exercises.exercise import Exercise, mistakes_of

SEARCH_STEPS, STEPS_PER_SLICE = 3000, 10


@dataclass
class Tally:
    right: int = 0
    answered: int = 0


class Practice:
    def __init__(self, run: Run, learner: int, tally: Tally) -> None:
        """It begins with the next update of that learner, whose rule must be built in."""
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
        """Nothing typed shows the worked update, and is not counted."""
        self.feedback = mark(self.exercise, typed) if typed.strip() else Feedback(None, [])
        if self.feedback.is_right is not None:
            self.tally.answered += 1
            self.tally.right += self.feedback.is_right
        self.seen_step = self.exercise.record.step

    def go_on(self) -> None:
        self._set(self._step_after(self.exercise.record.step))

    def change_learner(self) -> None:
        """To the next one with a built-in rule. An open question stays at its step."""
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
    is_wrong = wrong_in(exercise)
    return all(is_wrong(answer) for _, answer in exercise.mistakes)
