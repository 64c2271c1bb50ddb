"""One step of one learner: act, move, look up, write (Sutton and Barto, sections 6.4 to 6.7).

Single steps run this as plain Python, and long jumps and comparisons run it compiled, with the same bits.
"""

from typing import NamedTuple, Protocol

from tui_dq.learning.algorithm import ALTERNATE, FAIR, Algorithm, Parameters, rate_at, tables_at, write_value
from tui_dq.learning.rows import Lookup, Tables
from tui_dq.learning.state import NONE, LearnerState
from tui_dq.learning.transition import Transition
from tui_dq.support.compilable import compilable
from tui_dq.world.draws import ACTION, COIN, EXPLORE, TIE, draws_at, pick, uniform
from tui_dq.world.dynamics import END, Dynamics, sample_transition, start_state


class Update(NamedTuple):
    """All that happened in a step. In Python its rows are copies, made before the write."""

    state: int
    here: Tables  # the rows of `state`
    action: int
    explored: bool
    was_planned: bool  # The action is the a′ of the step before.
    began_episode: bool
    outcome: int
    reward: float
    next: int  # a state, or END
    there: Tables  # the rows of `next`; at an ending, those of `state`
    next_action: int  # a′, or NONE unless the rule uses it
    next_explored: bool
    ended_episode: bool  # by an ending or by the step limit
    coin: int
    lookup: Lookup  # At an ending, only `updated` counts.
    target: float
    alpha: float
    old: float
    new: float


class Observer(Protocol):
    def before_write(self, update: Update) -> None:
        """See an update while the tables are as its rule saw them. Compiled, its rows are not copies."""


@compilable
def step(
    algorithm: Algorithm,
    parameters: Parameters,
    mdp: Dynamics,
    learner: LearnerState,
    forced_action: int,
    forced_coin: int,
    observer: Observer | None,
) -> Update:
    """Take one action and update one entry. Unless they are NONE, the action and the coin are as given."""
    position = learner.position
    state, draws = position.state, draws_at(position.stream, position.steps + 1)

    # Act: choose a ε-greedily, unless the step before has chosen it as its a′.
    here = tables_at(algorithm, mdp, learner, state, draws, ACTION)
    was_planned = algorithm.uses_next_action != 0 and position.next_action != NONE and forced_action == NONE
    if forced_action != NONE:
        action, explored = forced_action, False
    elif was_planned:
        action, explored = position.next_action, position.next_explored
    else:
        action, explored = epsilon_greedy(algorithm, here, epsilon_at(parameters, learner.visits[state] + 1))

    # Move: observe r and s′. An ending has no s′, so the rule is given s, only to say which table learns.
    outcome, reward, next_state = sample_transition(mdp, state, action, draws)
    terminated = next_state == END
    lookup_state = state if terminated else next_state

    # On-policy rules need the ε of the coming visit to s′. Sarsa needs a′, chosen on that visit's draws.
    epsilon, next_action, next_explored = 0.0, NONE, False
    if algorithm.uses_epsilon or algorithm.uses_next_action:
        visits = learner.visits[lookup_state] + (lookup_state == state)  # This visit is not counted yet.
        epsilon = epsilon_at(parameters, visits + 1)
    if algorithm.uses_next_action:
        next_draws = draws_at(position.stream, position.steps + 2)
        next_rows = tables_at(algorithm, mdp, learner, lookup_state, next_draws, ACTION)
        next_action, next_explored = epsilon_greedy(algorithm, next_rows, epsilon)

    # Look up: the rule says which table learns, and what s′ is worth. If it raises, nothing has changed.
    coin = toss(algorithm, parameters, position.steps, draws) if forced_coin == NONE else forced_coin
    there = tables_at(algorithm, mdp, learner, lookup_state, draws, TIE)
    move = Transition(
        action, reward, algorithm, mdp, learner, draws, state, lookup_state, next_action, epsilon
    )
    lookup = algorithm.look_up(there, coin, move, parameters.options)
    target = reward + parameters.gamma * (0.0 if terminated else lookup.value)

    # Update: Q(s, a) ← Q(s, a) + α (target − Q(s, a)).
    entry = (mdp.first_entry[state] + action) * algorithm.tables + lookup.updated.index
    alpha = rate_at(parameters.alphas, parameters.alpha_power, learner.updates[entry] + 1)
    old = learner.values[entry]
    new = old + alpha * (target - old)

    length = position.episode_steps + 1
    is_over = terminated | (length == mdp.max_steps)
    update = Update(
        state, here, action, explored, was_planned, length == 1,
        outcome, reward, next_state, there, next_action, next_explored, is_over,
        coin, lookup, target, alpha, old, new,
    )  # fmt: skip
    if observer is not None:
        observer.before_write(update)

    # Write the new value, and go on to s′ and a′, or to a start if the episode is over.
    write_value(algorithm, learner, state, action, entry, new)
    learner.updates[entry] += 1
    learner.visits[state] += 1
    start = start_state(mdp, draws)
    position.steps += 1
    position.episodes += is_over
    position.episode_steps = 0 if is_over else length
    position.state = start if is_over else next_state
    if algorithm.uses_previous:
        learner.previous[entry] = old
    if algorithm.uses_next_action:
        position.next_action, position.next_explored = NONE if is_over else next_action, next_explored
    return update


@compilable
def epsilon_greedy(algorithm: Algorithm, tables: Tables, epsilon: float) -> tuple[int, bool]:
    """An action, and whether it was an exploring one. Exploring may draw the best action too."""
    if uniform(tables.draws, EXPLORE) < epsilon:
        return pick(tables.draws, ACTION, tables.actions), True
    return algorithm.acts_on(tables).argmax(), False


@compilable
def epsilon_at(parameters: Parameters, visit: int) -> float:
    return rate_at(parameters.epsilons, parameters.epsilon_power, visit)


@compilable
def toss(algorithm: Algorithm, parameters: Parameters, steps: int, draws: int) -> int:
    """The table that the coin names."""
    if parameters.coin == FAIR:
        return pick(draws, COIN, algorithm.tables)
    return steps % algorithm.tables if parameters.coin == ALTERNATE else 0
