"""Measures a learner as it runs: the samples from which every curve is drawn."""

from typing import NamedTuple

from tui_dq.compilable import Flat, compilable
from tui_dq.learning.memory import (
    BIAS,
    EARNED,
    EPISODE_STEP,
    EPISODES,
    LOOKUP,
    LUCK,
    PEAK_ERROR,
    SAMPLED_AT,
    SAMPLES,
    SELECTION,
    SQUARED_ERROR,
    STEP,
    TRAIL_MASK,
    WRONG_STARTS,
    Memory,
)
from tui_dq.learning.rows import Lookup
from tui_dq.learning.step import Algorithm, Move, tables_at
from tui_dq.mdp.dynamics import END, START_GROUP, Dynamics

# The numbers in one sample. Counts and the reward are totals since step 0.
SAMPLE = ("step", "begun", "wrong", "earned", "start_value", "bias", "squared_error")
SAMPLE_SIZE = len(SAMPLE)
STALE_SHARE = 1e-4


class Gauge(NamedTuple):
    axis: int  # STEP or EPISODES
    marks: Flat  # the counts on that axis at which to sample; a run stops at the last
    mark_count: int
    samples: Flat  # by lane, then SAMPLE's number * mark_count + mark
    states: int
    true_q: Flat  # by entry
    true_values: Flat  # by state
    suboptimal: Flat  # by entry
    measured: Flat  # by state: whether its error counts
    splits: bool = False  # whether to add up the parts of the targets' errors


class Split(NamedTuple):
    """A target's error against Q*, in parts that add up to it."""

    luck: float  # in the reward and the next cell
    selection: float  # the true cost of selecting an action that is not the best
    lookup: float  # the error of the value looked up


@compilable
def split_error(
    gamma: float, first_entry: Flat, true_q: Flat, true_values: Flat, move: Move, lookup: Lookup
) -> Split:
    surprise = move.reward - true_q[first_entry[move.state] + move.action]
    if move.next == END:
        return Split(surprise, 0.0, 0.0)
    best, selected = true_values[move.next], true_q[first_entry[move.next] + lookup.selected]
    return Split(surprise + gamma * best, gamma * (selected - best), gamma * (lookup.value - selected))


@compilable
def note_split(
    gamma: float, world: Dynamics, gauge: Gauge, memory: Memory, move: Move, lookup: Lookup
) -> None:
    split = split_error(gamma, world.first_entry, gauge.true_q, gauge.true_values, move, lookup)
    memory.totals[LUCK] += split.luck
    memory.totals[SELECTION] += split.selection
    memory.totals[LOOKUP] += split.lookup


@compilable
def note_first_action(world: Dynamics, gauge: Gauge, memory: Memory, move: Move) -> None:
    wrong = gauge.suboptimal[world.first_entry[move.state] + move.action]
    memory.tally[WRONG_STARTS] += wrong & (memory.tally[EPISODE_STEP] == 0)


@compilable
def remeasure(algorithm: Algorithm, world: Dynamics, gauge: Gauge, memory: Memory, state: int) -> None:
    """Bring one state's share of the bias and the squared error up to date."""
    if gauge.measured[state]:
        row = algorithm.acts_on(tables_at(algorithm, world, memory, state, 0, 0))
        bias, squared_error = row.max() - gauge.true_values[state], 0.0
        for action in range(len(row)):
            error = row.at(action) - gauge.true_q[row.tables.first_entry + action]
            squared_error += error * error
        memory.totals[BIAS] += bias - memory.errors[2 * state]
        memory.totals[SQUARED_ERROR] += squared_error - memory.errors[2 * state + 1]
        memory.errors[2 * state] = bias
        memory.errors[2 * state + 1] = squared_error


@compilable
def add_up_afresh(gauge: Gauge, memory: Memory) -> None:
    """The totals are kept by adding changes. Once far below their peak, its rounding would show in them."""
    bias = squared_error = 0.0
    for state in range(gauge.states):
        bias += memory.errors[2 * state]
        squared_error += memory.errors[2 * state + 1]
    memory.totals[BIAS] = bias
    memory.totals[SQUARED_ERROR] = memory.totals[PEAK_ERROR] = squared_error


@compilable
def start_value(algorithm: Algorithm, world: Dynamics, memory: Memory) -> float:
    """The highest value at the start, in the table that the learner acts on, as a mean over the starts."""
    starts: int = world.first_member[START_GROUP + 1]
    total = 0.0
    for start in range(starts):
        total += algorithm.acts_on(tables_at(algorithm, world, memory, world.members[start], 0, 0)).max()
    return total / starts


@compilable
def sample(algorithm: Algorithm, world: Dynamics, gauge: Gauge, memory: Memory) -> None:
    tally, totals = memory.tally, memory.totals
    # Only the states on the trail have changed since the last sample, and a large level has many more.
    steps = tally[STEP] - tally[SAMPLED_AT]
    for change in range(min(steps, gauge.states)):
        on_trail = memory.trail[(tally[SAMPLED_AT] + change) & tally[TRAIL_MASK]]
        remeasure(algorithm, world, gauge, memory, on_trail if steps < gauge.states else change)
    if totals[SQUARED_ERROR] < totals[PEAK_ERROR] * STALE_SHARE:
        add_up_afresh(gauge, memory)
    totals[PEAK_ERROR] = max(totals[PEAK_ERROR], totals[SQUARED_ERROR])
    at, stride = tally[SAMPLES], gauge.mark_count
    gauge.samples[at] = float(tally[STEP])
    gauge.samples[at + stride] = float(tally[EPISODES] + (tally[EPISODE_STEP] > 0))
    gauge.samples[at + 2 * stride] = float(tally[WRONG_STARTS])
    gauge.samples[at + 3 * stride] = totals[EARNED]
    gauge.samples[at + 4 * stride] = start_value(algorithm, world, memory)
    gauge.samples[at + 5 * stride] = totals[BIAS]
    gauge.samples[at + 6 * stride] = totals[SQUARED_ERROR]
    tally[SAMPLES] += 1
    tally[SAMPLED_AT] = tally[STEP]
