"""A row of numbers for each step, for searches, accounts and traces of a run to read."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

from tui_dq.learning.algorithm import Algorithm
from tui_dq.learning.metrics import Metrics, Sampling, acting_row, measure_details
from tui_dq.learning.rows import Row, Tables
from tui_dq.learning.state import LearnerState
from tui_dq.learning.step import Update
from tui_dq.support.compilable import compilable, number_or_row
from tui_dq.world.dynamics import END, Dynamics

TransitionLog: TypeAlias = NDArray[Any]  # of `LogRow` records
LEAST_SCALE = 1e-9  # Coefficients that add up to less than this cannot be scaled to shares.


class LogRow:
    state: int
    action: int
    outcome: int
    updated: int  # the table
    reward: float
    next: int
    selected: int  # the action, or 0 where the rule mixes them
    lookup: float
    target: float
    alpha: float
    old: float
    new: float
    explored: bool
    was_planned: bool
    next_explored: bool
    ended_episode: bool
    greedy_before: int  # see `_greedy_checksum`
    changed_greedy: bool  # The update changed which actions are greedy in its state.
    tables_disagreed: bool  # At the next state, A and B had no highest action in common.
    # Where the lookup's shares are asked for:
    first_looked_up: int  # the entry * tables + table that they begin at
    tables_lookup: float  # the tables' values in those shares: the lookup, unless a rule adds to it
    selector_ties: int  # how many actions have the selecting row's highest value


@compilable
@dataclass(slots=True)
class Recorder:
    """Observes one step of a single run: measures its details, and fills in its row if there is a log."""

    algorithm: Algorithm
    gamma: float
    mdp: Dynamics
    sampling: Sampling
    metrics: Metrics
    log: TransitionLog
    shares: NDArray[Any]
    index: int

    def before_write(self, update: Update) -> None:
        measure_details(self.gamma, self.mdp, self.sampling, self.metrics, update)
        if len(self.log):
            row = self.log[0, self.index]
            _write_row(row, update)
            row["greedy_before"] = _greedy_checksum(self.algorithm.acts_on(update.here))
            if self.shares.size and update.next != END:
                _write_shares(row, self.shares[self.index], self.mdp, update)

    def after_write(self, learner: LearnerState, update: Update) -> None:
        if len(self.log):
            row, values = self.log[0, self.index], acting_row(self.algorithm, self.mdp, learner, update.state)
            row["changed_greedy"] = _greedy_checksum(values) != row["greedy_before"]


@compilable
def _write_row(row: Any, update: Update) -> None:
    row["state"] = update.state
    row["action"] = update.action
    row["outcome"] = update.outcome
    row["updated"] = update.lookup.updated.index
    row["reward"] = update.reward
    row["next"] = update.next
    row["selected"] = _selected_span(update.lookup.selected)[0]
    row["lookup"] = update.lookup.value
    row["target"] = update.target
    row["alpha"] = update.alpha
    row["old"] = update.old
    row["new"] = update.new
    row["explored"] = update.explored
    row["was_planned"] = update.was_planned
    row["next_explored"] = update.next_explored
    row["ended_episode"] = update.ended_episode
    row["tables_disagreed"] = update.next != END and _disagree(update.there)


@compilable
def _write_shares(row: Any, shares: Any, mdp: Dynamics, update: Update) -> None:
    """Log how much of the lookup came from each value of the next state. The shares add up to 1."""
    lookup, tables = update.lookup, update.there
    first, end = _selected_span(lookup.selected)
    total = 0.0
    for action in range(first, end):
        chance = _chance_of(lookup.selected, action)
        for table in range(tables.count):
            share = chance * _table_share(lookup.evaluator, table, action)
            shares[(action - first) * tables.count + table] = share
            total += share * tables.value(table, action)
    row["first_looked_up"] = (mdp.first_entry[update.next] + first) * tables.count
    row["tables_lookup"] = total
    row["selector_ties"] = greedy_count(_greedy_checksum(lookup.selector))


@compilable
def _table_share(evaluator: Row, table: int, action: int) -> float:
    """The evaluator's coefficient for a table, scaled so that all add up to 1; or else an even share."""
    scale = 0.0
    for each in range(evaluator.tables.count):
        scale += evaluator.coefficient(each, action)
    if LEAST_SCALE < abs(scale) < 1 / LEAST_SCALE:
        return evaluator.coefficient(table, action) / scale
    return 1 / evaluator.tables.count


def _one_action(action: Any) -> tuple[int, int]:
    return action, action + 1


def _every_action(chances: Row) -> tuple[int, int]:
    return 0, len(chances)


def _certain(selected: Any, action: int) -> float:
    return 1.0


def _chance(chances: Row, action: int) -> float:
    return chances.at(action)


_selected_span = number_or_row(_one_action, _every_action)
_chance_of = number_or_row(_certain, _chance)


@compilable
def _greedy_checksum(row: Row) -> int:
    """The count and the sum of the greedy actions, as one number. It changes when an update changes them."""
    top, count, total = row.max(), 0, 0
    for action in range(len(row)):
        count += row.at(action) >= top
        total += action * (row.at(action) >= top)
    return count << 32 | total


@compilable
def greedy_count(checksum: int) -> int:
    return checksum >> 32


@compilable
def _disagree(tables: Tables) -> bool:
    if len(tables) == 1:
        return False
    first, second = tables[0], tables[1]
    first_top, second_top, agree = first.max(), second.max(), False
    for action in range(len(first)):
        agree |= (first.at(action) >= first_top) & (second.at(action) >= second_top)
    return not agree
