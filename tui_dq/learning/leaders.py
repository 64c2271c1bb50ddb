"""Remembers which action leads a long row, so that most steps need not read the whole row.

A row has two numbers here: its leading action, and a bound that no other action's value is above. While the
leader's value is above the bound, it alone is the highest. Nothing here changes a result.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import Flat, compilable, window
from tui_dq.mdp.mdp import MDP

if TYPE_CHECKING:
    from tui_dq.learning.rows import Row

UNKNOWN = -1  # no leader, or no slot
LONG_ROW = 24  # A shorter row is read faster than its leader is kept up.
MEAN_SLOT, MINIMUM_SLOT, FIRST_TABLE_SLOT = range(3)  # the rows of a state that have leaders


def has_long_rows(mdp: MDP) -> bool:
    """Whether leaders would repay their memory: on average, a state has many actions."""
    return mdp.entries >= LONG_ROW * mdp.states


def leaders_size(mdp: MDP, tables: int) -> int:
    """How many numbers one run keeps."""
    return 2 * (FIRST_TABLE_SLOT + tables) * mdp.states if has_long_rows(mdp) else 0


def initial_leaders(mdp: MDP, tables: int, runs: int) -> NDArray[np.float64] | None:
    if not has_long_rows(mdp):
        return None
    leaders = np.zeros((runs, leaders_size(mdp, tables)))
    forget_leaders(leaders)
    return leaders


def forget_leaders(leaders: NDArray[np.float64]) -> None:
    leaders[:, 1::2] = math.inf


@compilable
def leaders_at(leaders: Flat | None, tables: int, state: int) -> Flat | None:
    if leaders is None:  # Numba settles this test as it compiles, here and below.
        return leaders
    size = 2 * (FIRST_TABLE_SLOT + tables)
    return window(leaders, state * size, size)


@compilable
def leader_of(leaders: Flat | None, row: "Row") -> int:
    """The row's one highest action, or UNKNOWN if there is a tie or the row keeps no leader."""
    if leaders is None:
        return UNKNOWN
    slot = row.leader_slot()
    if slot == UNKNOWN:
        return UNKNOWN
    leader = int(leaders[2 * slot])
    if row.at(leader) > leaders[2 * slot + 1]:
        return leader
    top = second = -math.inf
    for action in range(len(row)):
        value = row.at(action)
        if value > second:
            leader = action if value > top else leader
            top, second = max(top, value), min(top, value)
    leaders[2 * slot], leaders[2 * slot + 1] = float(leader), second
    return leader if top > second else UNKNOWN


@compilable
def raise_bounds(
    leaders: Flat | None, values: Flat, tables: int, state: int, action: int, first_value: int
) -> None:
    """Call after writing a value of this action. Its values in all the tables begin at `first_value`."""
    if leaders is None:
        return
    first = 2 * (FIRST_TABLE_SLOT + tables) * state
    total, lowest = 0.0, math.inf
    for table in range(tables):
        value = values[first_value + table]
        total, lowest = total + value, min(lowest, value)
        _raise_bound(leaders, first + 2 * (FIRST_TABLE_SLOT + table), action, value)
    _raise_bound(leaders, first + 2 * MEAN_SLOT, action, total / tables)
    _raise_bound(leaders, first + 2 * MINIMUM_SLOT, action, lowest)


@compilable
def _raise_bound(leaders: Flat, index: int, action: int, value: float) -> None:
    if action != leaders[index]:
        leaders[index + 1] = max(leaders[index + 1], value)
