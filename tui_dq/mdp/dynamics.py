"""What happens when an action is taken. `chances.py` gives the exact chances of what is sampled here.

An *entry* numbers one action of one state. An action goes some *way*: its own, or the one it slips to.
Each way has one or more *outcomes*, and each outcome has a destination and a reward. A way's outcomes are
equally likely, as gusts of wind are, unless its state is `WEIGHTED`.
"""

from typing import NamedTuple

from tui_dq.compilable import Flat, compilable
from tui_dq.mdp.alias import draw_alias
from tui_dq.mdp.draws import (
    DESTINATION,
    GUST,
    REWARD,
    SLIP,
    START,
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
    value: float = mdp.slot_values[draw_alias(mdp.first_slot, mdp.slot_split, reward, draws, REWARD)]
    if mdp.reward_shape[reward] != CHOICE:
        noise = normal(draws) if mdp.reward_shape[reward] == NORMAL else uniform(draws, REWARD)
        value += mdp.reward_spread[reward] * noise
    return value


@compilable
def weighted_outcome(mdp: Dynamics, state: int, action: int, draws: int) -> int:
    """Draw one of an action's outcomes in a WEIGHTED state, counting from the state's first outcome."""
    first_choice = mdp.first_choice[state]
    drawn = draw_alias(mdp.first_outcome_slot, mdp.outcome_split, first_choice + action, draws, GUST)
    outcome: int = mdp.outcome_items[drawn] - mdp.first_outcome_slot[first_choice]
    return outcome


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
        outcome += weighted_outcome(mdp, state, action, draws)
    else:
        outcome += way * count + pick(draws, GUST, count)
    destination = mdp.destination[outcome]
    if destination <= FIRST_GROUP:
        destination = member_of(mdp, FIRST_GROUP - destination, draws, DESTINATION)
    return Outcome(outcome, sample_reward(mdp, mdp.reward[outcome], draws), destination)
