"""A comparison's results so far."""

import math
import warnings
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import ROUNDING, Moments
from tui_dq.comparing.task import FINAL, ONLY_IF_VALUED, TaskResult
from tui_dq.formatting import counted
from tui_dq.learning.learner import Learner
from tui_dq.read_only import read_only
from tui_dq.runs.curves import Floats
from tui_dq.solver import Solution, greedy_policy_values, initial_td_errors

SPREAD = (10, 90)


class Results:
    """One learner's runs, in the order of their seeds."""

    def __init__(self, plan: Plan, learner: Learner) -> None:
        self.learner, self._plan = learner, plan
        self.runs = 0
        self.curves: dict[str, Moments] = {}
        self._kept: dict[str, Floats] = {}
        self._finals = np.zeros(plan.runs, FINAL)
        self._bias_by_state = np.zeros(plan.world.states)
        self._squared_bias_by_state = np.zeros(plan.world.states)

    def __repr__(self) -> str:
        return (
            f"<Results of {self.learner.label}: {counted(self.runs, 'run')}; curves {', '.join(self.curves)}>"
        )

    def add(self, result: TaskResult) -> None:
        for name, moments in result.moments.items():
            self.curves[name] = self.curves[name].merged(moments) if self.runs else moments
            if len(kept := result.kept[name]):
                self._kept[name] = np.concatenate([self._kept[name], kept]) if self.runs else kept
        self._finals[self.runs : self.runs + len(result.finals)] = result.finals
        self._bias_by_state += result.bias_by_state
        self._squared_bias_by_state += result.squared_bias_by_state
        self.runs += len(result.finals)

    def final(self, name: str) -> Floats:
        """A number for each run. Those about the final policy cover only the runs that were valued."""
        count = min(self.runs, self._plan.valued_runs) if name in ONLY_IF_VALUED else self.runs
        return read_only(self._finals[name][:count])

    def spread(self, name: str) -> tuple[Floats, Floats]:
        """The band that holds the middle 80% of the first runs' curves."""
        kept = self._kept[name]
        with warnings.catch_warnings(action="ignore"):  # A point may have no value in any run.
            low, high = (np.nanpercentile if np.isnan(kept).any() else np.percentile)(kept, SPREAD, axis=0)
        return low, high

    def expected_reward(self, axis: str) -> float:
        """For each "step" or "episode" of all the runs, had each action paid its mean reward."""
        total, count = self.final("expected").sum() * self._plan.horizon.length, self.final(f"{axis}s").sum()
        return float(total / count) if count else math.nan

    def seed_and_step(self, run: int) -> tuple[int, int]:
        """A run's seed, and the step at which it ended."""
        return self._plan.settings.seed + run, int(self.final("steps")[run])

    @property
    def bias_by_state(self) -> Floats:
        """The mean over the runs of a state's highest value less its true one; 0 if it cannot be reached."""
        bias = self._bias_by_state / self.runs
        size = max(np.abs(bias).max(), abs(self.final("start_value").mean()))
        return np.where(np.abs(bias) > 1e-12 * size, bias, 0.0)

    @property
    def squared_bias_by_state(self) -> Floats:
        """The mean over the runs of the square of that difference."""
        return self._squared_bias_by_state / self.runs


class Distances(NamedTuple):
    """How far a table of one initial value is from the truth. Those from Q* are NaN if there is none."""

    start_error: float
    table_error: float
    typical_value: float  # the median size of an entry's error
    typical_reward: float  # the median size of an entry's TD error, which from 0 is its mean reward


class ComparisonResults:
    """Every learner's results, and the exact values that they are measured against."""

    def __init__(self, plan: Plan, solution: Solution | None, why_unsolved: str) -> None:
        """`why_unsolved` says why there is no solution, if there is none."""
        self.plan, self.solution, self.why_unsolved = plan, solution, why_unsolved
        self.results = [Results(plan, learner) for learner in plan.learners]
        self.untrained: Results | None = None  # of `plan.untrained()`

    def __getitem__(self, label: str) -> Results:
        return {each.learner.label: each for each in self.results}[label]

    @property
    def runs(self) -> int:
        return self.results[0].runs

    @property
    def x(self) -> NDArray[np.int64]:
        """The steps or episodes at which the curves have points."""
        return read_only(self.plan.x)

    @property
    def true_start_value(self) -> float | None:
        return self.solution.start_value if self.solution else None

    @cached_property
    def untrained_policy_value(self) -> float:
        """The value of acting on a table that holds nothing but ties: of acting at random."""
        return self._random_return(self.plan.gamma)

    @cached_property
    def exact_untrained_return(self) -> float | None:
        """The undiscounted return of acting at random, if the horizon counts episodes that have no limit."""
        if self.plan.horizon.axis == "step" or self.plan.world.max_steps is not None:
            return None
        return self.untrained_policy_value if self.plan.gamma == 1 else self._random_return(1.0)

    def _random_return(self, gamma: float) -> float:
        world = self.plan.world
        return float(greedy_policy_values(world, gamma, np.zeros((1, world.entries))).start_value[0])

    def untrained_reward(self, axis: str) -> float:
        """For each "step" or "episode" of acting at random. NaN if it is not known."""
        if self.exact_untrained_return is not None:
            return self.exact_untrained_return
        return self.untrained.expected_reward(axis) if self.untrained else math.nan

    def distances(self, learner: Learner) -> Distances:
        """Those of the learner's initial values."""
        return self._distances[learner.initial]

    @cached_property
    def _distances(self) -> dict[float, Distances]:
        return {
            initial: self._measure_from(initial) for initial in {each.initial for each in self.plan.learners}
        }

    def _measure_from(self, initial: float) -> Distances:
        world, solution = self.plan.world, self.solution
        td_errors = np.abs(initial_td_errors(world, self.plan.gamma, initial))
        if solution is None:
            return Distances(math.nan, math.nan, math.nan, float(np.median(td_errors)))
        reachable = solution.reachable[world.state_of_entry]
        errors = np.abs(self.without_rounding(solution.q[reachable] - initial))
        return Distances(
            start_error=float(np.abs(self.without_rounding(solution.values[world.starts] - initial)).mean()),
            table_error=float(np.sqrt(np.mean(errors**2))),
            typical_value=float(np.median(errors)),
            typical_reward=float(np.median(td_errors[reachable])),
        )

    def without_rounding(self, errors: Floats) -> Floats:
        """Make exactly 0 the errors that are no more than the rounding of the start's true value."""
        return np.where(np.abs(errors) <= ROUNDING * abs(self.true_start_value or 0.0), 0.0, errors)

    def ideal_value(self, curve: str) -> float | None:
        """A curve's value for a learner that has Q* and acts on it, where that is known."""
        ideal = {"start_value": self.true_start_value, "wrong_first_action": 0.0, "bias": 0.0, "error": 0.0}
        return ideal.get(curve)
