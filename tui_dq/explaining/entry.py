"""`Entry`: one value in a run's tables, found by the names that a user gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.log import TransitionLog
from tui_dq.runs.events import SetValue
from tui_dq.runs.run import Run
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, place, printable, quoted
from tui_dq.world.mdp import MDP


@dataclass(frozen=True)
class Entry:
    """One number in one table of one learner."""

    learner: int
    table: int
    state: int
    action: int

    def index(self, mdp: MDP) -> int:
        return int(mdp.first_entry[self.state]) + self.action

    def value(self, run: Run) -> float:
        return float(run.tables(self.learner)[self.index(run.world), self.table])

    def name(self, run: Run) -> str:
        world, table = run.world, run.learners[self.learner].table_names[self.table]
        return f"{table}{place(world.label(self.state))} {world.action_names(self.state)[self.action]}"

    def written_in(self, logs: list[TransitionLog]) -> NDArray[np.bool_]:
        """For each logged step, whether it wrote this entry."""
        log = logs[self.learner]
        written: NDArray[np.bool_] = (log["state"] == self.state) & (log["action"] == self.action)
        written &= log["updated"] == self.table
        return written

    def typed(self, run: Run, until: int) -> list[SetValue]:
        """The values typed into it up to a step."""
        events = (event for event in run.events if isinstance(event, SetValue) and event.step <= until)
        return [event for event in events if Entry.typed_by(run, event) == self]

    @classmethod
    def typed_by(cls, run: Run, event: SetValue) -> "Entry":
        return cls.named(run, event.cell, event.action, event.learner, event.table)

    @classmethod
    def named(
        cls, run: Run, cell: object, action: str | int, learner: str | int = 0, table: str | None = None
    ) -> "Entry":
        """A learner or an action goes by its name or its index. The table defaults to the first."""
        world = run.world
        index = _index_of("learner", learner, [each.label for each in run.learners])
        if (state := world.state_of(tuple(cell) if isinstance(cell, list) else cell)) is None:
            raise InputError(
                f"{world.name} has no values at {printable(str(cell))}. Name a cell with actions."
            )
        tables = list(run.learners[index].table_names)
        return cls(
            index,
            _index_of(f"table of {run.learners[index].label}", (table or tables[0]).upper(), tables),
            state,
            _index_of(f"action at {place(world.label(state))}", action, world.action_names(state)),
        )

    def in_learner(self, run: Run, learner: int) -> "Entry":
        """The same state and action in another learner.

        The table is the one in which that learner has just written them, if it has. Otherwise it is this
        entry's table, or the first if that learner has no such table.
        """
        table = self.table if self.table < run.learners[learner].tables else 0
        if learner != self.learner and run.records and run.records[learner].entry == self.index(run.world):
            table = run.records[learner].update.lookup.updated.index
        return replace(self, learner=learner, table=table)

    def in_each_learner(self, run: Run) -> list["Entry"]:
        """This entry, and then its counterpart in each other learner, in order from the next one."""
        count = len(run.learners)
        return [self.in_learner(run, (self.learner + offset) % count) for offset in range(count)]


def _index_of(kind: str, wanted: str | int, names: Sequence[str]) -> int:
    if wanted in names:
        return names.index(wanted)
    if isinstance(wanted, int | np.integer) and 0 <= wanted < len(names):
        return int(wanted)
    choices = listed(names) if len(names) <= 12 else f"{', '.join(names[:12])} and so on"
    raise InputError(f"There is no {kind} called {quoted(str(wanted))}. Choose from {choices}.")
