"""The states whose values a learner clearly ends up overestimating."""

import numpy as np

from tui_dq.comparing import baseline
from tui_dq.comparing.judgement import FALSE_WINNER_CHANCE
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.paired import SMALLEST_SHARE
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import holm_threshold, sign_flip_bound


def overestimated_states(comparison: ComparisonResults, results: Results) -> list[int]:
    """From the largest mean bias. A state counts if it ends above both its true value and its first one.

    A value that is only still on its way down from where it began is not the learner's doing.
    """
    if (solution := comparison.solution) is None:
        return []
    states, runs = np.flatnonzero(solution.reachable), results.runs
    bias, squares = results.bias_by_state[states], results.squared_bias_by_state[states]
    first = np.maximum(results.learner.initial - solution.values[states], 0.0)
    excess = bias - first
    sizes = np.sqrt(np.maximum(runs * (squares - 2 * first * bias + first**2), 0.0))
    p_values = np.array([sign_flip_bound(*pair) for pair in zip(runs * excess, sizes, strict=True)])
    is_clear = p_values <= holm_threshold(p_values.tolist(), FALSE_WINNER_CHANCE)
    matters = excess > SMALLEST_SHARE * baseline.scale(comparison, Measure.TABLE_ERROR, [])
    found = np.flatnonzero(is_clear & matters)
    return [int(states[index]) for index in found[np.argsort(-bias[found], kind="stable")]]
