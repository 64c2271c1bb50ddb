"""What to plot of a comparison or a sweep, the same for the screen, the command and the figure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from tui_dq.comparing.measures import (
    EARNED,
    MEASURES,
    POLICY_VALUE,
    RETURN,
    START_ERROR,
    Measure,
    in_shown_order,
    measure_named,
    measures_of,
)
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.scoreboard import measure_titles, parameter_name
from tui_dq.comparing.statistics import Estimate, finite
from tui_dq.comparing.sweep import Sweep, value_text
from tui_dq.comparing.tuning import CONSTANTS, SCHEDULES, Tuned
from tui_dq.comparing.verdict import without_alphas
from tui_dq.learning.learner import short_names
from tui_dq.runs.curves import (
    CURVE_MEANINGS,
    CURVE_TITLES,
    EPISODE_CURVES,
    ZOOM,
    Floats,
    Series,
    reward_curve,
    why_empty,
    zoomed_range,
)
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, listed, number, quoted, round_number, suggestion

OVERLAP_DISTANCE = 0.01  # of the range that is drawn
OVERLAP_SHARE = 0.95  # of a curve's points
OUTLIERS = 5  # the percentage of a learner's runs, at each end, that may be left off a chart
MOST_POINTS = 1000  # on a chart of each run
NO_SOLUTION = "There is no finite Q* to measure this against."
NO_RETURN = "This is measured only over a horizon in steps, where every step pays alike. See earned."
LEAD, ALL = "lead_", "all"
Names = str | Sequence[str] | None  # Each text may hold several names, with commas between.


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


def charts_of(result: ComparisonResults | Sweep, picked: Names = None, spread: bool = False) -> list[Chart]:
    """The charts that were picked, in that order; or else the one that the level is about."""
    names = chart_names(result, picked)
    if ALL in names:
        return _all_charts(result, spread)
    return [_chart(result, name, spread) for name in names] or _all_charts(result, spread)[:1]


def chart_names(result: ComparisonResults | Sweep, picked: Names) -> list[str]:
    """The names that were picked, checked. The result need not have been run yet."""
    measures = [measure.name for measure in MEASURES]
    if isinstance(result, Sweep):
        leads = [LEAD + name for name in measures] if len(result.base.learners) > 1 else []
        kind, known = "this sweep", [*measures, *leads, ALL]
    else:
        kind, known = "a comparison", list(dict.fromkeys([*CURVE_TITLES, *measures, ALL]))
    texts = [picked] if isinstance(picked, str) else picked or []
    names = [name.strip().lower().replace("-", "_") for text in texts for name in str(text).split(",")]
    for name in names:
        if name not in known:
            raise InputError(
                f"{quoted(name)} is no chart of {kind}.{suggestion(name, known)} Name {listed(known)}."
            )
    return list(dict.fromkeys(names))


def _all_charts(result: ComparisonResults | Sweep, spread: bool = False) -> list[Chart]:
    if isinstance(result, Sweep):
        return sweep_charts(result)
    return [*curve_charts(result, spread), each_run_chart(result, POLICY_VALUE)]


def _chart(result: ComparisonResults | Sweep, name: str, spread: bool) -> Chart:
    if isinstance(result, Sweep):
        draw = _lead_chart if name.startswith(LEAD) else _mean_chart
        return draw(result, measure_named(name.removeprefix(LEAD)))
    return (
        curve_chart(result, name, spread)
        if name in CURVE_TITLES
        else each_run_chart(result, measure_named(name))
    )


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
        if (least := _least_wrong_share(comparison)) is None:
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
    captions = _episode_captions(plan, series, y_range)
    return replace(chart, note="zoomed in" if y_range else "", y_range=y_range, captions=captions)


def _least_wrong_share(comparison: ComparisonResults) -> float | None:
    """The expected share of wrong first actions for a learner that has Q* and still explores.

    There is no one such share if ε decays, or differs between the learners that act.
    """
    plan, solution = comparison.plan, comparison.solution
    epsilon, *others = {plan.learners[group[0]].epsilon for group in plan.learner_groups}
    if solution is None or others or epsilon.power:
        return None
    wrong = [1 - solution.optimal[plan.world.row(start)].mean() for start in plan.world.starts]
    return epsilon.first * float(np.mean(wrong))


def _episode_captions(
    plan: Plan, series: list[Series], y_range: tuple[float, float] | None
) -> tuple[str, ...]:
    """For a curve of episodes, which may be zoomed in, or have no point for some learner."""
    zoomed = []
    if y_range:
        means = finite(np.array([each.y for each in series]))
        if beyond := [end for end in (means.min(), means.max()) if not y_range[0] <= end <= y_range[1]]:
            zoomed.append(f"Early points reach {listed(map(round_number, beyond), 'and')}.")
    missing = [short_names(plan.learners)[each.learner] for each in series if np.isnan(each.y).all()]
    if not missing:
        return _captions(zoomed)
    return _captions(
        [*zoomed, f"No episode of {listed(missing)} has finished."],
        [*zoomed, f"{counted(len(missing), 'learner')} finished no episode."],
    )


def each_run_charts(comparison: ComparisonResults) -> list[Chart]:
    return [each_run_chart(comparison, measure) for measure in in_shown_order(measures_of(comparison))]


def each_run_chart(comparison: ComparisonResults, measure: Measure) -> Chart:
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
    return replace(chart, series=series, captions=_run_captions(comparison, by_learner, low, high))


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


def _run_captions(
    comparison: ComparisonResults, by_learner: list[Floats], low: float, high: float
) -> tuple[str, ...]:
    """For a chart of each run that draws the finite values from `low` to `high`."""
    names = short_names(comparison.plan.learners)
    each = [
        f"{name}: {runs}"
        for name, values in zip(names, by_learner, strict=True)
        if (runs := _runs_off_scale(values, low, high))
    ]
    full, brief = [], []
    if each:
        full.append(f"Off the scale, {'; '.join(each)}.")
        brief.append(f"Off the scale: {_runs_off_scale(np.concatenate(by_learner), low, high)}.")
    valued = _only_valued(len(by_learner[0]), comparison.runs)
    return _captions(full + valued, brief + valued)


def _runs_off_scale(values: Floats, low: float, high: float) -> str:
    known = finite(values)
    below, above = known[known < low], known[known > high]
    groups = [
        (len(below), f"{'at' if len(below) == 1 else 'down to'} {number(below.min(initial=np.inf))}"),
        (len(above), f"{'at' if len(above) == 1 else 'up to'} {number(above.max(initial=-np.inf))}"),
        (int(np.isneginf(values).sum()), "at -∞"),
        (int(np.isposinf(values).sum()), "at ∞"),
        (int(np.isnan(values).sum()), "with no value"),
    ]
    return ", ".join(f"{counted(count, 'run')} {where}" for count, where in groups if count)


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """The usual measures against the swept value; then each later learner's lead over the first."""
    measured = measure_titles(sweep)
    reward = RETURN if RETURN in measured else EARNED
    measures = [each for each in (START_ERROR, reward, POLICY_VALUE) if each in measured]
    leads = [_lead_chart(sweep, measure) for measure in measures if len(sweep.base.learners) > 1]
    return [*(_mean_chart(sweep, measure) for measure in measures), *leads]


