"""Many steps of many runs of one learner."""

from typing import Any

from tui_dq.compilable import compilable, view
from tui_dq.learning.gauge import Gauge, note_first_action, note_split, sample
from tui_dq.learning.memory import EPISODE_STEP, SAMPLES, STEP, STREAM, TALLIES, Memory
from tui_dq.learning.step import Algorithm, Move, Parameters, Update, act, learn, move_on, tables_at, toss
from tui_dq.learning.tape import Tape, annotate, read, write
from tui_dq.mdp.draws import draws_at
from tui_dq.mdp.dynamics import Dynamics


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
    update = learn(algorithm, parameters, world, memory, move, coin, draws)
    note_first_action(world, gauge, memory, move)
    if algorithm.tables > 1:
        memory.tally[TALLIES + coin] += 1
    if gauge.splits:
        note_split(parameters.gamma, world, gauge, memory, move, update.lookup)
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
    in_full: bool,
    steps: int,
) -> None:
    """Take `steps` steps in each lane, or stop at its last mark.

    Given a `lead`, learn from the moves on it in place of acting. Given a `tape`, write every step on it:
    `in_full` for a search, or only what a follower needs.
    """
    parameters, world = view(stored_parameters, 0), view(stored_world, 0)
    for lane in range(len(memories.tally)):
        gauge, memory = view(gauges, lane), view(memories, lane)
        for beat in range(steps):
            if memory.tally[SAMPLES] == gauge.mark_count:
                break
            draws = next_draws(memory)
            move = read(lead[lane, beat]) if len(lead) else act(algorithm, parameters, world, memory, draws)
            coin = toss(algorithm, parameters, memory, draws)
            update = experience(algorithm, parameters, world, gauge, memory, move, coin, draws)
            if len(tape):
                write_down(tape[lane, beat], algorithm, world, memory, move, update, in_full)


@compilable
def write_down(
    frame: Any,
    algorithm: Algorithm,
    world: Dynamics,
    memory: Memory,
    move: Move,
    update: Update,
    in_full: bool,
) -> None:
    write(frame, move, update, memory.tally[EPISODE_STEP] == 0)
    if in_full:
        here = algorithm.acts_on(tables_at(algorithm, world, memory, move.state, 0, 0))
        annotate(frame, here, update.lookup.updated.tables, move, update)
