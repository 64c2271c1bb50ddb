"""One step of one learner: act, learn, move on. This code runs both interpreted and compiled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tui_dq.compilable import Constant, Flat, compilable
from tui_dq.learning.memory import EARNED, EPISODE_STEP, EPISODES, REWARDED, STATE, STEP, TRAIL_MASK, Memory
from tui_dq.learning.rows import Lookup, Row, Tables
from tui_dq.learning.rule import LookUp
from tui_dq.learning.schedule import rate_at
from tui_dq.mdp.draws import ACTION, COIN, EXPLORE, TIE, pick, uniform
from tui_dq.mdp.dynamics import END, Dynamics, actions_in, start_state, transition

FAIR, ALTERNATE, ALWAYS_A = range(3)


@compilable
@dataclass(frozen=True, slots=True)
class Algorithm:
    """The part of a learner that is compiled into its loop."""

    look_up: LookUp
    acts_on: Callable[[Tables], Row]
    tables: Constant
    actions: Constant  # in every cell, or 0 if the cells differ


class Parameters(NamedTuple):
    """The part of a learner that can change without compiling."""

    gamma: float
    alphas: Flat
    alpha_power: float
    epsilons: Flat
    epsilon_power: float
    coin: int
    options: tuple[float, ...]


class Move(NamedTuple):
    state: int
    action: int
    explored: bool
    outcome: int
    reward: float
    next: int  # a state, or END


class Update(NamedTuple):
    lookup: Lookup
    target: float
    alpha: float
    old: float
    new: float


@compilable
def tables_at(
    algorithm: Algorithm, world: Dynamics, memory: Memory, state: int, draws: int, tie: int
) -> Tables:
    first = state * algorithm.actions if algorithm.actions else world.first_entry[state]
    count = actions_in(world, state)
    return Tables(memory.values, algorithm.tables, algorithm.actions, first, count, draws, tie)


@compilable
def act(algorithm: Algorithm, parameters: Parameters, world: Dynamics, memory: Memory, draws: int) -> Move:
    """Choose an action ε-greedily, and take it."""
    state = memory.tally[STATE]
    epsilon = rate_at(parameters.epsilons, parameters.epsilon_power, memory.visits[state] + 1)
    explored = uniform(draws, EXPLORE) < epsilon
    if explored:
        action = pick(draws, ACTION, actions_in(world, state))
    else:
        here = tables_at(algorithm, world, memory, state, draws, ACTION)
        action = algorithm.acts_on(here).argmax()
    return move_by(world, state, action, explored, draws)


@compilable
def move_by(world: Dynamics, state: int, action: int, explored: bool, draws: int) -> Move:
    outcome, reward, next_state = transition(world, state, action, draws)
    return Move(state, action, explored, outcome, reward, next_state)


@compilable
def toss(algorithm: Algorithm, parameters: Parameters, memory: Memory, draws: int) -> int:
    """The table that the coin names."""
    if parameters.coin == FAIR:
        return pick(draws, COIN, algorithm.tables)
    return memory.tally[STEP] % algorithm.tables if parameters.coin == ALTERNATE else 0


@compilable
def learn(
    algorithm: Algorithm,
    parameters: Parameters,
    world: Dynamics,
    memory: Memory,
    move: Move,
    coin: int,
    draws: int,
) -> Update:
    """Move one entry of one table towards `reward + γ × lookup`."""
    if move.next == END:
        # Nothing is looked up at an ending. The rule, shown the last cell, only says which table learns.
        here = tables_at(algorithm, world, memory, move.state, draws, TIE)
        said = algorithm.look_up(here, coin, *parameters.options)
        lookup = Lookup(said.updated, said.selector, 0, said.evaluator, 0.0)
    else:
        there = tables_at(algorithm, world, memory, move.next, draws, TIE)
        lookup = algorithm.look_up(there, coin, *parameters.options)
    target = move.reward + parameters.gamma * lookup.value

    entry = (world.first_entry[move.state] + move.action) * algorithm.tables + lookup.updated.index
    memory.updates[entry] += 1
    alpha = rate_at(parameters.alphas, parameters.alpha_power, memory.updates[entry])
    old = memory.values[entry]
    new = old + alpha * (target - old)
    memory.values[entry] = new
    return Update(lookup, target, alpha, old, new)


@compilable
def move_on(world: Dynamics, memory: Memory, move: Move, draws: int) -> None:
    """Count the step, and go to the next cell, or to a start if the episode is over."""
    tally = memory.tally
    memory.visits[move.state] += 1
    memory.trail[tally[STEP] & tally[TRAIL_MASK]] = move.state
    memory.totals[EARNED] += move.reward
    tally[REWARDED] += move.reward != 0
    tally[STEP] += 1
    length = tally[EPISODE_STEP] + 1
    over = (move.next == END) | (length == world.max_steps)
    start = start_state(world, draws)
    tally[STATE] = start if over else move.next
    tally[EPISODE_STEP] = 0 if over else length
    tally[EPISODES] += over