def _mean_chart(sweep: Sweep, measure: Measure) -> Chart:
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
        captions=_sweep_captions(sweep, measure, is_lead=False),
    )


def _lead_chart(sweep: Sweep, measure: Measure) -> Chart:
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
        captions=_sweep_captions(sweep, measure, is_lead=True),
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


def _sweep_captions(sweep: Sweep, measure: Measure, is_lead: bool) -> tuple[str, ...]:
    """For a chart of a measure's means, or of the leads in it, against the swept value."""
    sentences = []
    if missing := [
        value_text(point.value) for point in sweep.points if measure not in point.judgement.standings
    ]:
        sentences.append(f"{'No finite Q*' if measure.is_error else 'Not measured'} at {listed(missing)}.")
    if not all(map(measure.applies_to, sweep.base.learners)):
        sentences.append("On-policy rules do not aim at Q*.")
    if runs := sum(point.not_finite.get(measure, 0) for point in sweep.points):
        sentences.append(
            "No lead is drawn where a run's value is not finite."
            if is_lead
            else f"Left out: {counted(runs, 'run')} with no finite value."
        )
    if measure is POLICY_VALUE:
        sentences += _only_valued(sweep.base.valued_runs, sweep.base.runs)
    return _captions(sentences)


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


def _with_interval(learner: int, x: Floats, estimates: Sequence[Estimate], sign: int = 1) -> Series:
    mean, margin = np.array([(sign * each.mean, each.margin) for each in estimates]).T
    return Series(learner, x, mean, mean - margin, mean + margin)


def overlap_captions(
    series: list[Series], names: Sequence[str], y_range: tuple[float, float] | None
) -> list[str]:
    """Names the curves that meet nearly all along, since in a terminal neither then has its colour."""
    values = finite(np.concatenate([np.zeros(0), *(each.y for each in series)]))
    near = OVERLAP_DISTANCE * float(np.ptp(y_range or values)) if len(values) else 0.0
    return [
        f"{names[first.learner]} and {names[second.learner]} overlap at this scale."
        for first, second in combinations(series, 2)
        if len(first.x)
        and np.array_equal(first.x, second.x)
        and np.isclose(first.y, second.y, rtol=0, atol=near).mean() >= OVERLAP_SHARE
    ]


def _only_valued(valued: int, runs: int) -> list[str]:
    return [f"Only {valued:,} of {runs:,} seeds were valued."] if valued < runs else []


def _captions(*versions: list[str]) -> tuple[str, ...]:
    """What a chart leaves out: the whole caption, then shorter ones for narrow charts."""
    return tuple(" ".join(sentences) for sentences in versions if sentences)
