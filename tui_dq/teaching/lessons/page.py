"""A page of a lesson, with its run and its step filled in: by default those of the page before."""

from dataclasses import dataclass

from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import Run
from tui_dq.studies.study import Study
from tui_dq.teaching.lessons.page_runs import PageRun
from tui_dq.teaching.lessons.schema import Page


@dataclass(frozen=True)
class ResolvedPage:
    page: Page
    run: PageRun
    step: int

    def open(self) -> Run:
        return self.run.open()

    def study(self, run: Run) -> Study | None:
        if (seeds := self.page.compare) is None:
            return None
        horizon = Horizon.of(run.world.level, seeds.steps, seeds.episodes)
        return Study(Plan(run.world, run.settings, horizon, seeds.runs), seeds.sweep, run.solution)

    @property
    def entry(self) -> Entry | None:
        """The one that the page is about, if it names one."""
        page = self.page
        if page.cursor is None or page.action is None:
            return None
        return Entry.named(self.run.original, page.cursor, page.action, (page.learner or 1) - 1, page.table)
