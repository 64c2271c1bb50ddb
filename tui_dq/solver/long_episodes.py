"""Policy iteration at γ = 1 where values are so large that rounding hides what one action gains on another.

Values are taken relative to a node that the policy often visits, so their differences keep their digits.
"""

import numpy as np

from tui_dq.solver.graphs import Floats, Indices, Mask, Matrix
from tui_dq.solver.iteration import PolicyIteration
from tui_dq.solver.model import ROUNDING
from tui_dq.solver.policies import evaluate

MANY_REWARDS = 1e9  # An episode is long if its absolute rewards add up to this many times the largest.
# Advantages, relative to the largest reward: the least that causes a switch, and the most that may be missed.
MIN_GAIN, MAX_GAIN = 1e-9, 1e-4
MIXING_STEPS = 1000
MAX_ROUNDS, MAX_ORIGINS = 200, 32


def improve_long_episodes(best: PolicyIteration, among: Mask) -> tuple[Mask, Mask]:
    """Improve the policy at the nodes `among`.

    Returns those with long episodes, and those of them where a better action may still exist.
    """
    seen: set[int] = set()
    largest = np.abs(best.rewards[among[best.model.node_of_entry]]).max(initial=0)
    while True:
        is_long = among & (best.sizes > MANY_REWARDS * largest) & (largest > 0)
        better, uncertain = _better_entries(best, is_long & ~best.too_slow, largest)
        key = hash(best.policy[among].tobytes())
        if not len(better) or key in seen or len(seen) == MAX_ROUNDS:
            return is_long, uncertain
        seen.add(key)
        best.resume_with(better)


def _better_entries(best: PolicyIteration, is_long: Mask, largest: float) -> tuple[Indices, Mask]:
    """Some entries that surely beat the policy's, and the nodes at which an entry may."""
    model, uncertain, origins = best.model, is_long, set[int]()
    may_gain = is_long[model.node_of_entry]
    may_gain[best.policy] = False
    # Parts of the map that seldom lead to each other need an origin each.
    while uncertain.any() and len(origins) < MAX_ORIGINS:
        steps = model.steps_of(best.policy)
        if (origin := _most_visited(steps, uncertain, is_long)) in origins:
            break
        origins.add(origin)
        gains, errors = _gains(best, steps, origin)
        better = np.flatnonzero(may_gain & (gains - errors > MIN_GAIN * largest))
        may_gain &= gains + errors > MAX_GAIN * largest
        uncertain = np.logical_or.reduceat(may_gain, model.first_entry[:-1])
        if len(better):
            return model.best_entries(better, gains[better]), uncertain
    return np.zeros(0, np.intp), uncertain


def _gains(best: PolicyIteration, steps: Matrix, origin: int) -> tuple[Floats, Floats]:
    """By entry, its advantage over the policy's entry, and a bound on the rounding error in that."""
    model, ended = best.model, best.model.only(best.model.end)
    live, discounts = ~ended & ~model.only(origin), model.discounts(1)
    earned = evaluate(steps, discounts, best.rewards[best.policy], live)
    ends_first = evaluate(steps, discounts, steps @ ended.astype(float), live).values + ended
    q = best.rewards + model.mean_of_next(earned.values - ends_first * best.values[origin])
    sizes = np.abs(best.rewards) + model.mean_of_next(earned.sizes + ends_first * best.sizes[origin])
    taken = best.policy[model.node_of_entry]
    return q - q[taken], ROUNDING * (sizes + sizes[taken])


def _most_visited(steps: Matrix, sources: Mask, among: Mask) -> int:
    chances, backwards = sources / np.count_nonzero(sources), steps.T.tocsr()
    for _ in range(MIXING_STEPS):
        chances = (chances + backwards @ chances) / 2
    return int(np.argmax(np.where(among, chances, -1)))
