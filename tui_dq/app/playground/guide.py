"""Leads the playground through a lesson, a page at a time."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_dq.app.background import in_background, start_task
from tui_dq.app.dialogs.menu import Menu, ask
from tui_dq.app.playground.files import guard_events
from tui_dq.app.telling import telling
from tui_dq.controller.snapshot import LessonPage
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run
from tui_dq.studies.study import Study
from tui_dq.teaching.facts import facts_of, filled
from tui_dq.teaching.lesson import Lesson, ResolvedPage, bundled_lessons, read_lesson
from tui_dq.teaching.prediction import REVEALED_BY, Prediction, parse_prediction, prediction_of
from tui_dq.text.narration import Phase

if TYPE_CHECKING:
    from tui_dq.app.playground.stage import Stage

REDRAW_SECONDS = 0.1


def ask_lesson(stage: "Stage") -> None:
    lessons = [read_lesson(path) for path in bundled_lessons()]
    rows = [[str(number), lesson.title, lesson.about] for number, lesson in enumerate(lessons, 1)]
    ask(
        stage.screen,
        Menu("Lessons", rows, lessons, "Each takes a few minutes, and you can leave at any point."),
        partial(begin, stage),
    )


def begin(stage: "Stage", lesson: Lesson) -> None:
    def start() -> None:
        if stage.guide is not None:
            stage.guide.leave()
        stage.guide = Guide(stage, lesson)
        stage.guide.show(0)

    guard_events(stage, start)


class Guide:
    def __init__(self, stage: "Stage", lesson: Lesson) -> None:
        self._stage, self._lesson, self._index = stage, lesson, 0
        self._opened: tuple[ResolvedPage, Run] | None = None
        self._study: Study | None = None
        self._prediction: Prediction | None = None
        self._guess: int | None = None
        self._texts = "", ""
        self._is_filled = False
        self._facts: dict[str, str] = {}

    @property
    def _resolved(self) -> ResolvedPage:
        return self._lesson.pages[self._index]

    @property
    def _is_asking(self) -> bool:
        return self._prediction is not None and self._guess is None

    @property
    def is_filling(self) -> bool:
        """Whether the run is at the page's step, and the page is still to be filled in."""
        stage = self._stage
        if self._is_filled or self._opened is None:
            return False
        return stage.run is self._opened[1] and stage.run.step == self._resolved.step and not stage.is_playing

    @property
    def files(self) -> list[Path]:
        return [self._lesson.path, *(resolved.path for resolved in self._lesson.pages)]

    def turn(self, pages: int) -> None:
        """Going on from an open question shows its answer first."""
        if pages > 0 and self._is_asking:
            self.guess(-1)
        elif self._index + pages >= len(self._lesson.pages):
            self._finish()
        else:
            guard_events(self._stage, partial(self.show, max(self._index + pages, 0)))

    def guess(self, choice: int) -> None:
        if self._prediction is not None and self._is_asking and choice < len(self._prediction.choices):
            self._guess = choice
            self._stage.session.hold_at(REVEALED_BY[self._asked()[1]])
            self._post()

    def leave(self) -> None:
        stage = self._stage
        self._drop_study()
        stage.guide, stage.lesson = None, None
        stage.session.hold_at(Phase.WRITE)
        stage.draw()

    def show(self, index: int) -> None:
        stage, board = self._stage, self._stage.board
        stage.pause()
        self._drop_study()
        self._index, self._prediction, self._guess, self._texts = index, None, None, ("", "")
        self._is_filled = False
        resolved, opened = self._resolved, self._opened
        if (
            opened is None
            or opened[0].path != resolved.path
            or opened[1] is not stage.run
            or stage.run.events != stage.saved_events
        ):
            stage.open(resolved.open())
            self._opened = resolved, stage.run
        stage.session.is_slow = stage.is_driving = False
        board.show_page(resolved.page.view, resolved.page.panel)
        board.put_cursor(
            None if resolved.page.cursor is None else (resolved.page.cursor[0], resolved.page.cursor[1])
        )
        stage.go_to(resolved.step)
        self._post()

    def refresh(self) -> None:
        """Fill the page in, once the run is at its step and knows Q*. The reader may then wander off."""
        stage, resolved = self._stage, self._resolved
        if not self.is_filling or stage.is_solving or stage.driver.activity:
            return
        self._is_filled = True
        self._facts = facts_of(stage.run, resolved.page.text + resolved.page.answer)
        self._texts = (
            filled(resolved.page.text, self._facts, None),
            filled(resolved.page.answer, self._facts, None),
        )
        phase = Phase[(resolved.page.phase or "write").upper()]
        if resolved.page.predict is not None:
            learner, asked = self._asked()
            self._prediction = prediction_of(stage.run.records[learner], asked)
            phase = Phase(REVEALED_BY[asked] - 1)
        stage.session.hold_at(phase)
        if (study := resolved.study(stage.run)) is not None:
            self._study = study
            start_task(stage.screen, partial(self._carry_out, study))
        self._post()

    async def _carry_out(self, study: Study) -> None:
        ticker = self._stage.screen.set_interval(REDRAW_SECONDS, self._stage.draw)
        with telling(self._stage.screen):
            try:
                await in_background(partial(study.run, None, compile_aside))
            finally:
                ticker.stop()
            if study is self._study:
                self._texts = filled(self._resolved.page.text, self._facts, study), ""
                self._post()

    def _asked(self) -> tuple[int, str]:
        return parse_prediction(self._resolved.page.predict or "", len(self._stage.run.learners))

    def _post(self) -> None:
        lesson, seeds = self._lesson, self._resolved.page.compare
        self._stage.lesson = LessonPage(
            title=lesson.title,
            place=(self._index + 1, len(lesson.pages)),
            text=self._texts[self._guess is not None],
            prediction=self._prediction,
            guess=self._guess,
            study=self._study,
            charts=seeds.charts if seeds else (),
        )
        self._stage.draw()

    def _drop_study(self) -> None:
        if self._study is not None:
            self._study.cancel()
        self._study = None

    def _finish(self) -> None:
        """Offer the next bundled lesson, if this is one."""
        paths = bundled_lessons()
        later = paths[paths.index(self._lesson.path) + 1 :] if self._lesson.path in paths else []
        self.leave()
        if later:
            following = read_lesson(later[0])
            rows = [[f"Next: {following.title}"], ["Keep playing from here"]]
            ask(
                self._stage.screen,
                Menu("End of the lesson", rows, [following, None]),
                partial(begin, self._stage),
            )
        else:
            self._stage.screen.notify("That was the last page. The playground is yours.")
