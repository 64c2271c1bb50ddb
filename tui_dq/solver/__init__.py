"""Exact values: Q*, and the worth of any policy. SciPy is imported by the first call, not before."""

import numpy as np
from numpy.typing import NDArray

from tui_dq.solver.solution import NoFiniteAnswer, Solution, Worth
from tui_dq.world.world import World

__all__ = ["NoFiniteAnswer", "Solution", "Worth", "ending_chances", "greedy_worth", "reachable", "solve"]


def solve(world: World, gamma: float) -> Solution:
    """Q* and an optimal policy, ignoring `max_steps`. At γ = 1 this may raise `NoFiniteAnswer`."""
    from tui_dq.solver import optimal

    return optimal.solve(world, gamma)


def greedy_worth(world: World, gamma: float, values: NDArray[np.float64]) -> Worth:
    """What each run's greedy policy earns, given a row of `values` by entry. Ties are broken evenly."""
    from tui_dq.solver import greedy

    return greedy.greedy_worth(world, gamma, values)


def ending_chances(world: World) -> dict[str, float]:
    """For the character of each tile that ends episodes, the best chance of ending there from the starts."""
    from tui_dq.solver import endings

    return endings.ending_chances(world)


def reachable(world: World) -> NDArray[np.bool_]:
    """By state, whether some actions lead there from a start."""
    from tui_dq.solver.model import model_of

    return model_of(world).reachable[: world.states]
