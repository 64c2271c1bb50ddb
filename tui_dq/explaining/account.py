"""An exact account of a value's error, found by replaying a run from its end to its beginning."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.explaining.attribution import BACKWARD_PASS, Contribution, Weights, pass_back
from tui_dq.explaining.entry import Entry
from tui_dq.learning.jit.kernels import Kernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.log import LogRow, TransitionLog
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.events import SetValue
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.search import Slices, seek
from tui_dq.solver import Solution
from tui_dq.support.compilable import dtype_of
from tui_dq.support.errors import InputError
from tui_dq.world.arrays import ReadOnlyArrays
from tui_dq.world.mdp import MDP

PARTS = ("luck", "selection", "initial", "typed", "rule")
MOST_STEPS = 30  # An account lists this many of the steps with the most luck.
MOST_LINKS = 40  # in a chain
KEPT_LINKS = 100_000  # The heaviest are kept. A chain's later links weigh more, so they are kept too.
LINK = np.dtype(
    [(name, np.int64) for name in ("step", "value", "next_link")] + [("share", float), ("weight", float)]
)
LOG_BYTES = 48 * 2**20  # the most log that is held at once
PIECE_STEPS = 2**15  # the most that are replayed between yields
INTERPRETED_STEPS = 2**9  # of the backward pass, between yields


class Link(NamedTuple):
    """One update in a chain from a step to the value that was asked about."""

    step: int
    entry: Entry  # the one that it wrote
    share: float  # the weight that its target has in that value now


@dataclass(frozen=True)
class LuckyStep:
    step: int
    luck: float  # what is left in the value of this step's luck
    chain: list[Link]  # this step, then the heaviest chain of updates that each looked up the one before
    is_chain_whole: bool


@dataclass(frozen=True)
class Account(ReadOnlyArrays):
    """A value's error against Q*, in five parts that add up to `value - true`."""

    entry: Entry
    name: str  # of the entry, such as Q(2,0) right
    learner: Learner
    updates: int  # how many have written the entry
    was_typed: bool  # whether a value has been typed into it
    was_reached: bool  # whether a reward has weight in it, or any of its targets was other than 0
    step: int
    value: float
    true: float
    luck: float  # in rewards and moves
    selection: float  # the true cost of looking up actions that are not the best
    initial: float  # what is left of the initial values' errors
    typed: float  # the same, of values typed in
    rule: float  # what a user's rule added to its evaluator's values
    steps: list[LuckyStep]  # those with the largest luck by size, largest first
    steps_with_luck: int  # how many there are in all
    luck_by_state: NDArray[np.float64]

    @property
    def error(self) -> float:
        return self.value - self.true

    @property
    def parts(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in PARTS}

    def as_dict(self) -> dict[str, Any]:
        """The fields of `why --json`."""
        steps = [{"step": each.step, "luck": each.luck} for each in self.steps]
        return {"value": self.value, "true": self.true, **self.parts, "steps": steps}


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


def kernels_for(run: Run) -> list[Kernel]:
    """The kernels that a run's accounts use."""
    return [*run.kernels, BACKWARD_PASS]


