"""Measures a learner as it runs, and samples the numbers that every curve is drawn from.

Nothing here affects the learning.
"""

from typing import NamedTuple

import numpy as np

from tui_dq.learning.algorithm import Algorithm, tables_at
from tui_dq.learning.rows import Row, mean_over
from tui_dq.learning.state import LearnerState
from tui_dq.learning.step import Update
from tui_dq.support.compilable import Flat, compilable, dtype_of
from tui_dq.world.draws import unsigned
from tui_dq.world.dynamics import END, START_GROUP, Dynamics
from tui_dq.world.mdp import MDP

STALE_SHARE = 1e-4  # of the peak squared error: see `_recompute_totals`


class Totals:
    """One run's running sums, since step 0."""

    earned: float
    earned_in_finished_episodes: float
    rewards_seen: int  # other than 0
    wrong_starts: int  # episodes whose first action was not optimal
    bias: float  # over the measured states, of the highest value less the true one; as of the last sample
    squared_error: float  # over their entries
    peak_squared_error: float
    luck: float  # These three add up the targets' `Split`s.
    selection: float
    lookup: float
    samples: int
    last_sample_step: int


class Metrics(NamedTuple):
    """Each field holds many runs, by run index. `view` gives one of them."""

    totals: Totals
    coins: Flat  # by table: how often the coin has named it
    recent_states: Flat  # by step & `Sampling.recent_mask`
    bias_by_state: Flat
    squared_error_by_state: Flat


class Sampling(NamedTuple):
    """When to take samples, and the exact values to measure against. It is the same for every run."""

    by_episode: bool
    points: Flat  # the counts of steps or episodes at which to sample; a run stops at the last
    point_count: int
    states: int
    recent_mask: int
    true_q: Flat  # by entry
    true_values: Flat  # by state
    suboptimal: Flat  # by entry
    measured: Flat  # by state: whether its error counts


class Samples(NamedTuple):
    """Each field is by run and point. All but the last three are totals since step 0."""

    steps: Flat
    earned: Flat
    episodes_begun: Flat
    wrong_starts: Flat
    episodes: Flat  # finished
    steps_in_episodes: Flat  # the finished ones
    earned_in_episodes: Flat
    start_value: Flat
    bias: Flat
    squared_error: Flat


class Split(NamedTuple):
    """A target's error against Q*, in parts that add up to it."""

    luck: float  # in the reward and the next state
    selection: float  # the true cost of selecting actions that are not the best
    lookup: float  # the error of the value looked up


def recent_length(mdp: MDP) -> int:
    """A power of two, no less than the number of states. After more steps, a sample measures them all."""
    return 1 << (mdp.states - 1).bit_length()


def initial_metrics(mdp: MDP, sampling: Sampling, tables: int, initial: float, runs: int) -> Metrics:
    bias = (initial - sampling.true_values) * sampling.measured
    squared_error = (
        np.add.reduceat((initial - sampling.true_q) ** 2, mdp.first_entry[:-1]) * sampling.measured
    )
    totals = np.zeros(runs, dtype_of(Totals))
    totals["bias"] = bias.sum()
    totals["squared_error"] = totals["peak_squared_error"] = squared_error.sum()
    return Metrics(
        totals=totals,  # type: ignore[arg-type]
        coins=np.zeros((runs, tables), np.int64),
        recent_states=np.zeros((runs, recent_length(mdp)), np.int32),
        bias_by_state=np.tile(bias, (runs, 1)),
        squared_error_by_state=np.tile(squared_error, (runs, 1)),
    )


def metrics_bytes(mdp: MDP, tables: int) -> int:
    """The size of one run's metrics."""
    return dtype_of(Totals).itemsize + 8 * tables + 4 * recent_length(mdp) + 16 * mdp.states


@compilable
def measure(
    algorithm: Algorithm,
    mdp: Dynamics,
    learner: LearnerState,
    sampling: Sampling,
    metrics: Metrics,
    samples: Samples,
    update: Update,
) -> None:
    """Count a step that has just been taken, and take a sample if one is due."""
    totals, position = metrics.totals, learner.position
    totals.earned += update.reward
    totals.earned_in_finished_episodes = (
        totals.earned if update.ended_episode else totals.earned_in_finished_episodes
    )
    totals.wrong_starts += (
        sampling.suboptimal[mdp.first_entry[update.state] + update.action] & update.began_episode
    )
    metrics.recent_states[(position.steps - 1) & sampling.recent_mask] = update.state
    if (position.episodes if sampling.by_episode else position.steps) == sampling.points[totals.samples]:
        _take_sample(algorithm, mdp, learner, sampling, metrics, samples)


