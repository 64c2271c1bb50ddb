"""Where a policy leads from the start, if every action has its intended result."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_dq.world.dynamics import END, FIRST_GROUP
from tui_dq.world.world import Cell, World

MOST_STEPS = 500  # It is followed again for every drawing.


class PathEnd(Enum):
    ENDING = auto()
    LOOP = auto()
    TIE = auto()  # The greedy actions differ in where they lead, or in what they pay.
    RANDOM_PLACE = auto()
    STEP_LIMIT = auto()
    TOO_LONG = auto()


class PathStep(NamedTuple):
    state: int
    action: int
    landing: Cell  # before any `to` sends the agent on
    next: int
    mean_reward: float
    is_noisy: bool  # in its reward
    is_certain: bool  # in where it leads


class GreedyPath(Struct, frozen=True):
    start: int
    steps: list[PathStep]
    end: PathEnd


def greedy_path(world: World, action_values: Callable[[int], Sequence[float]]) -> GreedyPath:
    """Follow the greedy actions from the first start, with no slips and the likeliest gusts.

    `action_values` gives a state's row of values.
    """
    start = state = int(world.starts[0])
    steps: list[PathStep] = []
    seen = {state}
    while len(steps) < MOST_STEPS:
        tied = (_intended(world, state, action) for action in _greedy_actions(action_values(state)))
        step = next(tied)
        if any(other._replace(action=step.action) != step for other in tied):
            return GreedyPath(start, steps, PathEnd.TIE)
        steps.append(step)
        state = step.next
        if state == END:
            return GreedyPath(start, steps, PathEnd.ENDING)
        if len(steps) == world.max_steps:
            return GreedyPath(start, steps, PathEnd.STEP_LIMIT)
        if state <= FIRST_GROUP:
            return GreedyPath(start, steps, PathEnd.RANDOM_PLACE)
        if state in seen:
            return GreedyPath(start, steps, PathEnd.LOOP)
        seen.add(state)
    return GreedyPath(start, steps, PathEnd.TOO_LONG)


def _greedy_actions(values: Sequence[float]) -> list[int]:
    """There is always at least one, even among NaNs."""
    best = max(values)
    return [action for action, value in enumerate(values) if not value < best]


@lru_cache(maxsize=2**12)
def _intended(world: World, state: int, action: int) -> PathStep:
    mdp, tile = world.dynamics, world.tile(world.cell(state))
    if tile.actions:
        chances = tile.chances_by_action
        offset = sum(map(len, chances[:action])) + int(np.argmax(chances[action]))
        is_certain = len(chances[action]) == 1
    else:
        offset = action * len(tile.gusts) + tile.gusts.index(max(tile.gusts, key=tile.gusts.count))
        is_certain = not mdp.slip[state] and len(set(tile.gusts)) == 1
    outcome = int(mdp.first_outcome[state]) + offset
    mean, is_noisy = float(world.reward_means[mdp.reward[outcome]]), world.is_reward_random(outcome)
    return PathStep(
        state, action, world.landing(outcome), int(mdp.destination[outcome]), mean, is_noisy, is_certain
    )
