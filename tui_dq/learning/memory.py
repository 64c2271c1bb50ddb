"""Everything that a learner carries from one step to the next. A copy of it is a checkpoint."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_dq.compilable import Flat, view
from tui_dq.mdp.draws import draws_at, stream_of
from tui_dq.mdp.dynamics import start_state
from tui_dq.world.world import World

# The slots of `Memory.tally`.
STREAM, STEP, STATE, EPISODES, EPISODE_STEP, REWARDED, WRONG_STARTS, SAMPLES, SAMPLED_AT, TRAIL_MASK = range(
    10
)
TALLIES = 10  # After these comes one slot for each table: how often the coin named it.
# The slots of `Memory.totals`.
EARNED, BIAS, SQUARED_ERROR, PEAK_ERROR, LUCK, SELECTION, LOOKUP = range(7)
TOTALS = 7


class Memory(NamedTuple):
    """Each array has a row, or *lane*, for each run that is stepped together."""

    values: Flat  # by entry * tables + table
    updates: Flat  # the same way: how often each was written
    visits: Flat  # by state
    tally: Flat
    totals: Flat
    trail: Flat  # the states of the latest steps, by step & TRAIL_MASK
    errors: Flat  # by state * 2: its share of BIAS, then of SQUARED_ERROR, when last sampled


def trail_length(world: World) -> int:
    """A power of two, and no shorter than the stretch after which every state is measured anyway."""
    return 1 << (world.states - 1).bit_length()


def bytes_per_run(world: World, tables: int) -> int:
    return (
        16 * world.entries * tables
        + 24 * world.states
        + 4 * trail_length(world)
        + 8 * (TALLIES + tables + TOTALS)
    )


def new_memory(world: World, tables: int, initial: float, seeds: Sequence[int]) -> Memory:
    lanes, trail = len(seeds), trail_length(world)
    tally = np.zeros((lanes, TALLIES + tables), np.int64)
    tally[:, STREAM] = streams = [stream_of(seed) for seed in seeds]
    tally[:, STATE] = world.starts[0]
    if len(world.starts) > 1:
        dynamics = view(world.dynamics, 0)
        tally[:, STATE] = [start_state(dynamics, draws_at(stream, 0)) for stream in streams]
    tally[:, TRAIL_MASK] = trail - 1
    return Memory(
        values=np.full((lanes, world.entries * tables), initial, np.float64),
        updates=np.zeros((lanes, world.entries * tables), np.int64),
        visits=np.zeros((lanes, world.states), np.int64),
        tally=tally,
        totals=np.zeros((lanes, TOTALS)),
        trail=np.zeros((lanes, trail), np.int32),
        errors=np.zeros((lanes, world.states * 2)),
    )
