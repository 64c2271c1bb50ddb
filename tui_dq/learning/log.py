"""A row of numbers for each step, for searches through a run to read."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from tui_dq.compilable import compilable
from tui_dq.learning.algorithm import Algorithm, tables_at
from tui_dq.learning.metrics import acting_row
from tui_dq.learning.rows import VALUES
from tui_dq.learning.state import LearnerState
from tui_dq.learning.step import Update
from tui_dq.mdp.dynamics import END, Dynamics

TransitionLog: TypeAlias = NDArray[Any]  # of `LogRow` records


class LogRow:
    state: int
    action: int
    updated: int  # the table
    old: float
    new: float
    ended_episode: bool
    changed_greedy: bool  # The update changed which actions are greedy in its state.
    tables_disagreed: bool  # At the next state, A and B had no highest action in common.


@compilable
def before_step(algorithm: Algorithm, mdp: Dynamics, learner: LearnerState) -> tuple[tuple[int, int], bool]:
    """What a row needs to know about the learner's state that the coming write may change."""
    state = learner.position.state
    return _greedy(algorithm, mdp, learner, state), _disagree(algorithm, mdp, learner, state)


@compilable
def write_row(
    row: Any,
    algorithm: Algorithm,
    mdp: Dynamics,
    learner: LearnerState,
    update: Update,
    before: tuple[tuple[int, int], bool],
) -> None:
    greedy, disagreed = before
    if update.next != update.state:
        disagreed = update.next != END and _disagree(algorithm, mdp, learner, update.next)
    row["state"] = update.state
    row["action"] = update.action
    row["updated"] = update.lookup.updated.index
    row["old"] = update.old
    row["new"] = update.new
    row["ended_episode"] = update.ended_episode
    row["changed_greedy"] = _greedy(algorithm, mdp, learner, update.state) != greedy
    row["tables_disagreed"] = disagreed


@compilable
def _greedy(algorithm: Algorithm, mdp: Dynamics, learner: LearnerState, state: int) -> tuple[int, int]:
    """The count and the sum of the highest actions, which change whenever one update changes those."""
    row = acting_row(algorithm, mdp, learner, state)
    top, count, total = row.max(), 0, 0
    for action in range(len(row)):
        count += row.at(action) >= top
        total += action * (row.at(action) >= top)
    return count, total


@compilable
def _disagree(algorithm: Algorithm, mdp: Dynamics, learner: LearnerState, state: int) -> bool:
    if algorithm.tables == 1:
        return False
    tables = tables_at(algorithm, mdp, learner.values, VALUES, state, 0, 0)
    first, second = tables[0], tables[1]
    first_top, second_top, agree = first.max(), second.max(), False
    for action in range(len(first)):
        agree |= (first.at(action) >= first_top) & (second.at(action) >= second_top)
    return not agree
