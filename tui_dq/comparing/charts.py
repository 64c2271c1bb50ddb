"""What to plot, the same for the screen, the command and the figure."""

from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.results import CURVES, Comparison
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import number
from tui_dq.runs.curves import Floats, Series

SWEPT = (Measure.START_ERROR, Measure.EARNED, Measure.WORTH)


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    x_label: str
    x_range: tuple[float, float]
    series: list[Series]
    truth: Series | float | None = None


def bands_in_words(spread: bool) -> str:
    return "the middle 80% of runs" if spread else "95% intervals of the mean"


def curve_chart(comparison: Comparison, name: str, spread: bool = False) -> Chart:
    """Each learner's mean, in its 95% interval or, with `spread`, among the middle 80% of the runs."""
    plan, truth, series = comparison.plan, comparison.truth_of(name), []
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
    return Chart(CURVES[name], note, plan.horizon.axis, (0, plan.horizon.length), series, truth)


def curve_charts(comparison: Comparison, spread: bool = False) -> list[Chart]:
    """Every curve, then how the final policies' worth is spread."""
    curves = [
        curve_chart(comparison, name, spread) for name in CURVES if name in comparison.results[0].curves
    ]
    return [*curves, spread_chart(comparison, Measure.WORTH)]


def spread_chart(comparison: Comparison, measure: Measure) -> Chart:
    """Every run's final result, sorted from the lowest. A mean hides whether all runs are alike."""
    shares, series = np.linspace(0, 100, 201), []
    for learner, results in enumerate(comparison.results):
        ranked = np.sort(measure.of(comparison, results))
        picked = ranked[np.rint(shares / 100 * (len(ranked) - 1)).astype(int)]
        series.append(Series(learner, shares, np.where(np.isfinite(picked), picked, np.nan)))
    truth = {Measure.WORTH: comparison.true_start_value, Measure.EARNED: None}.get(measure, 0.0)
    return Chart(measure.title(comparison), "each run", "% of runs, sorted", (0, 100), series, truth)


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """Each measure against the swept value; then each later learner's lead over the first."""
    x_range = sweep.values[0], max(sweep.values[-1], sweep.values[0] + 1e-9)
    first, levels, leads = sweep.base.learners[0].label, [], []
    for measure in SWEPT:
        stops = [stop for stop in sweep.stops if measure in stop.means]
        if not stops:
            continue
        x = np.array([stop.value for stop in stops])
        means = zip(*(stop.means[measure] for stop in stops), strict=True)
        best = np.array(
            [np.nan if stop.true_start_value is None else stop.true_start_value for stop in stops]
        )
        truth = Series(-1, x, best) if measure is Measure.WORTH else None
        series = [_banded(learner, x, each) for learner, each in enumerate(means)]
        levels.append(Chart(sweep.titles[measure], "", sweep.words, x_range, series, truth))
        differences = zip(*(stop.differences[measure] for stop in stops), strict=True)
        series = [_banded(learner, x, each, measure.sign) for learner, each in enumerate(differences, 1)]
        noun = {Measure.START_ERROR: "estimates", Measure.EARNED: "reward", Measure.WORTH: "policy"}[measure]
        if series:
            leads.append(Chart(f"Lead in {noun}", f"over {first}", sweep.words, x_range, series, 0.0))
    return levels + leads


def _banded(learner: int, x: Floats, estimates: tuple[Estimate, ...], sign: int = 1) -> Series:
    mean, margin = np.array([(sign * each.mean, each.margin) for each in estimates]).T
    return Series(learner, x, mean, mean - margin, mean + margin)
