"""Checks a policy at γ = 1 whose values are so large that rounding hides what one action gains on another."""

import numpy as np

from tui_dq.solver.chain import evaluate
from tui_dq.solver.graphs import Mask, Matrix
from tui_dq.solver.iteration import PolicyIteration
from tui_dq.solver.model import ROUNDING

MANY_REWARDS = 1e9  # in an episode
MAX_GAIN = 1e-4  # of another action, as a share of the largest reward
MIXING_STEPS = 1000


def check_long_episodes(best: PolicyIteration, among: Mask) -> tuple[Mask, Mask]:
    """Of the nodes `among`, those with long episodes, and those of them where a better action may exist.

    Values are taken relative to a node that the policy often visits, so their differences keep their digits.
    """
    model, nodes = best.model, best.model.node_of_entry
    largest = np.abs(best.rewards[among[nodes]]).max(initial=0)
    is_long = among & (best.sizes > MANY_REWARDS * largest) & (largest > 0)
    if not is_long.any():
        return is_long, is_long
    steps, ended = model.steps_of(best.policy), model.only(model.end)
    origin = _most_visited(steps, is_long)
    live, discounts = ~ended & ~model.only(origin), model.discounts(1)
    earned = evaluate(steps, discounts, best.rewards[best.policy], live)
    ends_first = evaluate(steps, discounts, steps @ ended.astype(float), live).values + ended
    q = best.rewards + model.mean_of_next(earned.values - ends_first * best.values[origin])
    sizes = np.abs(best.rewards) + model.mean_of_next(earned.sizes + ends_first * best.sizes[origin])
    taken = best.policy[nodes]
    gains = q - q[taken] + ROUNDING * (sizes + sizes[taken])
    may_gain = (gains > MAX_GAIN * largest) & (np.arange(model.entries) != taken)
    return is_long, is_long & np.logical_or.reduceat(may_gain, model.first_entry[:-1])


def _most_visited(steps: Matrix, among: Mask) -> int:
    chances, backwards = among / np.count_nonzero(among), steps.T.tocsr()
    for _ in range(MIXING_STEPS):
        chances = (chances + backwards @ chances) / 2
    return int(np.argmax(np.where(among, chances, -1)))
