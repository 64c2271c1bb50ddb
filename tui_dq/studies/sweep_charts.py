"""What to plot of a sweep."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_dq.comparing.measures import EARNED, POLICY_VALUE, RETURN, START_ERROR, Measure
from tui_dq.comparing.parameter import value_text
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.tuning import CONSTANTS, SCHEDULES, Tuned
from tui_dq.runs.curves import Floats, Series
from tui_dq.studies.charts import NO_SOLUTION, Chart
from tui_dq.text.captions import sweep_captions
from tui_dq.text.names import short_names
from tui_dq.text.sweep import measure_titles, parameter_name
from tui_dq.text.verdict import without_alphas

NO_RETURN = "This is measured only over a horizon in steps, where every step pays alike. See earned."


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """The usual measures against the swept value; then each later learner's lead over the first."""
    measured = measure_titles(sweep)
    reward = RETURN if RETURN in measured else EARNED
    measures = [each for each in (START_ERROR, reward, POLICY_VALUE) if each in measured]
    leads = [lead_chart(sweep, measure) for measure in measures if len(sweep.base.learners) > 1]
    return [*(mean_chart(sweep, measure) for measure in measures), *leads]


def mean_chart(sweep: Sweep, measure: Measure) -> Chart:
    chart, x = _axes(sweep, measure)
    if chart.why_empty:
        return chart
    points = [point for point in sweep.points if measure in point.judgement.standings]
    means = zip(*(point.judgement.standings[measure].means.values() for point in points), strict=True)
    best = np.array([point.true_start_value for point in points], float)
    return replace(
        chart,
        title=measure_titles(sweep)[measure],
        series=[_with_interval(learner, x, each) for learner, each in enumerate(means)],
        truth=Series(-1, x, best) if measure is POLICY_VALUE else None,
        truth_name="best",
        captions=sweep_captions(sweep, measure, is_lead=False),
    )


def lead_chart(sweep: Sweep, measure: Measure) -> Chart:
    chart, x = _axes(sweep, measure)
    points = [point for point in sweep.points if measure in point.judgement.standings]
    return replace(
        chart,
        title=f"Lead in {chart.title[0].lower()}{chart.title[1:]}",
        meaning="above 0 is better",
        note=f"over {chart.names[0]}",
        series=[
            _with_interval(later, x, [point.difference(measure, later) for point in points], measure.sign)
            for later in range(1, len(sweep.base.learners) if points else 1)
        ],
        truth=0.0,
        truth_name="no lead",
        captions=sweep_captions(sweep, measure, is_lead=True),
    )


def trial_chart(plan: Plan, measure: Measure, tuned: Tuned) -> Chart:
    """Each learner's result in tuning's trial, at each step size that all of them tried."""
    alphas = (*CONSTANTS, *SCHEDULES)
    x = np.arange(len(alphas), dtype=float)
    return Chart(
        title=measure.title_in(plan),
        note="on the other seeds",
        meaning=measure.meaning,
        x_label="α",
        x_range=(-0.5, len(alphas) - 0.5),
        x_names=tuple(map(str, alphas)),
        series=[
            _with_interval(index, x, [tried[each] for each in alphas]) for index, tried in tuned.tried.items()
        ],
        names=tuple(short_names(without_alphas(plan.learners))),
    )


def _axes(sweep: Sweep, measure: Measure) -> tuple[Chart, Floats]:
    """An empty chart, and the x of each point that has the measure."""
    is_named = len(sweep.values) == 1 or any(isinstance(value, str) for value in sweep.values)
    places = np.arange(len(sweep.values), dtype=float) if is_named else np.array(sweep.values)
    x = places[[index for index, point in enumerate(sweep.points) if measure in point.judgement.standings]]
    chart = Chart(
        title=measure.title_in(sweep.base),
        note="",
        meaning=measure.meaning,
        x_label=parameter_name(sweep),
        x_range=(-0.5, len(places) - 0.5) if is_named else (places[0], places[-1]),
        series=[],
        names=tuple(short_names(sweep.base.learners)),
        why_empty="" if len(x) else NO_SOLUTION if measure.is_error else NO_RETURN,
        x_names=tuple(map(value_text, sweep.values)) if is_named else (),
    )
    return chart, x


def _with_interval(learner: int, x: Floats, estimates: Sequence[Estimate], sign: int = 1) -> Series:
    mean, margin = np.array([(sign * each.mean, each.margin) for each in estimates]).T
    return Series(learner, x, mean, mean - margin, mean + margin)
