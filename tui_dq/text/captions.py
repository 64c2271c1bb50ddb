"""What a chart does not draw. Each function gives its caption in full and then briefly, or nothing."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tui_dq.comparing.measures import POLICY_VALUE, Measure
from tui_dq.comparing.parameter import value_text
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import finite
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import counted, number, round_number
from tui_dq.runs.curves import Floats, Series
from tui_dq.text.names import short_names
from tui_dq.wording import listed

OVERLAP_DISTANCE = 0.01  # of the range that is drawn
OVERLAP_SHARE = 0.95  # of a curve's points


def run_captions(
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


def _only_valued(valued: int, runs: int) -> list[str]:
    return [f"Only {valued:,} of {runs:,} seeds were valued."] if valued < runs else []


def episode_captions(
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


def sweep_captions(sweep: Sweep, measure: Measure, is_lead: bool) -> tuple[str, ...]:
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


def _captions(*versions: list[str]) -> tuple[str, ...]:
    return tuple(" ".join(sentences) for sentences in versions if sentences)
