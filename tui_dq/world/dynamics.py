"""An MDP's transitions and rewards as flat arrays: how they are sampled, and their exact probabilities.

An *entry* numbers one action of one state. A *way* is the action that takes effect: the chosen one, or the
one it slips to. Each way has one or more *outcomes*, and each outcome has a destination and a reward. A way's
outcomes are equally likely, as gusts of wind are, unless its state is `WEIGHTED`.

Weighted rewards and outcomes are drawn by the alias method. A choice among n items is stored as n equally
likely *slots*. A slot holds two items, and the first one's share of it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.support.compilable import Flat, compilable
from tui_dq.world.arrays import offsets, row_numbers
from tui_dq.world.draws import (
    DESTINATION,
    GUST,
    REWARD,
    SLIP,
    START,
    bits,
    normal,
    pick,
    uniform,
    uniform_and_pick,
)

END = -1
FIRST_GROUP = -2  # A destination of `FIRST_GROUP - g` is any state of group g, evenly.
START_GROUP = 0
CHOICE, NORMAL, UNIFORM = range(3)
WEIGHTED = 0  # as `outcomes_per_way`: each action is a weighted choice among its outcomes, and never slips


class Dynamics(NamedTuple):
    """The arrays. The field order is part of `MDP.digest`."""

    first_entry: Flat  # by state, and one past the last
    first_outcome: Flat  # by state, and one past the last; its outcomes follow way by way
    slip: Flat  # by state
    outcomes_per_way: Flat  # by state: a count, or WEIGHTED
    slip_ways: Flat  # by action * slip_choices + choice
    slip_choices: int
    destination: Flat  # by outcome: a state, END or a group
    reward: Flat  # by outcome: the number of its reward
    first_member: Flat  # by group, and one past the last
    members: Flat
    reward_shape: Flat  # by reward: CHOICE, NORMAL or UNIFORM
    reward_spread: Flat  # by reward: the normal's deviation or the uniform's width
    first_slot: Flat  # by reward, and one past the last; its slots are equally likely
    slot_values: Flat  # two for each slot: choices, the normal's mean or the uniform's low end
    slot_split: Flat  # by slot: the first value's share of it, out of 2^32
    max_steps: int
    # Weighted outcomes, as an alias table with a choice for each action. States may share their choices.
    first_choice: Flat  # by state: the choice of its first action, if it is WEIGHTED
    first_outcome_slot: Flat  # by choice, and one past the last
    outcome_items: Flat  # two for each slot
    outcome_split: Flat  # by slot
    item_chance: Flat  # by item: the exact chance that the slots were made from


class Outcome(NamedTuple):
    outcome: int
    reward: float
    next: int  # a state, or END


@compilable
def actions_in(mdp: Dynamics, state: int) -> int:
    count: int = mdp.first_entry[state + 1] - mdp.first_entry[state]
    return count


@compilable
def start_state(mdp: Dynamics, draws: int) -> int:
    return _member_of(mdp, START_GROUP, draws, START)


@compilable
def sample_transition(mdp: Dynamics, state: int, action: int, draws: int) -> Outcome:
    """Take an action: draw its way, one of that way's outcomes, the next state and the reward."""
    way = action
    if mdp.slip[state] > 0:
        draw, choice = uniform_and_pick(draws, SLIP, mdp.slip_choices)
        # Multiplying avoids a branch that the processor could not predict.
        way += (mdp.slip_ways[action * mdp.slip_choices + choice] - action) * (draw < mdp.slip[state])
    outcome, count = mdp.first_outcome[state], mdp.outcomes_per_way[state]
    if count == 1:
        outcome += way
    elif count == WEIGHTED:
        outcome += _weighted_outcome(mdp, state, action, draws)
    else:
        outcome += way * count + pick(draws, GUST, count)
    destination = mdp.destination[outcome]
    if destination <= FIRST_GROUP:
        destination = _member_of(mdp, FIRST_GROUP - destination, draws, DESTINATION)
    return Outcome(outcome, _sample_reward(mdp, mdp.reward[outcome], draws), destination)


@compilable
def _member_of(mdp: Dynamics, group: int, draws: int, purpose: int) -> int:
    """Draw one of a group's states, uniformly."""
    member = mdp.first_member[group]
    count = mdp.first_member[group + 1] - member
    if count > 1:
        member += pick(draws, purpose, count)
    state: int = mdp.members[member]
    return state


@compilable
def _sample_reward(mdp: Dynamics, reward: int, draws: int) -> float:
    """Draw from one of the world's rewards."""
    value: float = mdp.slot_values[_draw_alias(mdp.first_slot, mdp.slot_split, reward, draws, REWARD)]
    if mdp.reward_shape[reward] != CHOICE:
        noise = normal(draws) if mdp.reward_shape[reward] == NORMAL else uniform(draws, REWARD)
        value += mdp.reward_spread[reward] * noise
    return value


@compilable
def _weighted_outcome(mdp: Dynamics, state: int, action: int, draws: int) -> int:
    """Draw one of an action's outcomes in a WEIGHTED state, counting from the state's first outcome."""
    first_choice = mdp.first_choice[state]
    drawn = _draw_alias(mdp.first_outcome_slot, mdp.outcome_split, first_choice + action, draws, GUST)
    outcome: int = mdp.outcome_items[drawn] - mdp.first_outcome_slot[first_choice]
    return outcome


