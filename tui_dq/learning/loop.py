"""Many steps of many runs of one learner."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import compilable
from tui_dq.learning.gauge import Gauge, note_first_action, sample
from tui_dq.learning.memory import EPISODE_STEP, SAMPLES, STEP, STREAM, TALLIES, Memory
from tui_dq.learning.step import Algorithm, Move, Parameters, Update, act, learn, move_on, toss
from tui_dq.world.draws import draws_at
from tui_dq.world.dynamics import Dynamics, opened

# A tape has a row for each lane, and in it one of these for each step.
TAPE = np.dtype(
    [(name, np.int64) for name in ("state", "action", "outcome")]
    + [(name, np.float64) for name in ("reward", "lookup", "old", "new")]
    + [
        ("next", np.int32),
        ("selected", np.int16),
        ("updated", np.int8),
        ("explored", np.bool_),
        ("over", np.bool_),
    ],
    align=True,
)
Tape: TypeAlias = NDArray[Any]
NO_TAPE: Tape = np.zeros((0, 0), TAPE)


@compilable
def next_draws(memory: Memory) -> int:
    return draws_at(memory.tally[STREAM], memory.tally[STEP] + 1)


@compilable
def experience(
    algorithm: Algorithm,
    parameters: Parameters,
    world: Dynamics,
    gauge: Gauge,
    memory: Memory,
    move: Move,
    coin: int,
    draws: int,
) -> Update:
    """All of a step that follows the move, whoever made it."""
    note_first_action(world, gauge, memory, move)
    if algorithm.tables > 1:
        memory.tally[TALLIES + coin] += 1
    update = learn(algorithm, parameters, world, memory, move, coin, draws)
    move_on(world, memory, move, draws)
    if memory.tally[gauge.axis] == gauge.marks[memory.tally[SAMPLES]]:
        sample(algorithm, world, gauge, memory)
    return update


@compilable
def advance(
    algorithm: Algorithm,
    stored_parameters: Parameters,
    stored_world: Dynamics,
    gauges: Gauge,
    memories: Memory,
    lead: Tape,
    tape: Tape,
    steps: int,
) -> None:
    """Take `steps` steps in each lane, or stop at its last mark.

    Given a `lead`, learn from the moves on it in place of acting. Given a `tape`, write every step on it.
    """
    parameters, world = opened(stored_parameters, 0), opened(stored_world, 0)
    for lane in range(len(memories.tally)):
        gauge, memory = opened(gauges, lane), opened(memories, lane)
        for beat in range(steps):
            if memory.tally[SAMPLES] == gauge.mark_count:
                break
            draws = next_draws(memory)
            move = read(lead[lane, beat]) if len(lead) else act(algorithm, parameters, world, memory, draws)
            coin = toss(algorithm, parameters, memory, draws)
            update = experience(algorithm, parameters, world, gauge, memory, move, coin, draws)
            if len(tape):
                write(tape[lane, beat], move, update, memory.tally[EPISODE_STEP] == 0)


@compilable
def read(frame: Any) -> Move:
    state, action, outcome = int(frame["state"]), int(frame["action"]), int(frame["outcome"])
    return Move(state, action, bool(frame["explored"]), outcome, float(frame["reward"]), int(frame["next"]))


@compilable
def write(frame: Any, move: Move, update: Update, over: bool) -> None:
    frame["state"] = move.state
    frame["action"] = move.action
    frame["explored"] = move.explored
    frame["outcome"] = move.outcome
    frame["reward"] = move.reward
    frame["next"] = move.next
    frame["updated"] = update.lookup.updated.index
    frame["selected"] = update.lookup.selected
    frame["lookup"] = update.lookup.value
    frame["old"] = update.old
    frame["new"] = update.new
    frame["over"] = over
