"""The exact answers shown beside a run: Q*, and the worth of each greedy policy."""

from collections.abc import Callable
from functools import partial

import numpy as np
from textual.dom import DOMNode

from tui_dq import solver
from tui_dq.app.background import in_background, start_task
from tui_dq.runs.curves import Floats
from tui_dq.runs.run import Run
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.world.world import World

QUICK_ENTRIES = 400  # A policy this small is valued in less time than a thread takes to start and report.
COMPARED_ENTRIES = 10_000


def _acting_values(run: Run) -> Floats:
    return np.stack([learner.acting_values(run.tables(index)) for index, learner in enumerate(run.learners)])


class Truth:
    """Solves one world at one γ, in the background."""

    def __init__(self, owner: DOMNode, world: World, gamma: float) -> None:
        self._owner, self.world, self.gamma = owner, world, gamma
        self.solution: Solution | None = None
        self.problem = ""
        self._worths: list[float | None] = []
        self._valued: object = None
        self._is_valuing = False

    async def solve(self) -> None:
        def work() -> Solution:
            # This imports the code that values policies, which must not happen on the interface's thread.
            solver.greedy_policy_values(self.world, self.gamma, np.zeros((0, self.world.entries)))
            return solver.solve(self.world, self.gamma)

        try:
            self.solution = await in_background(work)
        except NoFiniteAnswer as error:
            self.problem = str(error)

    def worths(self, run: Run, is_moving: bool, when_known: Callable[[], None]) -> list[float | None]:
        """What each learner's greedy policy is worth now. None until it is known; never an old answer."""
        if not (run.step and (self.solution or self.problem)):
            return [None] * len(run.learners)
        policies = self._policies(run)
        is_quick = self.world.entries <= QUICK_ENTRIES
        if self._valued != policies and not self._is_valuing and (is_quick or not is_moving):
            work = partial(self._value, _acting_values(run), policies)
            if is_quick:
                work()
            else:
                self._is_valuing = True
                start_task(self._owner, partial(self._value_aside, work, when_known))
        return self._worths if self._valued == policies else [None] * len(run.learners)

    def _policies(self, run: Run) -> object:
        """Something that changes whenever a greedy policy does. Most updates change none."""
        if self.world.entries > COMPARED_ENTRIES:
            return run.moment
        values = _acting_values(run)
        best = np.maximum.reduceat(values, self.world.first_entry[:-1], axis=1)
        return (values == best[:, self.world.state_of_entry]).tobytes()

    def _value(self, values: Floats, policies: object) -> None:
        self._worths = solver.greedy_policy_values(self.world, self.gamma, values).start_value.tolist()
        self._valued = policies

    async def _value_aside(self, work: Callable[[], None], when_known: Callable[[], None]) -> None:
        await in_background(work)
        self._is_valuing = False
        when_known()
