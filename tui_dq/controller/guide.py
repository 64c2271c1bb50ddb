"""The reader's place in a lesson, and the words, question and study of that page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_dq.controller.host import Host
from tui_dq.controller.snapshot import LessonPage
from tui_dq.errors import InputError
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run
from tui_dq.studies.study import Study
from tui_dq.teaching.facts import facts_of, filled
from tui_dq.teaching.lesson import Lesson
from tui_dq.teaching.prediction import REVEALED_BY, Prediction, parse_prediction, prediction_of
from tui_dq.text.narration import Phase


def _carry_out(study: Study) -> str:
    """Returns why it failed, if it did."""
    try:
        study.run(None, compile_aside)
    except InputError as error:
        return str(error)
    return ""


class Guide:
    """One visit to one page. It is empty until `fill` is given the run at the page's step."""

    def __init__(self, lesson: Lesson, index: int, host: Host, on_change: Callable[[], None]) -> None:
        self.lesson, self.index, self._host, self._on_change = lesson, index, host, on_change
        self.resolved = lesson.pages[index]
        self.is_filled = self.is_studying = False
        self._text = self._answer = ""
        self._prediction: Prediction | None = None
        self._revealed_by = Phase.WRITE
        self._guess: int | None = None
        self._study: Study | None = None

    @property
    def files(self) -> list[Path]:
        return [self.lesson.path, *(resolved.path for resolved in self.lesson.pages)]

    @property
    def page(self) -> LessonPage:
        seeds = self.resolved.page.compare
        return LessonPage(
            title=self.lesson.title,
            place=(self.index + 1, len(self.lesson.pages)),
            text=self._text if self._guess is None else self._answer,
            prediction=self._prediction,
            guess=self._guess,
            study=self._study,
            charts=seeds.charts if seeds else (),
        )

    def fill(self, run: Run) -> Phase:
        """Put the run's numbers into the words, and start any study. Returns the phase to show."""
        page, self.is_filled = self.resolved.page, True
        facts = facts_of(run, page.text + page.answer)
        self._text, self._answer = filled(page.text, facts, None), filled(page.answer, facts, None)
        if (study := self.resolved.study(run)) is not None:
            self._study, self.is_studying = study, True
            self._host.start_worker(partial(_carry_out, study), partial(self._take_study, facts))
        if page.predict is None:
            return Phase[(page.phase or "write").upper()]
        learner, asked = parse_prediction(page.predict, len(run.learners))
        self._prediction, self._revealed_by = prediction_of(run.records[learner], asked), REVEALED_BY[asked]
        return Phase(self._revealed_by - 1)

    def guess(self, choice: int) -> Phase | None:
        """The phase that shows the answer, or None if there is no such choice to make."""
        if self._prediction is None or self._guess is not None or choice >= len(self._prediction.choices):
            return None
        self._guess = choice
        return self._revealed_by

    def close(self) -> None:
        if self._study is not None:
            self._study.cancel()
        self._study = None

    def _take_study(self, facts: dict[str, str], problem: str) -> None:
        self.is_studying = False
        if problem:
            self._host.tell(problem, "error")
        elif self._study is not None:
            self._text = filled(self.resolved.page.text, facts, self._study)
            self._on_change()
