"""Steps written down in an array: for other learners to follow, and for searches to read."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import compilable
from tui_dq.learning.rows import Row, Tables
from tui_dq.learning.step import Move, Update
from tui_dq.mdp.dynamics import END

# A tape has a row for each lane, and in it one of these frames for each step.
TAPE = np.dtype(
    [(name, np.int64) for name in ("state", "action", "outcome")]
    + [(name, np.float64) for name in ("reward", "old", "new")]
    + [("next", np.int32), ("updated", np.int8)]
    + [(name, np.bool_) for name in ("explored", "over", "turned", "disputed")],
    align=True,
)
Tape: TypeAlias = NDArray[Any]
NO_TAPE: Tape = np.zeros((0, 0), TAPE)


@compilable
def read(frame: Any) -> Move:
    state, action, outcome = int(frame["state"]), int(frame["action"]), int(frame["outcome"])
    return Move(state, action, bool(frame["explored"]), outcome, float(frame["reward"]), int(frame["next"]))


@compilable
def write(frame: Any, move: Move, update: Update, is_over: bool) -> None:
    frame["state"] = move.state
    frame["action"] = move.action
    frame["explored"] = move.explored
    frame["outcome"] = move.outcome
    frame["reward"] = move.reward
    frame["next"] = move.next
    frame["updated"] = update.lookup.updated.index
    frame["old"] = update.old
    frame["new"] = update.new
    frame["over"] = is_over


@compilable
def annotate(frame: Any, here: Row, there: Tables, move: Move, update: Update) -> None:
    """Note whether the update changed the greedy actions `here`, and whether A and B disagreed `there`.

    Both rows hold the update already, so it is taken back for a moment.
    """
    greedy_after = _greedy(here)
    entry = (here.tables.first_entry + move.action) * here.tables.count + update.lookup.updated.index
    here.tables.values[entry] = update.old
    frame["turned"] = _greedy(here) != greedy_after
    frame["disputed"] = move.next != END and len(there) > 1 and not _share_a_top(there)
    here.tables.values[entry] = update.new


@compilable
def _greedy(row: Row) -> tuple[int, int]:
    """The count and the sum of the highest actions, which change whenever one update changes those."""
    top, count, total = row.max(), 0, 0
    for action in range(len(row)):
        count += row.at(action) >= top
        total += action * (row.at(action) >= top)
    return count, total


@compilable
def _share_a_top(tables: Tables) -> bool:
    first, second = tables[0], tables[1]
    first_top, second_top, shared = first.max(), second.max(), False
    for action in range(len(first)):
        shared |= (first.at(action) >= first_top) & (second.at(action) >= second_top)
    return shared
