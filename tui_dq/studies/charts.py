"""What to plot, the same for the screen, the command and the figure."""

from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import Measure, finite
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import number
from tui_dq.runs.curves import EPISODE_CURVES, Floats, Series, reward_curve
from tui_dq.text.sweep import measure_titles, parameter_name
from tui_dq.text.titles import CURVE_TITLES, measure_title, why_empty

SWEPT = (Measure.START_ERROR, Measure.EARNED, Measure.POLICY_VALUE)
ZOOM = 3  # the least magnification that is worth leaving points off a chart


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


def curve_chart(comparison: ComparisonResults, name: str, spread: bool = False) -> Chart:
    """Each learner's mean, in its 95% interval or, with `spread`, among the middle 80% of the runs."""
    plan, truth, series = comparison.plan, comparison.ideal_value(name), []
    is_share = name == "wrong_first_action"
    spread &= not is_share  # In one run a share is mostly 0 or 1, so its spread says nothing.
    for learner, results in enumerate(comparison.results):
        curve = results.curves[name]
        mean, margin = curve.mean, curve.margin
        low, high = results.spread(name) if spread else (mean - margin, mean + margin)
        if is_share:
            low, high = low.clip(0, 1), high.clip(0, 1)
        series.append(Series(learner, plan.x, mean, low, high))
    notes = {"bias": "mean of cells", "error": "RMS", "wrong_first_action": "95% band"}
    note = f"true {number(truth)}" if name == "start_value" and truth is not None else notes.get(name, "")
    y_range = _zoomed_range(series) if name in EPISODE_CURVES else None
    return Chart(
        title=CURVE_TITLES[name],
        note="zoomed in" if y_range else note,
        x_label=plan.horizon.axis,
        x_range=(0, plan.horizon.length),
        series=series,
        truth=truth,
        why_empty=why_empty(name, series),
        y_range=y_range,
    )


def _zoomed_range(series: list[Series]) -> tuple[float, float] | None:
    """A range around all but the first tenth of the points, if those first ones would flatten the rest.

    On the cliff the first episodes return about -1,700, and the learners then differ by 25.
    """
    values = np.array([(each.y, each.low, each.high) for each in series])
    whole, later = finite(values), finite(values[..., values.shape[-1] // 10 :])
    if not len(later):
        return None
    room = np.abs(later).max()
    low, high = max(later.min() - room, whole.min()), min(later.max() + room, whole.max())
    return (float(low), float(high)) if 0 < ZOOM * (high - low) < np.ptp(whole) else None


def curve_charts(comparison: ComparisonResults, spread: bool = False) -> list[Chart]:
    """The curves that suit the level."""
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
    return [curve_chart(comparison, name, spread) for name in names]


def overview_charts(comparison: ComparisonResults, spread: bool = False) -> list[Chart]:
    """The curves, then the value of each run's final policy."""
    return [*curve_charts(comparison, spread), spread_chart(comparison, Measure.POLICY_VALUE)]


def spread_chart(comparison: ComparisonResults, measure: Measure) -> Chart:
    """Every run's final result, sorted from the lowest. A mean hides whether all runs are alike."""
    shares, series = np.linspace(0, 100, 201), []
    for learner, results in enumerate(comparison.results):
        ranked = np.sort(measure.of(comparison, results))
        picked = ranked[np.rint(shares / 100 * (len(ranked) - 1)).astype(int)]
        series.append(Series(learner, shares, np.where(np.isfinite(picked), picked, np.nan)))
    truth = {Measure.POLICY_VALUE: comparison.true_start_value, Measure.EARNED: None}.get(measure, 0.0)
    return Chart(
        measure_title(measure, comparison.plan), "each run", "% of runs, sorted", (0, 100), series, truth
    )


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """Each measure against the swept value; then each later learner's lead over the first."""
    x_range = sweep.values[0], max(sweep.values[-1], sweep.values[0] + 1e-9)
    first, levels, leads = sweep.base.learners[0].label, [], []
    for measure in SWEPT:
        points = [point for point in sweep.points if measure in point.means]
        if not points:
            continue
        x = np.array([point.value for point in points])
        means = zip(*(point.means[measure] for point in points), strict=True)
        best = np.array(
            [np.nan if point.true_start_value is None else point.true_start_value for point in points]
        )
        truth = Series(-1, x, best) if measure is Measure.POLICY_VALUE else None
        series = [_with_interval(learner, x, each) for learner, each in enumerate(means)]
        levels.append(
            Chart(measure_titles(sweep)[measure], "", parameter_name(sweep), x_range, series, truth)
        )
        differences = zip(*(point.differences[measure] for point in points), strict=True)
        series = [
            _with_interval(learner, x, each, measure.sign) for learner, each in enumerate(differences, 1)
        ]
        noun = {Measure.START_ERROR: "estimates", Measure.EARNED: "reward", Measure.POLICY_VALUE: "policy"}[
            measure
        ]
        if series:
            leads.append(
                Chart(f"Lead in {noun}", f"over {first}", parameter_name(sweep), x_range, series, 0.0)
            )
    return levels + leads


def _with_interval(learner: int, x: Floats, estimates: tuple[Estimate, ...], sign: int = 1) -> Series:
    mean, margin = np.array([(sign * each.mean, each.margin) for each in estimates]).T
    return Series(learner, x, mean, mean - margin, mean + margin)
