"""Caches the argmax of each long row, so that most steps need not read the whole row.

The cache holds two numbers for a row: its best action when it was last read, and an upper bound on the values
of its other actions. While that action's value is above the bound, it is still the only argmax. The cache
changes no result.
"""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tui_dq.support.compilable import Flat, compilable, window
from tui_dq.world.mdp import MDP

UNKNOWN = -1  # no single argmax, or no slot
LONG_ROW = 24  # A shorter row is read faster than its cache is updated.
MEAN_SLOT, MINIMUM_SLOT, FIRST_TABLE_SLOT = range(3)  # the rows of a state that are cached


class CacheableRow(Protocol):
    """What the cache reads of a `Row`."""

    def __len__(self) -> int: ...

    def at(self, action: int) -> float: ...

    def cache_slot(self) -> int: ...


def has_long_rows(mdp: MDP) -> bool:
    """Whether the cache is worth its memory: on average, a state has many actions."""
    return mdp.entries >= LONG_ROW * mdp.states


def argmax_cache_size(mdp: MDP, tables: int) -> int:
    """How many numbers one run keeps."""
    return 2 * (FIRST_TABLE_SLOT + tables) * mdp.states if has_long_rows(mdp) else 0


def initial_argmax_cache(mdp: MDP, tables: int, runs: int) -> NDArray[np.float64] | None:
    if not has_long_rows(mdp):
        return None
    cache = np.zeros((runs, argmax_cache_size(mdp, tables)))
    clear_argmax_cache(cache)
    return cache


def clear_argmax_cache(cache: NDArray[np.float64]) -> None:
    cache[:, 1::2] = math.inf


@compilable
def argmax_cache_at(cache: Flat | None, tables: int, state: int) -> Flat | None:
    if cache is None:  # Numba settles this test as it compiles, here and below.
        return cache
    size = 2 * (FIRST_TABLE_SLOT + tables)
    return window(cache, state * size, size)


@compilable
def cached_argmax(cache: Flat | None, row: CacheableRow) -> int:
    """The row's only highest action, or UNKNOWN if there is a tie or the row is not cached."""
    if cache is None:
        return UNKNOWN
    slot = row.cache_slot()
    if slot == UNKNOWN:
        return UNKNOWN
    best = int(cache[2 * slot])
    if row.at(best) > cache[2 * slot + 1]:
        return best
    top = second = -math.inf
    for action in range(len(row)):
        value = row.at(action)
        if value > second:
            best = action if value > top else best
            top, second = max(top, value), min(top, value)
    cache[2 * slot], cache[2 * slot + 1] = float(best), second
    return best if top > second else UNKNOWN


@compilable
def update_argmax_cache(
    cache: Flat | None, values: Flat, tables: int, state: int, action: int, entry: int
) -> None:
    """Raise the state's bounds after `values[entry]`, one table's value of this action, was written."""
    if cache is None:
        return
    first, first_value = 2 * (FIRST_TABLE_SLOT + tables) * state, entry - entry % tables
    total, lowest = 0.0, math.inf
    for table in range(tables):
        value = values[first_value + table]
        total, lowest = total + value, min(lowest, value)
        _raise_bound(cache, first + 2 * (FIRST_TABLE_SLOT + table), action, value)
    _raise_bound(cache, first + 2 * MEAN_SLOT, action, total / tables)
    _raise_bound(cache, first + 2 * MINIMUM_SLOT, action, lowest)


@compilable
def _raise_bound(cache: Flat, index: int, action: int, value: float) -> None:
    if action != cache[index]:
        cache[index + 1] = max(cache[index + 1], value)