class AliasTable(NamedTuple):
    first_slot: NDArray[np.int32]  # by choice, and one past the last
    items: NDArray[np.int32]  # two for each slot, numbered through the items of all the choices
    split: NDArray[np.int64]  # by slot: the first item's share of it, out of 2^32


def alias_table(choices: Sequence[tuple[float, ...]]) -> AliasTable:
    """The slots of several choices, each given as the weights of its items."""
    slots_of = {weights: _slots(weights) for weights in set(choices)}
    slots = np.concatenate([np.empty((0, 3)), *(slots_of[weights] for weights in choices)])
    first_slot = offsets([len(weights) for weights in choices])
    items = slots[:, :2].astype(np.int32) + first_slot[row_numbers(first_slot), None]
    return AliasTable(first_slot, items.ravel(), np.rint(slots[:, 2] * 2**32).astype(np.int64))


def _slots(weights: tuple[float, ...]) -> NDArray[np.float64]:
    """A row for each slot: its two items and the first one's share. Saved runs depend on their order."""
    total = math.fsum(weights)
    sizes = [(item, weight / total * len(weights)) for item, weight in enumerate(weights)]
    small, large = [each for each in sizes if each[1] < 1], [each for each in sizes if each[1] >= 1]
    slots = []
    while small and large:
        (item, share), (alias, size) = small.pop(), large.pop()
        slots.append((item, alias, share))
        left = size - (1 - share)
        (small if left < 1 else large).append((alias, left))
    return np.array(slots + [(item, item, 1.0) for item, _ in small + large])


@compilable
def _draw_alias(first_slot: Any, split: Any, choice: int, draws: int, purpose: int) -> int:
    """Draw from one choice. The result is an index into the table's `items`."""
    first, count = first_slot[choice], first_slot[choice + 1] - first_slot[choice]
    scaled = bits(draws, purpose) * count if count > 1 else 0
    slot = first + (scaled >> 32)
    index: int = 2 * slot + ((scaled & 0xFFFFFFFF) >= split[slot])
    return index


class Chances(NamedTuple):
    """A distribution in each row, in the order of SciPy's compressed sparse rows."""

    chances: NDArray[np.float64]
    columns: NDArray[np.int32]
    first: NDArray[np.int32]  # by row, and one past the last


def way_counts(mdp: Dynamics) -> NDArray[np.int32]:
    """By state, how many ways it has."""
    even = np.diff(mdp.first_outcome) // np.maximum(mdp.outcomes_per_way, 1)
    counts: NDArray[np.int32] = np.where(mdp.outcomes_per_way == WEIGHTED, np.diff(mdp.first_entry), even)
    return counts


def way_chances(mdp: Dynamics) -> Chances:
    """By entry, the chance that it goes each way. A way may be listed twice, or with a chance of 0."""
    first_way, states = offsets(way_counts(mdp)), row_numbers(mdp.first_entry)
    own_way = np.arange(len(states), dtype=np.int32) + (first_way - mdp.first_entry)[states]
    slippery = np.flatnonzero(mdp.slip)[:, None]
    slip, slip_ways = mdp.slip[slippery], mdp.slip_ways.reshape(-1, mdp.slip_choices)
    counts = np.ones(len(states), np.int32)
    counts[mdp.first_entry[slippery] + np.arange(len(slip_ways))] += mdp.slip_choices
    first = offsets(counts)
    chances, ways = np.ones(first[-1]), np.repeat(own_way, counts)
    for action, slips in enumerate(slip_ways):
        own = first[mdp.first_entry[slippery] + action]
        others = own + 1 + np.arange(mdp.slip_choices)
        chances[own], chances[others] = 1 - slip, slip / mdp.slip_choices
        ways[others] = first_way[slippery] + slips
    return Chances(chances, ways, first)


def outcome_chances(mdp: Dynamics) -> Chances:
    """By way, the chance of each of its outcomes, in their order. A column is the outcome's destination."""
    first_way = offsets(way_counts(mdp))
    states = row_numbers(first_way)
    counts = mdp.outcomes_per_way[states]
    weighted = np.flatnonzero(counts == WEIGHTED)
    choices = mdp.first_choice[states[weighted]] + weighted - first_way[states[weighted]]
    counts[weighted] = np.diff(mdp.first_outcome_slot)[choices]
    first, chances = offsets(counts), np.repeat(1 / counts, counts)

    first_item = offsets(counts[weighted])
    rows = row_numbers(first_item)
    within = np.arange(len(rows)) - first_item[rows]
    chances[first[weighted][rows] + within] = mdp.item_chance[mdp.first_outcome_slot[choices][rows] + within]
    return Chances(chances, mdp.destination, first)


def member_chances(mdp: Dynamics) -> Chances:
    """By group, the chance of each of its states."""
    sizes = np.diff(mdp.first_member)
    return Chances(np.repeat(1 / sizes, sizes), mdp.members, mdp.first_member)
