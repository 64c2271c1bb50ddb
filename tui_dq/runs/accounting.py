"""Replays a run from its end to its beginning, to account for some of its values."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tui_dq.compilable import dtype_of
from tui_dq.jit.kernels import BACKWARD_PASS, Kernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.log import LogRow
from tui_dq.mdp.mdp import MDP
from tui_dq.runs.account import Account
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.entry import Entry
from tui_dq.runs.events import SetValue
from tui_dq.runs.ledger import Ledger
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.search import Slices, seek
from tui_dq.solver import Solution

LOG_BYTES = 48 * 2**20
PIECE_STEPS = 2**15
INTERPRETED_STEPS = 2**9  # of the backward pass, between yields


class Accounting:
    """Works out some values' accounts at a run's present step, by replaying its past from the end."""

    def __init__(self, run: Run, entries: Sequence[Entry], solution: Solution) -> None:
        solution.check_is_for(run.world, run.gamma)
        self.share_done = 0.0
        self._run, self._fork, self._step = run, run.fork(), run.step
        self._ledgers = [Ledger(run, entry, solution) for entry in entries]
        asked = {entry.learner for entry in entries}
        self._widths = [
            _most_looked_up(run.world, learner) if index in asked else 0
            for index, learner in enumerate(run.learners)
        ]
        step_bytes = len(self._widths) * dtype_of(LogRow).itemsize + 8 * sum(self._widths)
        # A power of two, as the checkpoints' spacing is.
        self._stretch_steps = 1 << max(LOG_BYTES // step_bytes, 1).bit_length() - 1
        self._typed: dict[int, list[SetValue]] = {}
        for event in run.events:
            if isinstance(event, SetValue) and event.step <= run.step:
                self._typed.setdefault(event.step, []).append(event)

    def work(self) -> Slices[list[Account]]:
        """Work out the accounts, yielding often so that the caller can show progress or cancel."""
        for begin, end in self._stretches():
            yield from seek(self._fork, begin, moves_bookmark=False)
            pieces = []
            for stop in sorted({end, *(step for step in self._typed if begin < step < end)}):
                while (first := self._fork.step) < stop:
                    steps = min(stop - first, self._fork.pace.steps, PIECE_STEPS)
                    shares = [np.zeros((steps, width)) for width in self._widths]
                    pieces.append((first, self._fork.log(steps, shares), shares))
                    self.share_done += steps / self._step / 2
                    yield
            while pieces:
                first, logs, shares = pieces.pop()
                if BACKWARD_PASS.function is None and (cut := len(logs[0]) - INTERPRETED_STEPS) > 0:
                    pieces.append((first, [log[:cut] for log in logs], [each[:cut] for each in shares]))
                    first, logs, shares = (
                        first + cut,
                        [log[cut:] for log in logs],
                        [each[cut:] for each in shares],
                    )
                self._take_typed(first + len(logs[0]))
                for ledger in self._ledgers:
                    ledger.pass_back(logs[ledger.entry.learner], shares[ledger.entry.learner], first + 1)
                self.share_done += len(logs[0]) / self._step / 2
                yield
        self._take_typed(0)
        return [ledger.close(self._step) for ledger in self._ledgers]

    def _stretches(self) -> list[tuple[int, int]]:
        """Ranges of steps, latest first. Each is replayed forwards into a log, which is read backwards."""
        return list(pairwise([*range(0, self._step, self._stretch_steps), self._step]))[::-1]

    def _take_typed(self, step: int) -> None:
        for event in reversed(self._typed.get(step, ())):
            entry = Entry.typed_by(self._run, event)
            for ledger in self._ledgers:
                if ledger.entry.learner == entry.learner:
                    ledger.take_typed(entry, event.value)


def _most_looked_up(mdp: MDP, learner: Learner) -> int:
    """How many values one lookup can be made from."""
    may_mix = learner.uses("epsilon") or not learner.is_built_in
    return learner.tables * (mdp.most_actions if may_mix else 1)


def kernels_for(run: Run) -> list[Kernel]:
    """The kernels that a run's accounts use."""
    return [*run.kernels, BACKWARD_PASS]


def accounts_of(run: Run, entries: Sequence[Entry], solution: Solution) -> list[Account]:
    """Work out the entries' accounts without yielding, compiling first if the run is long."""
    if run.step > WORTH_COMPILING:
        compile_here(kernels_for(run))
    work = Accounting(run, entries, solution).work()
    while True:
        try:
            next(work)
        except StopIteration as done:
            accounts: list[Account] = done.value
            return accounts
