"""The untrained table, which a learner must improve on, and the scale on which a gap is large or small."""

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.measures import ROUNDING, Measure, finite
from tui_dq.comparing.paired import SMALLEST_SHARE
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.learning.learner import Learner
from tui_dq.runs.curves import Floats

LEAST_PROGRESS = 0.05  # of the way from the untrained table to Q*


def untrained(comparison: ComparisonResults, learner: Learner, measure: Measure) -> float | None:
    """The measure before the first update. Reward has none, since it is earned while learning."""
    if measure is Measure.POLICY_VALUE:
        return comparison.untrained_policy_value
    if comparison.solution is None or not measure.is_error:
        return None
    if measure is Measure.START_ERROR:
        return abs(learner.initial - comparison.solution.start_value)
    return _distance_from_q_star(comparison, learner.initial)


def improves(comparison: ComparisonResults, results: Results, measure: Measure) -> bool:
    """Whether the learner has come far enough from its untrained table to win in this measure."""
    if measure.is_reward:
        return has_learned(comparison, results)
    return _has_progressed(comparison, results, measure)


def has_learned(comparison: ComparisonResults, results: Results) -> bool:
    """Whether its policy or its table as a whole is better than untrained."""
    if comparison.solution is None:  # With no Q* to come closer to, any change of the estimates counts.
        return bool((results.final("start_value") != results.learner.initial).any())
    return any(
        _has_progressed(comparison, results, each) for each in (Measure.POLICY_VALUE, Measure.TABLE_ERROR)
    )


def is_worse(comparison: ComparisonResults, results: Results, measure: Measure) -> NDArray[np.bool_]:
    """For each run, whether its value is finite and worse than untrained by a gap that matters."""
    values, before = measure.of(comparison, results), untrained(comparison, results.learner, measure)
    if before is None:
        return np.zeros(len(values), bool)
    smallest = SMALLEST_SHARE * scale(comparison, measure, [values])
    return np.isfinite(values) & (measure.sign * values < measure.sign * before - smallest)


def scale(comparison: ComparisonResults, measure: Measure, by_learner: list[Floats]) -> float:
    """The size that a gap in this measure is set against."""
    best = comparison.true_start_value
    if measure.is_reward or best is None:
        return max((abs(float(each.mean())) for each in map(finite, by_learner) if len(each)), default=0.0)
    typical = _distance_from_q_star(comparison, 0.0)
    if measure is Measure.TABLE_ERROR:
        return typical
    sizes = [abs(best)]
    if measure is Measure.POLICY_VALUE:
        sizes.append(best - comparison.untrained_policy_value)
    return min((size for size in sizes if ROUNDING * typical < size < np.inf), default=typical)


def _has_progressed(comparison: ComparisonResults, results: Results, measure: Measure) -> bool:
    before = untrained(comparison, results.learner, measure)
    if before is None:
        return False
    before, values = measure.sign * before, measure.sign * measure.of(comparison, results)
    best = 0.0 if measure.is_error else comparison.true_start_value
    needed = before if not np.isnan(before) else -np.inf
    if best is not None and np.isfinite(before):
        needed += max(LEAST_PROGRESS * (best - before), ROUNDING * abs(before))
    # A few very bad runs can sink the mean of a learner that mostly does well.
    return bool((values > needed).mean() > 0.5 or (np.isfinite(values).all() and values.mean() > needed))


def _distance_from_q_star(comparison: ComparisonResults, value: float) -> float:
    """The root mean square error of a table that holds this value everywhere."""
    solution = comparison.solution
    assert solution is not None
    reachable = solution.q[solution.reachable[comparison.plan.world.state_of_entry]]
    return float(np.sqrt(np.mean((reachable - value) ** 2)))
