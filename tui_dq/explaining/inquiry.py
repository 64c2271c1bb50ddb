"""What has been worked out so far about one entry: its history, its accounts, and the work that is left."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tui_dq.explaining.account import Account, Accounting
from tui_dq.explaining.entry import Entry
from tui_dq.learning.log import TransitionLog
from tui_dq.runs.curves import Floats
from tui_dq.runs.record import Record
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices, scan, seek
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError

MOST_MOVES, HISTORY_POINTS = 12, 512
MOST_LEARNERS = 6  # More would not fit side by side.


@dataclass
class History:
    """An entry's value at evenly spaced steps, and the updates that moved it most: step, old and new."""

    steps: NDArray[np.int64]
    values: Floats
    moves: list[tuple[int, float, float]] = field(default_factory=list)
    updates: int = 0
    read_to: int = 0  # the last step that has been read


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
        if event.step == 0:
            history.values[:] = event.value
    return history, scan(run.fork(), 1, end, visit)


class Inquiry:
    """The results about one entry. Its work can be cancelled at any yield, and later resumes there."""

    def __init__(self, run: Run, entry: Entry, solution: Solution | None, why_unsolved: str) -> None:
        self.run, self.entry, self.solution = run, entry, solution
        self.accounts: list[Account] = []  # the entry's, then the other learners'
        self.records: dict[int, Record] = {}  # by step
        self.history, self._reading = history_of(run, entry)
        self.problem = "" if solution else why_unsolved  # why there is no account
        self._accounting: Accounting | None = None
        if solution is not None:
            try:
                self._accounting = Accounting(run, entry.in_each_learner(run)[:MOST_LEARNERS], solution)
            except InputError as error:
                self.problem = str(error)
        self._accounting_work = self._account()

    @property
    def share_done(self) -> float:
        """The progress of the accounts while they are being worked out, and otherwise of the history."""
        if self._accounting and not self.accounts and self._accounting.share_done:
            return self._accounting.share_done
        return self.history.read_to / max(self.run.step, 1)

    def work_out_accounts(self) -> Slices[None]:
        return _without_closing(self._accounting_work)

    def read_history(self) -> Slices[None]:
        return _without_closing(self._reading)

    def fetch_record(self, step: int) -> Slices[None]:
        if step not in self.records:
            fork = self.run.fork()
            yield from seek(fork, step - 1)
            self.records[step] = fork.step_once()[self.entry.learner]

    def _account(self) -> Slices[None]:
        if self._accounting is not None:
            self.accounts = yield from self._accounting.work()


def _without_closing(work: Iterator[None]) -> Slices[None]:
    """Like `yield from work`, which would close the work when the caller is cancelled."""
    for _ in work:
        yield