@compilable
def measure_details(
    gamma: float, mdp: Dynamics, sampling: Sampling, metrics: Metrics, update: Update
) -> None:
    """Count what only a single run shows. Comparisons leave this out, which makes them 7% faster."""
    totals = metrics.totals
    split = split_error(gamma, mdp.first_entry, sampling.true_q, sampling.true_values, update)
    totals.luck += split.luck
    totals.selection += split.selection
    totals.lookup += split.lookup
    totals.rewards_seen += update.reward != 0
    metrics.coins[update.coin] += 1


@compilable
def split_error(gamma: float, first_entry: Flat, true_q: Flat, true_values: Flat, update: Update) -> Split:
    surprise = update.reward - true_q[first_entry[update.state] + update.action]
    if update.next == END:
        return Split(surprise, 0.0, 0.0)
    best = true_values[update.next]
    selected = mean_over(update.lookup.selected, true_q, first_entry[update.next])
    return Split(surprise + gamma * best, gamma * (selected - best), gamma * (update.lookup.value - selected))


@compilable
def _take_sample(
    algorithm: Algorithm,
    mdp: Dynamics,
    learner: LearnerState,
    sampling: Sampling,
    metrics: Metrics,
    samples: Samples,
) -> None:
    totals, position = metrics.totals, learner.position
    # Only the recent states have changed since the last sample, and a large level has many more.
    steps = position.steps - totals.last_sample_step
    for index in range(min(steps, sampling.states)):
        recent = metrics.recent_states[(totals.last_sample_step + index) & sampling.recent_mask]
        remeasure(algorithm, mdp, learner, sampling, metrics, recent if steps < sampling.states else index)
    if totals.squared_error < totals.peak_squared_error * STALE_SHARE:
        _recompute_totals(sampling, metrics)
    totals.peak_squared_error = max(totals.peak_squared_error, totals.squared_error)
    point = totals.samples
    totals.samples += 1
    totals.last_sample_step = position.steps

    samples.steps[point] = float(position.steps)
    samples.earned[point] = totals.earned
    samples.episodes_begun[point] = float(position.episodes + (position.episode_steps > 0))
    samples.wrong_starts[point] = float(totals.wrong_starts)
    samples.episodes[point] = float(position.episodes)
    samples.steps_in_episodes[point] = float(position.steps - position.episode_steps)
    samples.earned_in_episodes[point] = totals.earned_in_finished_episodes
    samples.start_value[point] = start_value(algorithm, mdp, learner)
    samples.bias[point] = totals.bias
    samples.squared_error[point] = totals.squared_error


@compilable
def remeasure(
    algorithm: Algorithm,
    mdp: Dynamics,
    learner: LearnerState,
    sampling: Sampling,
    metrics: Metrics,
    state: int,
) -> None:
    """Bring one state's share of the bias and the squared error up to date."""
    if sampling.measured[state]:
        row = acting_row(algorithm, mdp, learner, state)
        bias, squared_error = row.max() - sampling.true_values[state], 0.0
        for action in range(len(row)):
            error = row.at(action) - sampling.true_q[mdp.first_entry[state] + action]
            squared_error += error * error
        metrics.totals.bias += bias - metrics.bias_by_state[state]
        metrics.totals.squared_error += squared_error - metrics.squared_error_by_state[state]
        metrics.bias_by_state[state] = bias
        metrics.squared_error_by_state[state] = squared_error


@compilable
def _recompute_totals(sampling: Sampling, metrics: Metrics) -> None:
    """Sum the totals from the states, to drop the rounding errors from when the totals were far larger."""
    bias = squared_error = 0.0
    for state in range(sampling.states):
        bias += metrics.bias_by_state[state]
        squared_error += metrics.squared_error_by_state[state]
    metrics.totals.bias = bias
    metrics.totals.squared_error = metrics.totals.peak_squared_error = squared_error


@compilable
def start_value(algorithm: Algorithm, mdp: Dynamics, learner: LearnerState) -> float:
    """The highest value at the start, in the row that the learner acts on, as a mean over the starts."""
    starts: int = mdp.first_member[START_GROUP + 1]
    total = 0.0
    for start in range(starts):
        total += acting_row(algorithm, mdp, learner, mdp.members[start]).max()
    return total / starts


@compilable
def acting_row(algorithm: Algorithm, mdp: Dynamics, learner: LearnerState, state: int) -> Row:
    """The values that the learner is greedy on."""
    return algorithm.acts_on(tables_at(algorithm, mdp, learner, state, unsigned(0), 0))
