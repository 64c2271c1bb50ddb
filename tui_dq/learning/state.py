"""Everything that a learner carries from one step to the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_dq.learning.argmax_cache import argmax_cache_size, initial_argmax_cache
from tui_dq.support.compilable import Flat, dtype_of, view
from tui_dq.world.draws import draws_at, stream_of
from tui_dq.world.dynamics import start_state
from tui_dq.world.mdp import MDP

NONE = -1  # no action, or no table


class Position:
    stream: int  # of random draws, which the seed decides
    steps: int  # taken so far
    episodes: int  # finished so far
    episode_steps: int  # taken in this episode
    state: int
    next_action: int  # a′, chosen in the last step and to be taken in this one; or NONE
    next_explored: bool


class LearnerState(NamedTuple):
    """Each field holds many runs, by run index. `view` gives one of them."""

    values: Flat  # by entry * tables + table
    updates: Flat  # in the same order: how often each value was written
    previous: Flat  # in the same order: each value before its last update; empty unless the rule reads it
    argmax_cache: Flat | None  # only in a world with long rows
    visits: Flat  # by state
    position: Position


def initial_state(
    mdp: MDP, tables: int, initial: float, keeps_previous: bool, seeds: Sequence[int]
) -> LearnerState:
    runs, size, dynamics = len(seeds), mdp.entries * tables, view(mdp.dynamics, 0)
    position = np.zeros(runs, dtype_of(Position))
    position["stream"] = streams = [stream_of(seed) for seed in seeds]
    position["state"], position["next_action"] = mdp.starts[0], NONE
    if len(mdp.starts) > 1:
        position["state"] = [start_state(dynamics, draws_at(stream, 0)) for stream in streams]
    return LearnerState(
        values=np.full((runs, size), initial, np.float64),
        updates=np.zeros((runs, size), np.int64),
        previous=np.full((runs, size if keeps_previous else 0), initial, np.float64),
        argmax_cache=initial_argmax_cache(mdp, tables, runs),
        visits=np.zeros((runs, mdp.states), np.int64),
        position=position,  # type: ignore[arg-type]
    )


def state_bytes(mdp: MDP, tables: int, keeps_previous: bool) -> int:
    """The size of one run's state."""
    arrays = 3 if keeps_previous else 2
    return (
        8 * (arrays * mdp.entries * tables + argmax_cache_size(mdp, tables) + mdp.states)
        + dtype_of(Position).itemsize
    )
