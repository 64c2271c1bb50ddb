"""What the solver returns. This module is light: only solving imports SciPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_dq.support.errors import InputError
from tui_dq.world.arrays import ReadOnlyArrays
from tui_dq.world.mdp import MDP, Label


@dataclass(frozen=True)
class Solution(ReadOnlyArrays):
    """Q* and an optimal policy.

    Where no start leads, `q` and `values` are NaN if they are not finite, and `policy` is then 0.
    """

    gamma: float
    q: NDArray[np.float64]  # by entry
    values: NDArray[np.float64]  # by state
    optimal: NDArray[np.bool_]  # by entry: as good as the state's best, to within rounding
    policy: NDArray[np.intp]  # by state: an optimal action, chosen to reach an ending where that is optimal
    reachable: NDArray[np.bool_]  # by state: some actions lead here from a start
    start_value: float  # the mean over the starts
    world_digest: str

    def __repr__(self) -> str:
        return f"<Solution: start value {self.start_value:.6g} at γ = {self.gamma:.15g}>"

    def check_is_for(self, world: MDP, gamma: float) -> None:
        """Raise an InputError unless this is the solution of that MDP at that γ."""
        if self.world_digest != world.digest:
            raise InputError("The solution is that of another world. Give tui_dq.solve(world).")
        if self.gamma != gamma:
            raise InputError(
                f"The solution is for γ = {self.gamma:.15g}, but the learners have γ = {gamma:.15g}. "
                f"Give tui_dq.solve(world, gamma={gamma:.15g})."
            )


@dataclass(frozen=True)
class PolicyValues:
    """The expected returns of the greedy policies of several runs."""

    start_value: NDArray[np.float64]  # by run; at γ = 1 it may be infinite, or NaN if it has no total
    never_ends: NDArray[np.bool_]  # by run: there is some chance of never reaching an ending


class NoFiniteAnswer(InputError):
    """At γ = 1, a loop pays or a trap costs for ever, rewards never settle, or an episode is too long."""

    def __init__(self, message: str, cell: Label) -> None:
        super().__init__(message)
        self.cell = cell  # the label of the state that the message names

    def __reduce__(self) -> tuple[type["NoFiniteAnswer"], tuple[str, Label]]:
        return NoFiniteAnswer, (str(self), self.cell)
