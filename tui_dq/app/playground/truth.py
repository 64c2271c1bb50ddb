"""The exact answers shown beside a run: Q*, and the worth of each greedy policy."""

from collections.abc import Callable
from functools import partial

import numpy as np
from textual.dom import DOMNode

from tui_dq import solver
from tui_dq.app.background import in_background, start_task
from tui_dq.errors import OUT_OF_MEMORY
from tui_dq.runs.run import Run
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.world.world import World

QUICK_ENTRIES = 400  # A policy this small is valued in less time than a thread takes to start and report.


class Truth:
    """Solves one world at one γ, in the background."""

    def __init__(self, owner: DOMNode, world: World, gamma: float) -> None:
        self._owner, self.world, self.gamma = owner, world, gamma
        self.solution: Solution | None = None
        self.problem = ""
        self._worths: list[float | None] = []
        self._valued: object = None
        self._is_valuing = self._is_too_big = False

    async def solve(self) -> None:
        def work() -> Solution:
            solver.greedy_worth(
                self.world, self.gamma, np.zeros((0, self.world.entries))
            )  # to import it here
            return solver.solve(self.world, self.gamma)

        try:
            self.solution = await in_background(work)
        except NoFiniteAnswer as error:
            self.problem = str(error)
        except MemoryError:
            self.problem = f"No exact values. {OUT_OF_MEMORY}"
            self._owner.app.notify(self.problem, severity="warning")
            self._is_too_big = True

    def worths(self, run: Run, is_moving: bool, when_known: Callable[[], None]) -> list[float | None]:
        """What each learner's greedy policy is worth now. None until it is known; never an old answer."""
        is_quick = self.world.entries <= QUICK_ENTRIES
        is_ready = (self.solution or self.problem) and run.step and not (self._is_valuing or self._is_too_big)
        if self._valued != run.moment and is_ready and (is_quick or not is_moving):
            values = np.stack(
                [learner.acting_values(run.tables(index)) for index, learner in enumerate(run.learners)]
            )
            work = partial(self._value, values, run.moment)
            if is_quick:
                work()
            else:
                self._is_valuing = True
                start_task(self._owner, partial(self._value_aside, work, when_known))
        return self._worths if self._valued == run.moment else [None] * len(run.learners)

    def _value(self, values: np.ndarray, moment: object) -> None:
        self._worths, self._valued = (
            solver.greedy_worth(self.world, self.gamma, values).start_value.tolist(),
            moment,
        )

    async def _value_aside(self, work: Callable[[], None], when_known: Callable[[], None]) -> None:
        await in_background(work)
        self._is_valuing = False
        when_known()
