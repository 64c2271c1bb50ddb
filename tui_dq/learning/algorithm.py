"""A learner in the form that `step` takes, with its schedules for α and ε and its access to the tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.argmax_cache import argmax_cache_at, update_argmax_cache
from tui_dq.learning.rows import VALUES, Lookup, Row, Tables
from tui_dq.learning.state import LearnerState
from tui_dq.support.compilable import Constant, Flat, compilable, window
from tui_dq.world.dynamics import Dynamics, actions_in
from tui_dq.world.level.rates import Rate

TABLE_SIZE = 2**15  # of a schedule's table
FOLD_BITS = 5  # A larger n is divided by FOLD until it is in the table.
FOLD = 2**FOLD_BITS
FAIR, ALTERNATE, ALWAYS_A = range(3)  # how the coin falls


@compilable
@dataclass(frozen=True, slots=True)
class Algorithm:
    """What is compiled into a learner's loop."""

    look_up: Callable[..., Lookup]  # the rule, as `with_every_argument` gives it
    acts_on: Callable[[Tables], Row]
    tables: Constant
    actions: Constant  # in every state, or 0 to read their number from the MDP
    uses_next_action: Constant
    uses_epsilon: Constant
    uses_previous: Constant


class Parameters(NamedTuple):
    """A learner's settings that can change without compiling again."""

    gamma: float
    alphas: Flat
    alpha_power: float
    epsilons: Flat
    epsilon_power: float
    coin: int
    options: tuple[float, ...]  # the rule's own


@lru_cache(maxsize=32)
def rate_table(rate: Rate) -> NDArray[np.float64]:
    """The rate for each n below TABLE_SIZE, or its one value if it is constant.

    `pow` is slow, and its last bit differs between machines. Square roots are the same everywhere, so
    1/n^p is built from them.
    """
    if rate.power == 0:
        return np.array([rate.first])
    root = np.maximum(np.arange(TABLE_SIZE, dtype=np.float64), 1)
    powers, power = np.ones(TABLE_SIZE), rate.power
    while power > 0:
        if power >= 1:
            powers, power = powers * root, power - 1
        else:
            root, power = np.sqrt(root), power * 2
    return rate.first / powers


@compilable
def rate_at(table: Flat, power: float, n: int) -> float:
    """The rate at n: from the table, or past its end by a short series."""
    if power == 0:
        return float(table[0])
    if n < TABLE_SIZE:
        return float(table[n])
    rate: float = 1.0
    while n >= TABLE_SIZE:
        # n = FOLD × m × (1 + x) with x below 1/1000, and the series is that of (1 + x)^-power.
        rest = n & (FOLD - 1)
        x = rest / (n - rest)
        third = 1 - (power + 2) / 3 * x * (1 - (power + 3) / 4 * x)
        rate *= table[FOLD] * (1 - power * x * (1 - (power + 1) / 2 * x * third))
        n >>= FOLD_BITS
    return rate * float(table[n])


def with_every_argument(rule: Callable[..., Lookup], takes_transition: bool) -> Callable[..., Lookup]:
    """Any rule as a function of the tables, the coin, the transition and a tuple of options."""
    if takes_transition:
        return lambda tables, coin, transition, options: rule(tables, coin, transition, *options)
    return lambda tables, coin, transition, options: rule(tables, coin, *options)


@compilable
def tables_at(
    algorithm: Algorithm, mdp: Dynamics, learner: LearnerState, state: int, draws: int, tie_purpose: int
) -> Tables:
    """The rows of one state. Acting and looking up each break ties with their own draw: `tie_purpose`."""
    first = state * algorithm.actions if algorithm.actions else mdp.first_entry[state]
    actions, count = actions_in(mdp, state), algorithm.tables
    values = window(learner.values, first * count, actions * count)
    cache = argmax_cache_at(learner.argmax_cache, count, state)
    return Tables(values, cache, VALUES, algorithm.tables, algorithm.actions, actions, draws, tie_purpose)


@compilable
def write_value(
    algorithm: Algorithm, learner: LearnerState, state: int, action: int, entry: int, value: float
) -> None:
    """Set one table's Q(state, action), whose index in `learner.values` is `entry`."""
    learner.values[entry] = value
    update_argmax_cache(learner.argmax_cache, learner.values, algorithm.tables, state, action, entry)
