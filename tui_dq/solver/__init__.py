"""Exact values: Q*, and the value of any policy. SciPy is imported by the first call, not before."""

import numpy as np
from numpy.typing import NDArray

from tui_dq.solver.solution import NoFiniteAnswer, PolicyValues, Solution
from tui_dq.world.mdp import MDP

__all__ = [
    "NoFiniteAnswer",
    "PolicyValues",
    "Solution",
    "ending_chances",
    "greedy_policy_values",
    "initial_td_errors",
    "mean_rewards",
    "reachable",
    "solve",
]


def solve(world: MDP, gamma: float) -> Solution:
    """Q* and an optimal policy, ignoring `max_steps`. At γ = 1 this may raise `NoFiniteAnswer`."""
    from tui_dq.solver import optimal

    return optimal.solve(world, gamma)


def greedy_policy_values(world: MDP, gamma: float, values: NDArray[np.float64]) -> PolicyValues:
    """The expected return of each run's greedy policy, from `values[run, entry]`. Ties break evenly."""
    from tui_dq.solver import policies

    return policies.greedy_policy_values(world, gamma, values)


greedy_worth = greedy_policy_values  # a released name


def ending_chances(world: MDP) -> dict[str, float]:
    """For each kind of ending (on a map, each tile's character), the best chance of it from the starts."""
    from tui_dq.solver import endings

    return endings.ending_chances(world)


def mean_rewards(world: MDP) -> NDArray[np.float64]:
    """By entry, the expected reward."""
    from tui_dq.solver.model import model_of

    return model_of(world).rewards[: world.entries]


def initial_td_errors(world: MDP, gamma: float, initial: float) -> NDArray[np.float64]:
    """By entry, the mean TD error of a table that holds this value everywhere."""
    from tui_dq.solver.model import model_of

    goes_on = model_of(world).mean_of_outcomes(~world.is_ending())[: world.entries]
    return mean_rewards(world) + (gamma * goes_on - 1) * initial


def reachable(world: MDP) -> NDArray[np.bool_]:
    """By state, whether some actions lead there from a start."""
    from tui_dq.solver.model import model_of

    return model_of(world).reachable[: world.states]
