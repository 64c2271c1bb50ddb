"""Takes the reader through a lesson, by driving the playground from page to page."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual.timer import Timer

from tui_dq.comparing.study import Study
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block
from tui_dq.explaining.account import Account, accounts_of, kernels_for
from tui_dq.explaining.entry import Entry
from tui_dq.playground.jobs import Host
from tui_dq.playground.layout import Detail, Focus, Presentation, Subject
from tui_dq.playground.scene import MapLayer, Tab
from tui_dq.playground.screen import Playground
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.narration import Phase
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.teaching.lessons.caption import Caption, LessonPage
from tui_dq.teaching.lessons.drawing import draw_exhibit, draw_study_status
from tui_dq.teaching.lessons.facts import Facts, needs_account
from tui_dq.teaching.lessons.lesson import Lesson, bundled_lessons, read_lesson
from tui_dq.teaching.lessons.prediction import (
    NO_GUESS,
    REVEALED_BY,
    Prediction,
    parse_prediction,
    prediction_of,
)
from tui_dq.teaching.lessons.schema import Page
from tui_dq.widgets.dialogs import Menu, ask
from tui_dq.widgets.panel import styles_of

STUDY_FRAME_SECONDS = 0.1
NUMBER_KEYS, SIGNS, LONGEST_NUMBER = {*"0123456789.,", "backspace"}, {*"-+"}, 24
# For each value of a page's `show`, the playground's subject.
SUBJECTS: dict[str, Subject] = {
    "world": "exhibit",
    "cell": "exhibit",
    "account": "exhibit",
    "maps": "maps",
    "paths": "maps",
    "table": "table",
    "update": "update",
    "curves": "curves",
    "split": "split",
    "log": "log",
}


class Visit:
    """The words, question, study and accounts of one page. `fill` takes them from the run at its step."""

    def __init__(self, lesson: Lesson, index: int, host: Host, on_change: Callable[[], None]) -> None:
        self.lesson, self.index, self._host, self._on_change = lesson, index, host, on_change
        self.resolved = lesson.pages[index]
        self.is_studying = False  # whether a worker is still at the page's study or accounts
        self.entry: Entry | None = self.resolved.entry
        self._facts: Facts | None = None
        self._prediction: Prediction | None = None
        self._revealed_by = Phase.WRITE
        self._typed = ""
        self._guess: str | None = None
        self._study: Study | None = None
        self._accounts: list[Account] = []
        self._problem = ""

    @property
    def is_filled(self) -> bool:
        return self._facts is not None

    @property
    def page(self) -> LessonPage:
        page, facts = self.resolved.page, self._facts
        text, answer, prediction = "", "", None
        if facts is not None and facts.is_complete:
            text, answer = facts.paragraphs(page.text), facts.paragraphs(page.answer)
            prediction = self._prediction
            if page.right_choice is not None:
                prediction = Prediction([facts.line(choice) for choice in page.choices], page.right_choice)
        return LessonPage(
            title=self.lesson.title,
            place=(self.index + 1, len(self.lesson.pages)),
            text=text,
            answer=answer,
            prediction=prediction,
            typed=self._typed,
            guess=self._guess,
            study=self._study,
            charts=page.compare.charts if page.compare else (),
            accounts=self._accounts,
            problem=self._problem,
        )

    def fill(self, run: Run) -> Phase:
        """Take the run's numbers for the words, and start any longer work. Returns the phase to show."""
        page = self.resolved.page
        words = " ".join((page.text, page.answer, *page.choices))
        entries = self.entry.in_each_learner(run) if self.entry else []
        self._facts, self._study = Facts(run, entries, words), self.resolved.study(run)
        accounted = entries if page.show == "account" or needs_account(words) else []
        if self._study is not None or accounted:
            self.is_studying = True
            work = partial(self._compute, self._study, accounted, run.solution)
            self._host.start_worker(work, self._take_results)
        if page.predict is None:
            return Phase[(page.phase or "write").upper()]
        learner, asked = parse_prediction(page.predict, len(run.learners))
        self._prediction, self._revealed_by = prediction_of(run.records[learner], asked), REVEALED_BY[asked]
        return Phase(self._revealed_by - 1)

    @property
    def question(self) -> Prediction | None:
        """The page's question, while it waits for an answer."""
        page = self.page
        return page.prediction if page.is_asking else None

    def press(self, key: str) -> Phase | None:
        """Take a character, backspace or enter. If that answers the question, the phase that shows it."""
        if (question := self.question) is None:
            return None
        if key == "enter":
            self._guess = question.guess_of(self._typed) if self._typed else NO_GUESS
        elif question.is_typed:
            self._typed = self._typed[:-1] if key == "backspace" else (self._typed + key)[:LONGEST_NUMBER]
        elif key in question.keys:
            self._guess = question.guess_of(key)
        return None if self._guess is None else self._revealed_by

    def close(self) -> None:
        if self._study is not None:
            self._study.cancel()
        self._study = None

    def _compute(
        self, study: Study | None, entries: list[Entry], solution: Solution | None
    ) -> list[Account] | str:
        """The accounts, or why the work failed. It runs in a worker, so it has a run of its own."""
        try:
            if study is not None:
                study.run(None, compile_aside)
            if not entries:
                return []
            if solution is None:
                return "This level has no finite Q*, so a value's error has no account."
            run = self.resolved.run.open(solution)
            if self.resolved.step > WORTH_COMPILING:
                compile_aside(kernels_for(run))
            run.go_to(self.resolved.step)
            return accounts_of(run, entries, solution)
        except InputError as error:
            return str(error)

    def _take_results(self, accounts: list[Account] | str) -> None:
        self.is_studying = False
        if isinstance(accounts, str):
            self._problem = accounts
            self._host.tell(accounts, "error")
        elif self._facts is not None:
            self._accounts = accounts
            self._facts.add_results(self._study, accounts)
        self._on_change()