class Accounting:
    """Works out some values' accounts at a run's present step, by replaying its past from the end."""

    def __init__(self, run: Run, entries: Sequence[Entry], solution: Solution) -> None:
        solution.check_is_for(run.world, run.gamma)
        self.share_done = 0.0
        self._run, self._fork, self._step = run, run.fork(), run.step
        self._ledgers = [_Ledger(run, entry, solution) for entry in entries]
        asked = {entry.learner for entry in entries}
        self._widths = [
            _most_looked_up(run.world, learner) if index in asked else 0
            for index, learner in enumerate(run.learners)
        ]
        step_bytes = len(self._widths) * dtype_of(LogRow).itemsize + 8 * sum(self._widths)
        # A power of two, as the checkpoints' spacing is.
        self._stretch_steps = 1 << (max(LOG_BYTES // step_bytes, 1).bit_length() - 1)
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


class _Ledger:
    """The running weights and sums of one value's account, during the backward pass."""

    def __init__(self, run: Run, entry: Entry, solution: Solution) -> None:
        self.entry, self._mdp, self._learner = entry, run.world, run.learners[entry.learner]
        self._value, self._true = entry.value(run), float(solution.q[entry.index(run.world)])
        if np.isnan(self._true):
            raise InputError("No start leads to this cell, and it has no finite true value to compare with.")
        self._name, self._was_typed = entry.name(run), bool(entry.typed(run, run.step))
        self._updates = int(run.update_counts(entry.learner)[entry.index(run.world), entry.table])
        self._was_reached = False
        self._true_q, self._true_values = np.nan_to_num(solution.q), np.nan_to_num(solution.values)
        size = run.world.entries * self._learner.tables
        self._weights = Weights(np.zeros(size), np.zeros(size), np.zeros(size, np.int64))
        self._weights.total[self._position(entry)] = self._weights.heaviest[self._position(entry)] = 1
        self._parts = dict.fromkeys(PARTS, 0.0)
        self._luck_by_state, self._steps_with_luck = np.zeros(run.world.states), 0
        self._luckiest, self._lucks = np.zeros(0, LINK), np.zeros(0)
        self._links, self._lightest_link = [np.zeros(0, LINK)], 0.0

    def pass_back(self, log: TransitionLog, shares: NDArray[np.float64], first_step: int) -> None:
        """Add the logged steps to the account. They must end where those added last began."""
        learner, first_entry = self._learner, self._mdp.first_entry
        steps = np.zeros(len(log), dtype_of(Contribution))
        exact = first_entry, self._true_q, self._true_values
        arguments = (
            log,
            shares,
            first_step,
            float(learner.gamma),
            learner.tables,
            *exact,
            self._weights,
            steps,
        )
        if compiled := BACKWARD_PASS.function:
            compiled(arguments)
        else:
            pass_back(*arguments)
        # Sums go one step at a time, latest first, so that they do not depend on where the log was cut.
        for name in ("luck", "selection", "rule"):
            self._parts[name] = float(np.append(self._parts[name], steps[name][::-1]).cumsum()[-1])
        written = (first_entry[log["state"]] + log["action"]) * learner.tables + log["updated"]
        own_targets = log["target"][written == self._position(self.entry)]
        self._was_reached |= bool(own_targets.any() or log["reward"][steps["share"] != 0].any())

        def links(indices: NDArray[np.intp]) -> NDArray[Any]:
            chosen = steps[indices]
            fields = (
                first_step + indices,
                written[indices],
                chosen["next_link"],
                chosen["share"],
                chosen["chain_weight"],
            )
            return np.asarray(np.rec.fromarrays(fields, LINK))

        lucky = np.flatnonzero(steps["luck"])
        self._steps_with_luck += len(lucky)
        np.add.at(self._luck_by_state, log["state"][lucky[::-1]], steps["luck"][lucky[::-1]])
        lucky = lucky[_largest(steps["luck"][lucky], MOST_STEPS)]
        lucks = np.concatenate([self._lucks, steps["luck"][lucky]])
        kept = _largest(lucks, MOST_STEPS)
        self._luckiest, self._lucks = np.concatenate([self._luckiest, links(lucky)])[kept], lucks[kept]

        self._links.append(links(np.flatnonzero(steps["chain_weight"] > self._lightest_link)))
        if sum(map(len, self._links)) > 2 * KEPT_LINKS:
            every = np.concatenate(self._links)
            self._links = [every[_largest(every["weight"], KEPT_LINKS)]]
            self._lightest_link = self._links[0]["weight"].min()

    def take_typed(self, entry: Entry, value: float) -> None:
        """A typed value takes all the weight of its entry."""
        position, weights = self._position(entry), self._weights
        self._parts["typed"] += float(
            weights.total[position] * (value - self._true_q[entry.index(self._mdp)])
        )
        weights.total[position] = weights.heaviest[position] = 0

    def close(self, step: int) -> Account:
        """The finished account. The weight that is left lies on the initial values."""
        by_entry = self._weights.total.reshape(self._mdp.entries, -1).sum(axis=1)
        self._parts["initial"] = float(np.sum(by_entry * (self._learner.initial - self._true_q)))
        links = np.concatenate(self._links)
        links = links[np.argsort(links["step"])]
        order = np.lexsort((self._luckiest["step"], -np.abs(self._lucks)))
        steps = [self._lucky_step(self._luckiest[each], float(self._lucks[each]), links) for each in order]
        parts = {name: part + 0.0 for name, part in self._parts.items()}  # No part is -0.0.
        return Account(
            self.entry,
            self._name,
            self._learner,
            self._updates,
            self._was_typed,
            self._was_reached,
            step,
            self._value,
            self._true,
            **parts,
            steps=steps,
            steps_with_luck=self._steps_with_luck,
            luck_by_state=self._luck_by_state,
        )

    def _lucky_step(self, link: Any, luck: float, links: NDArray[Any]) -> LuckyStep:
        chain = [self._link(link)]
        while link["next_link"] and len(chain) < MOST_LINKS:
            at = np.searchsorted(links["step"], link["next_link"])
            if at == len(links) or links["step"][at] != link["next_link"]:
                break
            chain.append(self._link(link := links[at]))
        return LuckyStep(chain[0].step, luck, chain, is_chain_whole=not link["next_link"])

    def _link(self, link: Any) -> Link:
        index, table = divmod(int(link["value"]), self._learner.tables)
        state = int(self._mdp.state_of_entry[index])
        entry = Entry(self.entry.learner, table, state, index - int(self._mdp.first_entry[state]))
        return Link(int(link["step"]), entry, float(link["share"]))

    def _position(self, entry: Entry) -> int:
        return entry.index(self._mdp) * self._learner.tables + entry.table


def _largest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The indices of the largest by size, in no order."""
    return np.argpartition(-np.abs(values), count)[:count] if len(values) > count else np.arange(len(values))
