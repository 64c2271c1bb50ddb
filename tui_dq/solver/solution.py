"""What the solver returns. This module is light: only solving imports SciPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError


@dataclass(frozen=True)
class Solution:
    gamma: float
    q: NDArray[np.float64]  # by entry
    values: NDArray[np.float64]  # by state
    optimal: NDArray[np.bool_]  # by entry: as good as the state's best, to within rounding
    policy: NDArray[np.intp]  # by state: an optimal action, chosen to reach an ending where that is optimal
    reachable: NDArray[np.bool_]  # by state: some actions lead here from a start
    start_value: float  # the mean over the starts


class NoFiniteAnswer(InputError):
    """At γ = 1, a loop pays or a trap costs for ever."""

    def __init__(self, message: str, cell: tuple[int, int]) -> None:
        super().__init__(message)
        self.cell = cell