class Guide:
    """The playground's `Presenter` for one lesson."""

    def __init__(self, playground: Playground, lesson: Lesson) -> None:
        self._playground, self._controller, self._lesson = playground, playground.controller, lesson
        self.visit: Visit | None = None  # None unless a page is open
        self._first_line = 0  # the caption's scroll offset
        self._study_timer: Timer | None = None

    @property
    def files(self) -> Sequence[Path]:
        return self._lesson.files

    def show_page(self, index: int = 0) -> None:
        self._playground.guard_events(partial(self._controller.submit, partial(self._open_page, index)))

    def turn(self, pages: int) -> None:
        """Going on from an open question shows its answer first."""
        if (visit := self.visit) is None:
            return
        if pages > 0 and visit.page.is_asking and self._has_left(visit):
            self.show_page(visit.index)
        elif pages > 0 and visit.page.is_asking:
            self._press("enter")
        elif visit.index + pages >= len(self._lesson.pages):
            self._finish()
        else:
            self.show_page(max(visit.index + pages, 0))

    def take(self, key: str) -> bool:
        """A number typed late must not move the run. Signs only set the speed, unless one is asked for."""
        question = self.visit.question if self.visit else None
        is_taken = key in NUMBER_KEYS or (question is not None and question.is_typed and key in SIGNS)
        if is_taken:
            self._press(key)
        return is_taken

    def _press(self, key: str) -> None:
        def press() -> None:
            if self.visit is not None and (phase := self.visit.press(key)) is not None:
                self._controller.hold_at(phase)
            self._present()

        self._controller.submit(press)

    def scroll(self, lines: int) -> bool:
        if self.visit is None:
            return False
        app = self._playground.app
        hidden = Caption(self.visit.page).hidden_lines(*app.size, styles_of(app))
        self._first_line = max(min(self._first_line + lines, hidden), 0)
        self._present()
        return hidden > 0

    def close(self) -> None:
        if self.visit is not None:
            self.visit.close()
        self.visit, self._first_line = None, 0
        self._stop_study_timer()
        self._controller.cancel_arrival()
        self._controller.hold_at(Phase.WRITE)

    def _open_page(self, index: int) -> None:
        playground, controller, resolved = self._playground, self._controller, self._lesson.pages[index]
        controller.pause()
        if self.visit is None or self.visit.resolved.run is not resolved.run or not controller.is_unaltered:
            controller.open(resolved.run.open())
        playground.end_presentation()
        visit = self.visit = Visit(self._lesson, index, playground, self._present)
        playground.presenter = self
        controller.show_step(resolved.step, partial(self._fill, visit))
        page, view = resolved.page, playground.view
        view.narrow(*_view_of(page))
        view.cursor = None if page.cursor is None else (page.cursor[0], page.cursor[1])
        view.action = visit.entry.action if visit.entry else None
        self._present()
        self._turn_to_learner(visit)

    def _fill(self, visit: Visit) -> None:
        playground = self._playground
        self._controller.hold_at(visit.fill(playground.view.snapshot.run))
        if visit.is_studying:
            self._study_timer = playground.set_interval(STUDY_FRAME_SECONDS, playground.request_frame)
        self._present()
        self._turn_to_learner(visit)  # The words may have left room for fewer cards.

    def _turn_to_learner(self, visit: Visit) -> None:
        self._playground.view.turn_to(visit.entry or Entry((visit.resolved.page.learner or 1) - 1, 0, 0, 0))

    def _present(self) -> None:
        """Pass the page's current state to the view, and redraw."""
        if (visit := self.visit) is None:
            return
        if not visit.is_studying:
            self._stop_study_timer()
        page = visit.page
        self._playground.view.presentation = Presentation(
            caption=partial(self._draw_caption, visit, page),
            exhibit=partial(draw_exhibit, page, visit.resolved.page.show),
            always_exhibits=bool(page.charts),
            status=partial(draw_study_status, page.study) if page.study else None,
            shows_rows_early=page.prediction is not None,
        )
        self._playground.request_frame()

    def _has_left(self, visit: Visit) -> bool:
        return visit.is_filled and self._playground.view.snapshot.run.step != visit.resolved.step

    def _draw_caption(self, visit: Visit, page: LessonPage, width: int, height: int, styles: Styles) -> Block:
        """The page's words, or a notice while the run is at another step than theirs."""
        if self._has_left(visit):
            step = visit.resolved.step
            notice = (
                f"This page is about step {step:,}, which the run has left. Space goes on with the lesson."
            )
            page = replace(page, text=notice, prediction=None)
        return Caption(page, self._first_line).draw(width, height, styles)

    def _stop_study_timer(self) -> None:
        if self._study_timer is not None:
            self._study_timer.stop()
            self._study_timer = None

    def _finish(self) -> None:
        """Offer the next bundled lesson, if this is one."""
        playground, paths, path = self._playground, bundled_lessons(), self._lesson.path
        later = paths[paths.index(path) + 1 :] if path in paths else []
        playground.end_presentation()
        if later:
            following = read_lesson(later[0])
            rows = [[f"Next: {following.title}"], ["Keep playing from here"]]
            menu = Menu("End of the lesson", rows, [following, None])
            ask(playground, menu, lambda lesson: Guide(playground, lesson).show_page())
        else:
            playground.notify("That was the last page. The playground is yours.")


def lesson_menu() -> Menu[Lesson]:
    lessons = [read_lesson(path) for path in bundled_lessons()]
    rows = [[str(number), lesson.title, lesson.about] for number, lesson in enumerate(lessons)]
    return Menu("Lessons", rows, lessons, "Each takes a few minutes, and you can leave at any point.")


def _view_of(page: Page) -> tuple[Focus, Tab, MapLayer, Detail]:
    """The view that a page opens with. A page without `show` always includes the updates."""
    if page.show is None:
        focus = Focus(numbers_learners=True)
    else:
        focus = Focus(SUBJECTS[page.show], page.learner - 1 if page.learner else None)
    tab = {"paths": Tab.MAPS, "curves": Tab.CURVES, "table": Tab.TABLE}.get(page.show or "", Tab.UPDATE)
    detail = Detail.NONE if page.panel == "maps" else Detail(page.panel)
    return focus, tab, MapLayer[page.view.upper()], detail
