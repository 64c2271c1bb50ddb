"""The best chance of each kind of ending, with and without a step limit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from tui_dq.solver.graphs import Floats, Mask, Matrix, reached_from
from tui_dq.solver.iteration import PolicyIteration
from tui_dq.solver.model import Model, model_of
from tui_dq.solver.policies import evaluate
from tui_dq.world.arrays import row_numbers
from tui_dq.world.mdp import MDP

TOLERANCE = 1e-6  # Bounds that differ by this share of the upper one are taken as equal.
# Value iteration stops after this many updates of an entry. A sweep's fixed cost counts as more entries.
MAX_UPDATES, SWEEP_OVERHEAD = 300_000_000, 3000


class Chance(NamedTuple):
    """Bounds on the best chance within a step limit, and the best chance with no limit."""

    low: float
    high: float
    unlimited: float


def ending_chances(mdp: MDP) -> dict[str, float]:
    return {name: _start_chance(best) for name, best in _best_policies(mdp)}


def chances_within(mdp: MDP, limit: int) -> dict[str, Chance]:
    """By kind of ending, the best chance of ending that way in `limit` steps."""
    return {name: _chance_within(best, limit) for name, best in _best_policies(mdp)}


def reachable_within(mdp: MDP, limit: int) -> Mask:
    """By state, whether some actions lead there from a start in `limit` steps."""
    model = model_of(mdp)
    steps = dijkstra(_durations(model), indices=[model.start], min_only=True)
    reachable: Mask = steps[: model.states] <= limit
    return reachable


def _best_policies(mdp: MDP) -> Iterator[tuple[str, PolicyIteration]]:
    """For each kind of ending, the solution of the MDP in which that ending pays 1 and nothing else pays."""
    model = model_of(mdp)
    for name, outcomes in mdp.endings():
        rewards = model.mean_of_outcomes(outcomes)
        yield name, PolicyIteration(model, 1.0, rewards, np.full(model.nodes, model.stop))


def _start_chance(best: PolicyIteration) -> float:
    return min(float(best.values[best.model.start]), 1.0)


def _chance_within(best: PolicyIteration, limit: int) -> Chance:
    """Quick bounds first, and then value iteration for as long as they differ and the work allows."""
    model, unlimited = best.model, _start_chance(best)
    starts = model.all_steps[[model.start]].indices
    last_nodes = np.unique(model.node_of_entry[best.rewards > 0])
    fewest_steps = 1 + dijkstra(_durations(model).T, indices=last_nodes, min_only=True)
    high = min(float(np.mean(best.values[starts] * (fewest_steps[starts] <= limit))), unlimited)
    if high == 0 or _is_deterministic(model, np.isin(np.arange(model.nodes), starts)):
        return Chance(high, high, unlimited)

    # Markov's inequality bounds the chance that the best policy succeeds, but too late.
    low = max(unlimited - _steps_to_succeed(best) / limit, 0.0)
    sweeps = _value_iteration(model, best.rewards)
    for steps in range(1, MAX_UPDATES // (model.entries + SWEEP_OVERHEAD) + 1):
        if high - low <= TOLERANCE * high:
            return Chance(high, high, unlimited)
        chance = min(next(sweeps), high)
        if steps == limit:
            return Chance(chance, chance, unlimited)
        low = max(low, chance)
    return Chance(low, high, unlimited)


def _durations(model: Model) -> Matrix:
    """The graph of steps, in which leaving a state takes 1 and leaving a hub takes 0."""
    durations = model.all_steps.copy()
    durations.data = (row_numbers(durations.indptr) < model.states).astype(float)
    return durations


def _is_deterministic(model: Model, starts: Mask) -> bool:
    """Whether every entry that the starts lead to has one outcome."""
    if model.slips.nnz > model.entries:
        return False
    outcomes = np.diff((model.slips @ model.ways).indptr)
    return bool(np.all(outcomes[reached_from(model.all_steps, starts)[model.node_of_entry]] == 1))


def _steps_to_succeed(best: PolicyIteration) -> float:
    """The mean length of the policy's episodes, counting those that fail as 0."""
    model = best.model
    success = np.where(np.arange(model.nodes) < model.states, best.values, 0.0)
    steps = evaluate(model.steps_of(best.policy), model.discounts(1.0), success, ~model.only(model.end))
    return float(steps.values[model.start])


def _value_iteration(model: Model, rewards: Floats) -> Iterator[float]:
    """The start's best value within 1, 2, 3, ... steps."""
    values, states = np.zeros(model.nodes), model.states
    hubs = model.steps_of(model.first_entry[states:-1])
    while True:
        q = model.mean_of_next(values) + rewards
        values = np.maximum.reduceat(q, model.first_entry[:-1])
        values[states:] = np.asarray(hubs @ values)  # A hub takes no time.
        yield float(values[model.start])
