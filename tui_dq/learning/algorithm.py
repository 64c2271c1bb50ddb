"""A learner in the form that `step` takes: its compiled-in constants, its settings and its tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tui_dq.compilable import Constant, Flat, compilable, window
from tui_dq.learning.argmax_cache import argmax_cache_at, update_argmax_cache
from tui_dq.learning.rows import VALUES, Lookup, Row, Tables
from tui_dq.learning.state import LearnerState
from tui_dq.mdp.dynamics import Dynamics, actions_in

FAIR, ALTERNATE, ALWAYS_A = range(3)  # how the coin falls


@compilable
@dataclass(frozen=True, slots=True)
class Algorithm:
    look_up: Callable[..., Lookup]  # the rule, as `with_every_argument` gives it
    acts_on: Callable[[Tables], Row]
    tables: Constant
    actions: Constant  # in every state, or 0 to read their number from the MDP
    uses_next_action: Constant
    uses_epsilon: Constant
    uses_previous: Constant


class Parameters(NamedTuple):
    gamma: float
    alphas: Flat
    alpha_power: float
    epsilons: Flat
    epsilon_power: float
    coin: int
    options: tuple[float, ...]  # the rule's own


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
