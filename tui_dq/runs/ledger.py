"""Adds up one value's account, given a run's logs from the latest to the earliest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import dtype_of
from tui_dq.errors import InputError
from tui_dq.jit.kernels import BACKWARD_PASS
from tui_dq.learning.attribution import Contribution, Weights, pass_back
from tui_dq.learning.log import TransitionLog
from tui_dq.runs.account import PARTS, Account, Link, LuckyStep
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import Run
from tui_dq.solver import Solution

MOST_STEPS = 30  # An account lists this many of the steps with the most luck.
MOST_LINKS = 40  # in a chain
KEPT_LINKS = 100_000  # The heaviest are kept. A chain's later links weigh more, so they are kept too.
LINK = np.dtype(
    [(name, np.int64) for name in ("step", "value", "next_link")] + [("share", float), ("weight", float)]
)


class Ledger:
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
