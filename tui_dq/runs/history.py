"""An entry's values over a run, and the updates that moved it most."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.log import TransitionLog
from tui_dq.runs.curves import Floats
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices, scan

MOST_MOVES, HISTORY_POINTS = 12, 512


@dataclass
class History:
    """An entry's value at evenly spaced steps, and the updates that moved it most: step, old and new."""

    steps: NDArray[np.int64]
    values: Floats
    moves: list[tuple[int, float, float]] = field(default_factory=list)
    updates: int = 0
    read_to: int = 0


def history_of(run: Run, entry: Entry) -> tuple[History, Slices[None]]:
    """A history, and the work that fills it in."""
    steps = np.unique(np.linspace(0, run.step, HISTORY_POINTS).astype(np.int64))
    history, end = History(steps, np.full(len(steps), run.learners[entry.learner].initial)), run.step
    typed = entry.typed(run, end)

    def set_from(changed_at: NDArray[np.int64], values: Floats) -> None:
        latest = np.searchsorted(changed_at, steps, side="right") - 1
        history.values[latest >= 0] = values[latest[latest >= 0]]

    def visit(first: int, logs: list[TransitionLog]) -> None:
        rows = np.flatnonzero(entry.written_in(logs))
        old, new = (logs[entry.learner][name][rows] for name in ("old", "new"))
        history.read_to, history.updates = first + len(logs[0]) - 1, history.updates + len(rows)
        by_hand = [event for event in typed if first <= event.step <= history.read_to]
        changed_at = np.concatenate([first + rows, np.array([event.step for event in by_hand], np.int64)])
        order = np.argsort(changed_at, kind="stable")
        set_from(changed_at[order], np.concatenate([new, [event.value for event in by_hand]])[order])
        largest = [
            each for each in np.argsort(-np.abs(new - old))[:MOST_MOVES].tolist() if new[each] != old[each]
        ]
        moves = history.moves + [
            (first + int(rows[each]), float(old[each]), float(new[each])) for each in largest
        ]
        history.moves = sorted(moves, key=lambda move: -abs(move[2] - move[1]))[:MOST_MOVES]

    for event in typed:
        history.values[:] = event.value if event.step == 0 else history.values
    return history, scan(run.fork(), 1, end, visit)
