"""What to plot, the same for the screen, the command and the figure."""

from dataclasses import dataclass, replace

import numpy as np

from tui_dq.comparing.measures import Measure, in_shown_order, measures_of
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import finite
from tui_dq.formatting import number
from tui_dq.runs.curves import EPISODE_CURVES, ZOOM, Floats, Series, reward_curve, zoomed_range
from tui_dq.text.captions import episode_captions, run_captions
from tui_dq.text.names import short_names
from tui_dq.text.titles import CURVE_MEANINGS, CURVE_TITLES, why_empty

OUTLIERS = 5  # the percentage of a learner's runs, at each end, that may be left off a chart
MOST_POINTS = 1000  # on a chart of each run
NO_SOLUTION = "There is no finite Q* to measure this against."


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    x_label: str
    x_range: tuple[float, float]
    series: list[Series]
    truth: Series | float | None = None
    why_empty: str = ""  # shown in place of a plot that would have no points
    y_range: tuple[float, float] | None = None  # if the plot is not to cover every point
    captions: tuple[str, ...] = ()  # what is not drawn: in full, then ever more briefly
    x_names: tuple[str, ...] = ()  # of x = 0, 1, 2 and so on, where the axis is not one of numbers
    is_percent: bool = False
    names: tuple[str, ...] = ()  # of the learners
    truth_name: str = "true"
    meaning: str = ""  # of the vertical axis


def curve_chart(comparison: ComparisonResults, name: str, spread: bool = False) -> Chart:
    """Each learner's mean, in its 95% interval or, with `spread`, among the middle 80% of the runs."""
    plan = comparison.plan
    chart = Chart(
        CURVE_TITLES[name],
        "",
        plan.horizon.axis,
        (0, plan.horizon.length),
        [],
        names=tuple(short_names(plan.learners)),
        meaning=CURVE_MEANINGS[name],
    )
    if name not in comparison.results[0].curves:
        return replace(chart, why_empty=NO_SOLUTION)
    is_share, series = name == "wrong_first_action", []
    spread &= not is_share  # In one run a share is mostly 0 or 1, so its spread says nothing.
    for learner, results in enumerate(comparison.results):
        curve = results.curves[name]
        mean, margin = curve.mean, curve.margin
        low, high = results.spread(name) if spread else (mean - margin, mean + margin)
        if is_share:
            mean, low, high = (100 * each.clip(0, 1) for each in (mean, low, high))
        series.append(Series(learner, plan.x, mean, low, high))
    if is_share:
        if (least := least_wrong_share(comparison)) is None:
            return replace(chart, series=series, is_percent=True)
        note = f"best at this ε: {100 * least:.3g}%"
        return replace(
            chart,
            note=note,
            series=series,
            truth=100 * least,
            truth_name=f"best {100 * least:.3g}%",
            is_percent=True,
        )
    truth, notes = comparison.ideal_value(name), {"bias": "mean of cells", "error": "RMS"}
    note = f"true {number(truth)}" if name == "start_value" and truth is not None else notes.get(name, "")
    truth_name = {"bias": "no bias", "error": "no error"}.get(name, note)
    chart = replace(
        chart, note=note, series=series, truth=truth, truth_name=truth_name, why_empty=why_empty(name, series)
    )
    if name not in EPISODE_CURVES or chart.why_empty:
        return chart
    y_range = zoomed_range(series)
    captions = episode_captions(plan, series, y_range)
    return replace(chart, note="zoomed in" if y_range else "", y_range=y_range, captions=captions)


def least_wrong_share(comparison: ComparisonResults) -> float | None:
    """The expected share of wrong first actions for a learner that has Q* and still explores.

    There is no one such share if ε decays, or differs between the learners that act.
    """
    plan, solution = comparison.plan, comparison.solution
    epsilon, *others = {plan.learners[group[0]].epsilon for group in plan.learner_groups}
    if solution is None or others or epsilon.power:
        return None
    wrong = [1 - solution.optimal[plan.world.row(start)].mean() for start in plan.world.starts]
    return epsilon.first * float(np.mean(wrong))


def curve_charts(comparison: ComparisonResults, spread: bool = False) -> list[Chart]:
    """The curves that suit the level, beginning with the one that it names."""
    plan, results = comparison.plan, comparison.results
    names = ["start_value", reward_curve(plan.world)]
    if plan.world.has_endings:
        names.append("steps_per_episode")
    if comparison.solution:
        names += ["wrong_first_action", "bias", "error"]
    # Over a horizon in steps the verdict goes by reward per step, so that is drawn too, unless it is flat.
    if "reward_per_step" not in names and plan.horizon.axis == "step":
        rewards = np.array([each.curves["reward_per_step"].mean for each in results])
        if not np.allclose(rewards, rewards[0, 0], atol=0):
            names.append("reward_per_step")
    if (first := plan.world.compare.chart) and first in results[0].curves:
        names.insert(0, first)
    return [curve_chart(comparison, name, spread) for name in dict.fromkeys(names)]


def each_run_charts(comparison: ComparisonResults) -> list[Chart]:
    return [spread_chart(comparison, measure) for measure in in_shown_order(measures_of(comparison))]


def spread_chart(comparison: ComparisonResults, measure: Measure) -> Chart:
    """Every run's final result, sorted from the lowest. A mean hides whether all runs are alike."""
    plan = comparison.plan
    chart = Chart(
        measure.title_in(plan),
        "each run",
        "% of runs, sorted",
        (0, 100),
        [],
        names=tuple(short_names(plan.learners)),
        meaning=measure.meaning,
    )
    if measure not in measures_of(comparison):
        return replace(chart, why_empty=NO_SOLUTION)
    truth = None if np.isnan(best := measure.best(comparison)) else best
    chart = replace(chart, truth=truth, truth_name="no error" if measure.is_error else "best")
    by_learner = [np.sort(measure.of(comparison, each)) for each in comparison.results]
    low, high = _range_without_outliers(by_learner, truth)
    series = []
    for learner, ranked in enumerate(by_learner):
        shares = np.linspace(0, 100, len(ranked))
        drawn = np.flatnonzero(np.isfinite(ranked) & (ranked >= low) & (ranked <= high))
        # The thinning keeps both ends, and the runs are sorted, so each lies between two points.
        drawn = drawn[np.linspace(0, len(drawn) - 1, min(len(drawn), MOST_POINTS)).astype(int)]
        series.append(Series(learner, shares[drawn], ranked[drawn]))
    return replace(chart, series=series, captions=run_captions(comparison, by_learner, low, high))


def _range_without_outliers(by_learner: list[Floats], truth: float | None) -> tuple[float, float]:
    """A range around nearly all of each learner's runs, if the others would flatten them."""
    values = [each for each in map(finite, by_learner) if len(each)]
    if not values:
        return -np.inf, np.inf
    ends = [np.percentile(each, (OUTLIERS, 100 - OUTLIERS), method="nearest") for each in values]
    bulk = np.concatenate([*ends, [] if truth is None else [truth]])
    room = max(np.ptp(bulk), np.abs(bulk).max())
    low, high = float(bulk.min() - room), float(bulk.max() + room)
    return (low, high) if 0 < ZOOM * (high - low) < np.ptp(np.concatenate(values)) else (-np.inf, np.inf)
