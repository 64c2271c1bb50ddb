"""The compare screen: starts a study, draws it as it sharpens, and cancels it on leaving."""

from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region

from tui_dq.app.background import in_background, start_task
from tui_dq.app.comparison.dialogs import PlanForm, SweepForm, seed_menu
from tui_dq.app.comparison.pages import Choices, draw_page
from tui_dq.app.dialogs.menu import ask
from tui_dq.app.drawn_screen import DrawnScreen, page_region
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.leaving import ClosesOnce
from tui_dq.app.panel import Panel, styles_of
from tui_dq.app.redraw import Redraw
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.tuning import why_not_tunable
from tui_dq.drawing.spacing import clamp
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.text import Block, wrapped
from tui_dq.errors import InputError
from tui_dq.formatting import counted
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.study import Study

REDRAW_SECONDS = 0.08
BAR = 10
ROWS_PER_LEARNER = 14  # at most, of the verdict with its intervals


def _study_of(plan: Plan, sweep: str | None, solution: Solution | None) -> Study:
    """Tuning follows the verdict wherever it can."""
    return Study(
        plan, sweep, solution, tune=sweep is None and len(plan.learners) > 1 and not why_not_tunable(plan)
    )


class CompareScreen(ClosesOnce, DrawnScreen[tuple[Settings, int] | None]):
    """It may hand back a run to open: its settings, and a step."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "back", "Go back to the playground, and cancel any runs that are left"),
        key("v,space", "page", "page", "Next page: curves, each run, the bias map, the table"),
        key("s", "seeds", "open a seed", "Open the best, median or worst run in the playground"),
        key("w", "sweep", "sweep", "Vary one thing, and plot the result against it"),
        key("o", "settings", "options", "Change the runs, their length, the learners, α, ε or γ"),
        key("d", "spread", "spread", "Shade the middle 80% of the runs, or the 95% interval of the mean"),
        key("i,tab", "intervals", "intervals", "Show each gap with its 95% interval, or the charts again"),
        key("up", "pan(-1, 0)", "scroll", "Scroll a large map or a long table", show=False),
        key("down", "pan(1, 0)", "scroll"),
        key("left", "pan(0, -1)", "scroll"),
        key("right", "pan(0, 1)", "scroll"),
    ]

    def __init__(self, plan: Plan, solution: Solution | None) -> None:
        super().__init__()
        self._solution, self.study = solution, _study_of(plan, None, solution)
        self._status, self._page = Panel("status"), Panel("page")
        self._choices, self._problem = Choices(), ""
        self.is_busy = True
        self.draw = Redraw(self, self._draw)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._page, KeyFooter())

    def on_mount(self) -> None:
        self._ticker = self.set_interval(REDRAW_SECONDS, self._tick)
        self._begin(self.study)

    def on_unmount(self) -> None:
        self.study.cancel()

    def _begin(self, study: Study) -> None:
        async def work() -> None:
            problem = ""
            try:
                await in_background(partial(study.run, None, compile_aside))
            except InputError as error:
                if study.sweep is None and study.comparison.runs == study.plan.runs:
                    self.notify(f"Tuning stopped. {error}", severity="warning", markup=False, timeout=10)
                else:
                    problem = str(error)
            if study is self.study:
                for note in study.notes:
                    self.notify(note, severity="warning", markup=False, timeout=10)
                self.is_busy, self._problem = False, problem
                self._ticker.pause()
                self.draw()

        self.study, self.is_busy, self._problem = study, True, ""
        self._ticker.resume()
        start_task(self, work)
        self.draw()

    def _tick(self) -> None:
        """Nothing changes during tuning, so it is drawn once."""
        if self.is_busy:
            self.draw()

    def _draw(self) -> None:
        (width, height), styles, study, plan = self.app.size, styles_of(self.app), self.study, self.study.plan
        region = page_region(width, height)
        where = ""
        block: Block
        with study.lock:
            done = study.share_done
            if study.comparison.is_tuning:
                self.is_busy = False
            if self._problem:
                block = [
                    [],
                    *wrapped(f"{self._problem} Press o to change the options.", region.width, styles.warning),
                ]
            elif study.has_results:
                where, block = draw_page(study.result, self._choices, *region.size, styles)
            else:
                waiting = (
                    "Learning…"
                    if done
                    else "Getting the engine ready. The first time, this takes a few seconds."
                )
                block = [[], *wrapped(waiting, region.width, styles.dim)]
        filled = int(done * BAR)
        progress = f"{'━' * filled}{'╌' * (BAR - filled)} {int(done * 100)}%" if self.is_busy else where
        facts = [f"{counted(plan.runs, 'run')} of {plan.horizon}", progress]
        self._status.place(Region(0, 0, width, 1))
        self._status.show(
            draw_bar(
                plan.world.level.name, facts, settings_in_brief(plan.settings, plan.learners), width, styles
            )
        )
        self._page.place(region)
        self._page.show(block)

    def _again(self, plan: Plan, sweep: str | None) -> None:
        known = self._solution if self._solution and self._solution.gamma == plan.gamma else None
        study = _study_of(plan, sweep, known)
        self.study.cancel()
        self._begin(study)

    def action_page(self) -> None:
        self._choices.page += 1
        self._choices.intervals = False
        self.draw()

    def action_intervals(self) -> None:
        self._choices.intervals, self._choices.first_row = not self._choices.intervals, 0
        self.draw()

    def action_spread(self) -> None:
        self._choices.spread = not self._choices.spread
        self.draw()

    def action_pan(self, down: int, across: int) -> None:
        world, choices = self.study.plan.world, self._choices
        row, column = choices.middle or world.cell(int(world.starts[0]))
        choices.middle = world.nearest_cell(row + 4 * down, column + 8 * across)
        rows = (
            len(self.study.sweep.values) * len(self.study.plan.learners)
            if self.study.sweep
            else ROWS_PER_LEARNER * len(self.study.plan.learners)
        )
        choices.first_row = clamp(choices.first_row + down, 0, rows)
        self.draw()

    def action_settings(self) -> None:
        def apply(plan: Plan) -> None:
            try:
                self._again(plan, self.study.sweep.text if self.study.sweep else None)
            except InputError:  # The sweep makes no sense with the new settings.
                self._again(plan, None)

        ask(self, PlanForm(self.study.plan), apply)

    def action_sweep(self) -> None:
        def apply(text: str) -> None:
            self._choices.page = 0
            self._again(self.study.plan, text or None)

        ask(self, SweepForm(self.study.plan, self.study.sweep), apply)

    def action_seeds(self) -> None:
        def open_run(choice: tuple[int, int]) -> None:
            seed, step = choice
            self.dismiss((replace(self.study.plan.settings, seed=seed), step))

        with self.study.lock:
            if isinstance(self.study.result, Comparison) and self.study.has_results:
                ask(self, seed_menu(self.study.result), open_run)
            elif self.study.sweep:
                self.notify("A sweep keeps no runs. Press w and vary nothing.")
            else:
                self.notify("No run is done yet.")
