"""The exact values shown beside a run: Q*, the errors against it, and the value of each greedy policy."""

import copy
from collections.abc import Callable
from functools import partial

import numpy as np

from tui_dq import solver
from tui_dq.playground.jobs import Host
from tui_dq.runs.curves import Floats
from tui_dq.runs.run import Run
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.support.errors import OUT_OF_MEMORY, InputError
from tui_dq.world.world import World

QUICK_ENTRIES = 400  # A policy this small is valued in less time than a thread takes to start and report.
COMPARED_ENTRIES = 10_000


def _acting_values(run: Run) -> Floats:
    return np.stack([learner.acting_values(run.tables(index)) for index, learner in enumerate(run.learners)])


class ExactValues:
    """Solves one world at one γ in a worker, and calls `on_change` whenever more is known."""

    def __init__(self, world: World, gamma: float, host: Host, on_change: Callable[[], None]) -> None:
        self.world, self.gamma, self._host, self._on_change = world, gamma, host, on_change
        self.solution: Solution | None = None
        self.problem = ""  # why there can be no solution
        self._policy_values: list[float | None] = []
        self._valued: object = None
        self._has_begun = self._is_valuing = False

    def solve(self) -> None:
        if not self._has_begun:
            self._has_begun = True
            self._host.start_worker(self._solution_or_problem, self._take_solution)

    def policy_values(self, run: Run, is_moving: bool) -> list[float | None]:
        """The value of each learner's greedy policy now. None until it is known; never an old answer."""
        if not (run.step and (self.solution or self.problem)):
            return [None] * len(run.learners)
        policies = self._policies(run)
        if self._valued != policies and not self._is_valuing:
            if self.world.entries <= QUICK_ENTRIES:
                self._valued, self._policy_values = policies, self._value(_acting_values(run))
            elif not is_moving:
                self._is_valuing = True
                work = partial(self._value, _acting_values(run))
                self._host.start_worker(work, partial(self._take_policy_values, policies))
        return self._policy_values if self._valued == policies else [None] * len(run.learners)

    def _solution_or_problem(self) -> Solution | str:
        try:
            # This imports the code that values policies, which would otherwise hold up a key.
            self._value(np.zeros((0, self.world.entries)))
            return solver.solve(self.world, self.gamma)
        except NoFiniteAnswer as error:
            return str(error)
        except MemoryError:
            return OUT_OF_MEMORY

    def _take_solution(self, answer: Solution | str) -> None:
        if isinstance(answer, str):
            self.problem = answer
        else:
            self.solution = answer
        self._on_change()

    def _policies(self, run: Run) -> object:
        """Something that changes whenever a greedy policy does. Most updates change none."""
        if self.world.entries > COMPARED_ENTRIES:
            return run.moment
        values = _acting_values(run)
        best = np.maximum.reduceat(values, self.world.first_entry[:-1], axis=1)
        return (values == best[:, self.world.state_of_entry]).tobytes()

    def _value(self, values: Floats) -> list[float | None]:
        return list(solver.greedy_policy_values(self.world, self.gamma, values).start_value.tolist())

    def _take_policy_values(self, policies: object, values: list[float | None]) -> None:
        self._valued, self._policy_values, self._is_valuing = policies, values, False
        self._on_change()


class MeasuredCopy:
    """A run that began before Q* was known has no errors to show. This copy replays its steps with Q*."""

    def __init__(self, run: Run, solution: Solution, host: Host) -> None:
        self.run, self._host = copy.copy(run), host
        self.run.measure_against(solution)
        self.began = host.now()

    def approach(self, original: Run) -> bool:
        """Do one slice of the replay, and say whether the copy can now take the original's place."""
        try:
            self.run.approach(original.step)
            if not self.run.is_at(original.step):
                return False
        except InputError as error:  # A user's rule failed where it had not before.
            self._host.tell(str(error), "warning")
        self.run.furthest = original.furthest
        return True
