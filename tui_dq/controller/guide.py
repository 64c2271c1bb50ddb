"""The reader's place in a lesson, and the words, question, study and accounts of that page."""

from collections.abc import Callable
from functools import partial

from tui_dq.controller.host import Host
from tui_dq.controller.snapshot import LessonPage
from tui_dq.errors import InputError
from tui_dq.runs.account import Account
from tui_dq.runs.accounting import accounts_of, kernels_for
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.solver import Solution
from tui_dq.studies.study import Study
from tui_dq.teaching.lessons.facts import Facts, needs_account
from tui_dq.teaching.lessons.lesson import Lesson
from tui_dq.teaching.lessons.prediction import REVEALED_BY, Prediction, parse_prediction, prediction_of
from tui_dq.text.narration import Phase


class Guide:
    """One visit to one page. It is empty until `fill` is given the run at the page's step."""

    def __init__(self, lesson: Lesson, index: int, host: Host, on_change: Callable[[], None]) -> None:
        self.lesson, self.index, self._host, self._on_change = lesson, index, host, on_change
        self.resolved = lesson.pages[index]
        self.is_studying = False  # whether a worker is still at the page's study or accounts
        self.entry: Entry | None = self.resolved.entry
        self._facts: Facts | None = None
        self._prediction: Prediction | None = None
        self._revealed_by = Phase.WRITE
        self._guess: int | None = None
        self._study: Study | None = None
        self._accounts: list[Account] = []
        self._problem = ""

    @property
    def is_filled(self) -> bool:
        return self._facts is not None

    @property
    def page(self) -> LessonPage:
        page, facts, prediction = self.resolved.page, self._facts, self._prediction
        if facts is not None and page.right_choice is not None:
            prediction = Prediction([facts.line(choice) for choice in page.choices], page.right_choice)
        return LessonPage(
            title=self.lesson.title,
            place=(self.index + 1, len(self.lesson.pages)),
            text="" if facts is None else facts.paragraphs(page.text if self._guess is None else page.answer),
            prediction=prediction,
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
            work = partial(self._work_out, self._study, accounted, run.solution)
            self._host.start_worker(work, self._take_results)
        if page.predict is None:
            return Phase[(page.phase or "write").upper()]
        learner, asked = parse_prediction(page.predict, len(run.learners))
        self._prediction, self._revealed_by = prediction_of(run.records[learner], asked), REVEALED_BY[asked]
        return Phase(self._revealed_by - 1)

    def guess(self, choice: int) -> Phase | None:
        """The phase that shows the answer, or None if there is no such choice to make."""
        page = self.page
        if page.prediction is None or not page.is_asking or choice >= len(page.prediction.choices):
            return None
        self._guess = choice
        return self._revealed_by

    def close(self) -> None:
        if self._study is not None:
            self._study.cancel()
        self._study = None

    def _work_out(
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
