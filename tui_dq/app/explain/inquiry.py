"""What has been worked out so far about one entry, and the work that is left."""

from collections.abc import Iterator

from tui_dq.errors import InputError
from tui_dq.runs.account import Account
from tui_dq.runs.accounting import Accounting
from tui_dq.runs.entry import Entry
from tui_dq.runs.history import history_of
from tui_dq.runs.record import Record
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices, seek
from tui_dq.solver import Solution

MOST_LEARNERS = 6  # More would not fit side by side.


class Inquiry:
    """Its work can be given up at any yield, and goes on from there when it is next asked for."""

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
        """Of the accounts, or else of the history."""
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
    """`yield from` would close the work when the job that it is part of is given up."""
    for _ in work:
        yield
