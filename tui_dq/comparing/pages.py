"""The parts of the compare screen's pages, each drawn from a study's results so far."""

from enum import Enum

from tui_dq.comparing import drawing as charts
from tui_dq.comparing.charts import (
    Chart,
    curve_chart,
    curve_charts,
    each_run_charts,
    sweep_charts,
    trial_chart,
)
from tui_dq.comparing.drawing import draw_bias_maps
from tui_dq.comparing.measures import in_shown_order
from tui_dq.comparing.scoreboard import scoreboard, sweep_grid, sweep_headline
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.tuning import why_not_tunable
from tui_dq.comparing.verdict import Verdict
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, padded, wrapped
from tui_dq.runs.curves import bands_in_words
from tui_dq.world.world import Cell

CHART_WIDTH, CHART_HEIGHT, SHORTEST_CHART, WIDEST_TEXT = 56, 17, 7, 150
BIAS_MEANS = "Each cell: its highest Q less its true value. Above 0 is an overestimate."


class ReportPage(Enum):
    RESULT = "Result"
    CHARTS = "All charts"
    TABLE = "Table"
    TUNING = "Best α"
    BIAS = "Bias map"


def _charts_across(width: int) -> int:
    return max(min(width // CHART_WIDTH, 3), 1)


def _as_many_as_fit(every: list[Chart], width: int, height: int, styles: Styles) -> Block:
    """The first charts, in whole rows of one or two."""
    across = min(_charts_across(width), 2, len(every))
    if not across or height < SHORTEST_CHART:
        return []
    rows = min(max(height // CHART_HEIGHT, 1), len(every) // across)
    return charts.draw_charts(every[: rows * across], across, width, height, styles)


class Report:
    """A study, and which chart and part of the map the user is looking at."""

    def __init__(self, study: Study, spread: bool) -> None:
        self.study, self.spread = study, spread
        self.problem = self.tuning_problem = ""
        self.chart = 0
        self.middle: Cell | None = None  # of a bias map that is too large to show whole
        self._verdict: tuple[int, Verdict] | None = None

    @property
    def pages(self) -> list[ReportPage]:
        return (
            [ReportPage.RESULT, ReportPage.CHARTS, ReportPage.TABLE] if self.study.sweep else list(ReportPage)
        )

    @property
    def has_results(self) -> bool:
        return self.study.has_results and not self.problem

    def waiting(self, width: int, styles: Styles) -> Block:
        if self.problem:
            return wrapped(f"{self.problem} Press o to change the options.", width, styles.warning)
        if self.study.share_done:
            return wrapped("Learning…", width, styles.dim)
        return wrapped(
            "Getting the engine ready. The first time, this takes a few seconds.", width, styles.dim
        )

    def sentence(self, width: int, height: int, styles: Styles) -> Block:
        result, width = self.study.result, min(width, WIDEST_TEXT)
        if isinstance(result, Sweep):
            return wrapped(sweep_headline(result), width, styles.bold)
        return wrapped(self._judged(result).headline, width, styles.bold)

    def one_chart(self, width: int, height: int, styles: Styles) -> Block:
        every = self._charts()
        chart = every[self.chart % len(every)]
        has_bands = any(series.low is not None for series in chart.series)
        legend = charts.draw_legend(self._bands, width, styles) if has_bands else []
        return padded(charts.draw_charts([chart], 1, width, height - 1, styles), height - 1) + legend

    def scoreboard(self, width: int, height: int, styles: Styles) -> Block:
        result, width = self.study.result, min(width, WIDEST_TEXT)
        if isinstance(result, Sweep):
            return charts.draw_scoreboard(sweep_grid(result, width), width, styles)
        verdict = self._judged(result)
        board = charts.draw_scoreboard(scoreboard(result, verdict.judgement, width), width, styles)
        return board + charts.draw_footnotes(verdict.notes, width, styles)

    def all_charts(self, width: int, page_height: int, styles: Styles) -> Block:
        """Whole rows of charts fill the first page."""
        every, across = self._charts(), _charts_across(width)
        chart_height = page_height // max(round(page_height / CHART_HEIGHT), 1)
        height = chart_height * -(-len(every) // across)
        grid = charts.draw_charts(every, across, width, height, styles)
        # Each of several rows ends in a blank line, and the last needs none.
        return charts.draw_legend(self._bands, width, styles) + (grid[:-1] if len(every) > across else grid)

    def table(self, width: int, height: int, styles: Styles) -> Block:
        result = self.study.result
        if isinstance(result, Sweep):
            return charts.draw_summary(result, width, styles)
        return charts.draw_details(self._judged(result), width, styles)

    def each_run(self, width: int, height: int, styles: Styles) -> Block:
        """Below the table: the runs that its means are taken over."""
        result = self.study.result
        every = sweep_charts(result) if isinstance(result, Sweep) else each_run_charts(result)
        return _as_many_as_fit(every, width, height, styles)

    def tuning(self, width: int, height: int, styles: Styles) -> Block:
        plan, tuning, width = self.study.plan, self.study.comparison.tuning, min(width, WIDEST_TEXT)
        if tuning:
            return charts.draw_tuning(plan, tuning, width, styles)
        waiting = "Trying each learner at other step sizes. This takes a few times as long as the comparison."
        return wrapped(why_not_tunable(plan) or self.tuning_problem or waiting, width, styles.dim)

    def trial(self, width: int, height: int, styles: Styles) -> Block:
        """Below the tuned scoreboard: the reward at each step size that was tried."""
        tuning = self.study.comparison.tuning or {}
        every = [trial_chart(self.study.plan, each, tuning[each]) for each in in_shown_order(tuning)]
        return _as_many_as_fit(every[:1], width, height, styles)

    def bias_maps(self, width: int, height: int, styles: Styles) -> Block:
        """The maps; and in any room that they leave, what they mean and their mean over time."""
        result = self.study.comparison
        maps = draw_bias_maps(result, width, height, styles, self.middle)
        block = [*maps, *wrapped(BIAS_MEANS, width, styles.dim)]
        if result.solution is None or len(block) > height:
            return maps
        chart = _as_many_as_fit(
            [curve_chart(result, "bias", self.spread)], width, height - len(block) - 1, styles
        )
        return [*block, [], *chart] if chart else block

    @property
    def _bands(self) -> str:
        return bands_in_words(self.spread and not self.study.sweep)

    def _judged(self, comparison: Comparison) -> Verdict:
        if self._verdict is None or self._verdict[0] != comparison.runs:
            self._verdict = comparison.runs, Verdict(comparison)
        return self._verdict[1]

    def _charts(self) -> list[Chart]:
        """The first is the one that the level is about."""
        result = self.study.result
        if isinstance(result, Sweep):
            return sweep_charts(result)
        return curve_charts(result, self.spread) + each_run_charts(result)
