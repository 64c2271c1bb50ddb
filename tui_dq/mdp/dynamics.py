"""What happens when an action is taken.

A *state* numbers a cell that has actions, and an *entry* numbers one action of one state. An action
goes some *way*: its own, or the one it slips to. Each way has one *outcome* for each gust of wind.
"""

from typing import NamedTuple

from tui_dq.compilable import Flat, compilable
from tui_dq.mdp.draws import (
    DESTINATION,
    GUST,
    REWARD,
    SLIP,
    START,
    bits,
    luck_and_pick,
    normal,
    pick,
    uniform,
)

END = -1
FIRST_GROUP = -2  # A destination of `FIRST_GROUP - g` is any state of group g, evenly.
START_GROUP = 0
CHOICE, NORMAL, UNIFORM = range(3)


class Dynamics(NamedTuple):
    first_entry: Flat  # by state, and one past the last
    first_outcome: Flat  # by state; its outcomes are numbered way * gusts + gust
    slip: Flat  # by state
    gusts: Flat  # by state
    slip_ways: Flat  # by move * slip_choices + choice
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


class Outcome(NamedTuple):
    outcome: int
    reward: float
    next: int  # a state, or END


@compilable
def actions_in(mdp: Dynamics, state: int) -> int:
    count: int = mdp.first_entry[state + 1] - mdp.first_entry[state]
    return count


@compilable
def member_of(mdp: Dynamics, group: int, draws: int, purpose: int) -> int:
    member = mdp.first_member[group]
    count = mdp.first_member[group + 1] - member
    if count > 1:
        member += pick(draws, purpose, count)
    state: int = mdp.members[member]
    return state


@compilable
def start_state(mdp: Dynamics, draws: int) -> int:
    return member_of(mdp, START_GROUP, draws, START)


@compilable
def sample_reward(mdp: Dynamics, reward: int, draws: int) -> float:
    """Draw from one of the world's rewards."""
    first, count = mdp.first_slot[reward], mdp.first_slot[reward + 1] - mdp.first_slot[reward]
    luck = bits(draws, REWARD) * count if count > 1 else 0
    slot = first + (luck >> 32)
    value: float = mdp.slot_values[2 * slot + ((luck & 0xFFFFFFFF) >= mdp.slot_split[slot])]
    if mdp.reward_shape[reward] != CHOICE:
        noise = normal(draws) if mdp.reward_shape[reward] == NORMAL else uniform(draws, REWARD)
        value += mdp.reward_spread[reward] * noise
    return value


@compilable
def transition(mdp: Dynamics, state: int, action: int, draws: int) -> Outcome:
    """Take an action: it may slip, the wind may push, and a `to` may send the agent on."""
    way = action
    if mdp.slip[state] > 0:
        luck, choice = luck_and_pick(draws, SLIP, mdp.slip_choices)
        way += (mdp.slip_ways[action * mdp.slip_choices + choice] - action) * (luck < mdp.slip[state])
    outcome = mdp.first_outcome[state] + way
    if mdp.gusts[state] > 1:
        outcome += way * (mdp.gusts[state] - 1) + pick(draws, GUST, mdp.gusts[state])
    destination = mdp.destination[outcome]
    if destination <= FIRST_GROUP:
        destination = member_of(mdp, FIRST_GROUP - destination, draws, DESTINATION)
    return Outcome(outcome, sample_reward(mdp, mdp.reward[outcome], draws), destination)
