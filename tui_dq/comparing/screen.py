"""The compare screen: starts a study, draws its results as they come in, and cancels it on leaving."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import ContentSwitcher

from tui_dq.comparing.measures import MEASURES, RETURN, TABLE_ERROR, in_shown_order, measures_of, notable_runs
from tui_dq.comparing.pages import Report, ReportPage
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.sweep import Sweep, parameter_names
from tui_dq.comparing.tuning import why_not_tunable
from tui_dq.drawing.glossary import definition
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block
from tui_dq.learning.learner import short_names
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, policy_value
from tui_dq.widgets.dialogs import Menu, ask
from tui_dq.widgets.forms import Field, Form, whole_number
from tui_dq.widgets.keys import KeyFooter, key
from tui_dq.widgets.page import ChoiceBar, Choices, PageScreen
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.screens import in_background, start_task
from tui_dq.widgets.settings import settings_fields, settings_from

POLL_SECONDS = 0.08
BAR = 10
FRAME_LINES = 4  # the bars above and below a page, and the charts' key
Part = Callable[[Report, int, int, Styles], Block]


class CompareScreen(PageScreen[tuple[Settings, int] | None]):
    """It may hand back a run to open: its settings, and a step."""

    DEFAULT_CSS = """
    CompareScreen #chart { min-height: 9; margin: 1 0; }
    CompareScreen #each-run, CompareScreen #trial { margin-top: 1; }
    CompareScreen.-tall #each-run, CompareScreen.-tall #trial { margin: 1 0; }
    CompareScreen.-medium #scoreboard, CompareScreen.-tall #scoreboard { margin-bottom: 1; }
    CompareScreen #charts, CompareScreen #tuning { margin-right: 1; }
    CompareScreen.-short #chart { margin: 0 0 1 0; }
    CompareScreen #BIAS { height: 1fr; }
    """
    LEGEND: ClassVar[dict[str, str]] = {
        "a curve": "The mean over all runs (up), after so many steps or episodes of learning (across)",
        "a band": "The 95% interval of that mean; after d, the middle 80% of the runs",
        "no colour": "Where the curves of two learners meet",
        "dashes": "The true value, or the best that can be done",
        "sorted": "Each run's final result (up), from the lowest run to the highest (across)",
        **{
            each.title.format(axis="step"): each.meaning[0].upper() + each.meaning[1:]
            for each in MEASURES
            if each is not RETURN
        },
        "Untrained": definition("untrained"),
        "Gap": "The later learner less the first, seed by seed, with its 95% interval",
        "a name": "That learner is ahead, by more than chance and by enough to matter",
        "tie": "The whole interval is too small to matter",
        "unclear": "The gap may be chance, or too small to matter",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "back", "Go back, and cancel any runs that are left"),
        key("s", "seeds", "open a seed", "Open the best, median or worst run in the playground"),
        key("w", "sweep", "sweep", "Vary one thing, and plot the result against it"),
        key("o", "settings", "options", "Change the runs, their length, the learners, α, ε or γ"),
        key("d", "spread", "spread", "Shade the middle 80% of the runs, or the 95% interval of the mean"),
        key("v,space,tab", "next_page", "page", "Show the next page, or press its digit", show=False),
        *(Binding(str(index + 1), f"page({index})") for index in range(len(ReportPage))),
        key("left", "move(0, -1)", "move", "Show another chart, or scroll a page or a map", show=False),
        key("right", "move(0, 1)", "move"),
        key("up", "move(-1, 0)", "move"),
        key("down", "move(1, 0)", "move"),
        key("pageup", "move(-20, 0)", "leap", "Scroll further", show=False),
        key("pagedown", "move(20, 0)", "leap"),
    ]

    class Finished(Message):
        def __init__(self, study: Study, problem: str) -> None:
            super().__init__()
            self.study, self.problem = study, problem

    def __init__(self, plan: Plan, solution: Solution | None) -> None:
        super().__init__()
        self._solution, self._report = solution, _report_on(plan, None, solution)
        self._page = ReportPage.RESULT
        self._status = Panel("status", self._draw_status)
        self._body = ContentSwitcher(id="body", initial="waiting")
        self._shown: object = None  # how far the study had got when it was last shown
        self.is_comparing = True  # It is false during the tuning that follows.

    @property
    def study(self) -> Study:
        return self._report.study

    def compose(self) -> ComposeResult:
        def panel(id: str, part: Part, is_fitted: bool = True) -> Panel:
            def draw(width: int, height: int, styles: Styles) -> Block:
                styles = styles.for_learners(self.study.plan.learners)
                # The study adds no results while they are drawn.
                with self.study.lock:
                    return part(self._report, width, height, styles) if self._report.has_results else []

            return Panel(id, draw).set_class(is_fitted, "fitted")

        def all_charts(report: Report, width: int, height: int, styles: Styles) -> Block:
            return report.all_charts(width, self.app.size.height - FRAME_LINES, styles)

        yield self._status
        with self._body:
            yield Panel("waiting", lambda width, _, styles: self._report.waiting(width, styles))
            with VerticalScroll(id=ReportPage.RESULT.name, can_focus=False):
                yield panel("sentence", Report.sentence)
                yield panel("chart", Report.one_chart, is_fitted=False)
                yield panel("scoreboard", Report.scoreboard)
            with VerticalScroll(id=ReportPage.CHARTS.name, can_focus=False):
                yield panel("charts", all_charts)
            with VerticalScroll(id=ReportPage.TABLE.name, can_focus=False):
                yield panel("table", Report.table)
                yield panel("each-run", Report.each_run, is_fitted=False)
            with VerticalScroll(id=ReportPage.TUNING.name, can_focus=False):
                yield panel("tuning", Report.tuning)
                yield panel("trial", Report.trial, is_fitted=False)
            yield panel(ReportPage.BIAS.name, Report.bias_maps, is_fitted=False)
        yield ChoiceBar("pages", self._page_choices)
        yield KeyFooter()

    def on_mount(self) -> None:
        self._poller = self.set_interval(POLL_SECONDS, self._poll)
        self._begin(self._report)

    def on_unmount(self) -> None:
        self.study.cancel()

    def _begin(self, report: Report) -> None:
        async def work() -> None:
            problem = ""
            try:
                await in_background(partial(report.study.run, None, compile_aside))
            except InputError as error:
                problem = str(error)
            self.post_message(self.Finished(report.study, problem))

        self._report, self.is_comparing = report, True
        self._poller.resume()
        start_task(self, work)
        self._show(self._page if self._page in report.pages else ReportPage.RESULT)

    def _poll(self) -> None:
        """Nothing changes during tuning, and between batches only the progress does."""
        study = self.study
        reached = study.comparison.runs, len(study.sweep.points) if study.sweep else 0, study.share_done > 0
        if study.comparison.is_tuning:
            self.is_comparing = False
            self._poller.pause()
        if reached != self._shown:
            self._shown = reached
            self._show(self._page)
        self._status.redraw()

    def on_compare_screen_finished(self, message: Finished) -> None:
        study, report = message.study, self._report
        if study is not self.study:
            return
        if message.problem and study.sweep is None and study.comparison.runs == study.plan.runs:
            report.tuning_problem = f"Tuning stopped. {message.problem}"
        else:
            report.problem = message.problem
        for note in study.notes:
            self.notify(note, severity="warning", markup=False, timeout=10)
        self.is_comparing = False
        self._poller.pause()
        self._show(self._page)

    def _show(self, page: ReportPage) -> None:
        self._page = page
        self._body.current = page.name if self._report.has_results else "waiting"
        self.redraw()

    def _draw_status(self, width: int, height: int, styles: Styles) -> Block:
        plan, done = self.study.plan, self.study.share_done
        filled = int(done * BAR)
        progress = f"{'━' * filled}{'╌' * (BAR - filled)} {int(done * 100)}%" if self.is_comparing else ""
        if progress and not self.study.sweep and 0 < self.study.comparison.runs < plan.runs:
            progress += f", {self.study.comparison.runs:,} finished"  # The bar also counts those under way.
        facts = [f"{counted(plan.runs, 'run')} of {plan.horizon}", progress]
        settings = settings_in_brief(plan.settings, plan.learners)
        return draw_bar(plan.world.level.name, facts, settings, width, styles)

    def _page_choices(self) -> Choices:
        pages = self._report.pages
        hints = {ReportPage.RESULT: ["← → other charts", "← → charts"], ReportPage.CHARTS: ["↑ ↓ scroll"]}
        keyed = [(str(index), page.value) for index, page in enumerate(pages, 1)]
        return Choices(keyed, pages.index(self._page), hints.get(self._page, ()))

    def _again(self, plan: Plan, sweep: str | None) -> None:
        known = self._solution if self._solution and self._solution.gamma == plan.gamma else None
        report = _report_on(plan, sweep, known, self._report.spread)
        self.study.cancel()
        self._shown = None
        self._begin(report)

    def on_choice_bar_chosen(self, message: ChoiceBar.Chosen) -> None:
        self.action_page(message.index)

    def action_page(self, index: int) -> None:
        if index < len(self._report.pages):
            self._show(self._report.pages[index])

    def action_next_page(self) -> None:
        pages = self._report.pages
        self.action_page((pages.index(self._page) + 1) % len(pages))

    def action_spread(self) -> None:
        self._report.spread = not self._report.spread
        self.redraw()

    def action_move(self, down: int, across: int) -> None:
        world, report = self.study.plan.world, self._report
        if self._page is ReportPage.BIAS:
            row, column = report.middle or world.cell(int(world.starts[0]))
            report.middle = world.nearest_cell(row + 4 * down, column + 8 * across)
            self.redraw()
        elif down:
            self.get_widget_by_id(self._page.name).scroll_relative(y=down, animate=False, immediate=True)
        elif self._page is ReportPage.RESULT:
            report.chart += across
            self.redraw()

    def action_settings(self) -> None:
        def apply(plan: Plan) -> None:
            try:
                self._again(plan, self.study.sweep.text if self.study.sweep else None)
            except InputError:  # The sweep makes no sense with the new settings.
                self._again(plan, None)

        ask(self, PlanForm(self.study.plan), apply)

    def action_sweep(self) -> None:
        def apply(text: str) -> None:
            self._page = ReportPage.RESULT
            self._again(self.study.plan, text or None)

        ask(self, SweepForm(self.study.plan, self.study.sweep), apply)

    def action_seeds(self) -> None:
        def open_run(choice: tuple[int, int]) -> None:
            seed, step = choice
            self.dismiss((replace(self.study.plan.settings, seed=seed), step))

        with self.study.lock:
            if isinstance(self.study.result, Comparison) and self.study.has_results:
                ask(self, _seed_menu(self.study.result), open_run)
            elif self.study.sweep:
                self.notify("A sweep keeps no runs. Press w and vary nothing.")
            else:
                self.notify("No run is done yet.")


def _report_on(plan: Plan, sweep: str | None, solution: Solution | None, spread: bool = False) -> Report:
    """Tuning follows the verdict wherever it can."""
    tune = sweep is None and not why_not_tunable(plan)
    return Report(Study(plan, sweep, solution, tune), spread)


class PlanForm(Form[Plan]):
    heading = "Options"

    def __init__(self, plan: Plan) -> None:
        self._world, horizon = plan.world, plan.horizon
        fields = [
            Field("runs", "Runs", str(plan.runs), "How many seeds, counting up from the seed below."),
            Field("length", "Length", str(horizon.length), "How long each run is."),
            Field("axis", "Counted in", f"{horizon.axis}s", choices=("steps", "episodes")),
        ]
        super().__init__(fields + settings_fields(plan.world, plan.settings))

    def answer(self, texts: dict[str, str]) -> Plan:
        horizon = Horizon(
            "step" if texts["axis"] == "steps" else "episode", whole_number("length", texts["length"])
        )
        return Plan(
            self._world,
            settings_from(self._world, texts),
            horizon,
            whole_number("number of runs", texts["runs"]),
        )


class SweepForm(Form[str]):
    """Its answer is the text of a sweep, or nothing for a plain comparison."""

    heading = "Sweep"

    def __init__(self, plan: Plan, sweep: Sweep | None) -> None:
        self._plan = plan
        what = (
            "noise scales every random reward about its mean. actions is the count of a tile's action. "
            "An option changes the learners that have it."
        )
        super().__init__(
            [
                Field(
                    "parameter",
                    "Vary",
                    sweep.parameter if sweep else "alpha",
                    what,
                    choices=(*parameter_names(plan), "nothing"),
                ),
                Field(
                    "values",
                    "Values",
                    "",
                    "Put commas between them. α and ε take schedules too: 0.1, 1/n, 1/n^0.8.",
                    "a usual range",
                ),
                Field(
                    "tile", "Tile", "", "For actions: the tile's character, if several tiles have actions."
                ),
            ]
        )

    def answer(self, texts: dict[str, str]) -> str:
        parameter, values, tile = texts["parameter"], texts["values"], texts["tile"]
        if parameter == "nothing":
            return ""
        if tile and parameter != "actions":
            raise InputError("Only a sweep of actions takes a tile.")
        if tile:
            parameter += f":{tile}"
        return Sweep(self._plan, f"{parameter}={values}" if values else parameter).text


def _seed_menu(comparison: Comparison) -> Menu[tuple[int, int]]:
    """Its answer is a seed, and the step at which that run ended."""
    rows, answers = [], []
    for measure in in_shown_order(each for each in measures_of(comparison) if each is not TABLE_ERROR):
        for name, results in zip(short_names(comparison.plan.learners), comparison.results, strict=True):
            for word, run in notable_runs(comparison, results, measure).items():
                answers.append(results.seed_and_step(run))
                value = float(measure.of(comparison, results)[run])
                rows.append(
                    [
                        measure.title_in(comparison.plan),
                        name,
                        word,
                        f"seed {answers[-1][0]}",
                        policy_value(value),
                    ]
                )
    return Menu("Open a run in the playground", rows, answers)
