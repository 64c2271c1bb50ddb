"""Runs some seeds, a batch at a time, and gathers what a comparison needs of them."""

import math
import threading
import warnings
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import ROUNDING, Moments
from tui_dq.learning.learner import Learner
from tui_dq.learning.metrics import Samples, Sampling
from tui_dq.runs.batch import Batch, advance_together, empty_samples
from tui_dq.runs.curves import Extent, Floats, curves_of, root_mean_square
from tui_dq.solver import Solution, greedy_policy_values, initial_td_errors, mean_rewards
from tui_dq.support.compilable import dtype_of, with_each
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted
from tui_dq.world.arrays import read_only

ONLY_IF_VALUED = ("policy_value", "never_ends", "movement")
KEPT_NUMBERS = 250 * 300  # The first runs' curves are kept whole, to show their spread, up to this size.
SLICE_READS = 2**23  # how many action values are read between checks for a cancel
SLOWDOWN = 1000  # how many times slower an interpreted rule is
LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE = 5_000_000, 500
SPREAD = (10, 90)


class Final:
    """What is kept of each run."""

    start_value: float
    start_error: float  # the mean over the starts of each one's error, by size
    error: float
    earned: float  # for each step or episode, whichever the horizon counts
    expected: float  # likewise, had each action paid its mean reward
    steps: float
    episodes: float
    policy_value: float
    never_ends: bool
    movement: float  # the root mean square of the values less the initial one


FINAL = dtype_of(Final)


class TaskResult:
    """One learner's results over a task's runs."""

    def __init__(self, runs: int, states: int) -> None:
        self.moments: dict[str, Moments] = {}
        self.kept: dict[str, Floats] = {}
        self.finals = np.zeros(runs, FINAL)
        self.bias_by_state = np.zeros(states)  # summed over the runs
        self.squared_bias_by_state = np.zeros(states)  # likewise


class Task:
    """Some seeds of one learner, or of all that share experience. It runs in one thread."""

    def __init__(
        self, plan: Plan, learners: range, runs: range, sampling: Sampling, extent: Extent | None
    ) -> None:
        self.learners, self.runs = learners, runs
        self._plan, self._sampling, self._extent = plan, sampling, extent
        self.share_done = 0.0

    def run(self, cancelled: threading.Event) -> list[TaskResult]:
        count, size = len(self.runs), self._plan.batch_runs
        samples = [empty_samples(count, self._sampling) for _ in self.learners]
        results = [TaskResult(count, self._plan.world.states) for _ in self.learners]
        for first in range(0, count, size):
            self._run_batch(slice(first, first + size), samples, results, cancelled)
            if cancelled.is_set():
                return []
        for its_samples, result in zip(samples, results, strict=True):
            self._add_curves(its_samples, result)
        return results

    def _run_batch(
        self, part: slice, samples: list[Samples], results: list[TaskResult], cancelled: threading.Event
    ) -> None:
        """Some of the runs. Their tables are let go on return, so a large level takes little memory."""
        plan, world, runs = self._plan, self._plan.world, self.runs[part]
        seeds = [plan.settings.seed + run for run in runs]
        batches = [
            Batch(
                world,
                plan.learners[each],
                self._sampling,
                seeds,
                plan.is_shared,
                with_each(its, itemgetter(part)),
            )
            for each, its in zip(self.learners, samples, strict=True)
        ]
        by_episode, positions = self._sampling.by_episode, batches[0].positions
        steps = self._steps_at_a_time(batches)
        while not batches[0].is_finished:
            if cancelled.is_set():
                return
            advance_together(batches, plan.is_shared, steps)
            runs_done = positions["episodes" if by_episode else "steps"].sum() / plan.horizon.length
            self.share_done = (part.start + runs_done) / len(self.runs)
            if by_episode and world.max_steps is None:
                self._check_episodes(positions["episode_steps"], seeds)
        for batch, result in zip(batches, results, strict=True):
            bias = batch.metrics.bias_by_state
            result.finals[part] = self._finals(batch, runs)
            result.bias_by_state += bias.sum(axis=0)
            result.squared_bias_by_state += np.einsum("rs,rs->s", bias, bias)

    def _steps_at_a_time(self, batches: list[Batch]) -> int:
        world, horizon = self._plan.world, self._plan.horizon
        reads = len(batches[0].seeds) * len(batches) * world.most_actions
        if not all(batch.kernel.function for batch in batches):
            reads *= SLOWDOWN
        steps = max(SLICE_READS // reads, 16)
        return steps if self._sampling.by_episode else min(steps, horizon.length)

    def _check_episodes(self, episode_steps: np.ndarray, seeds: list[int]) -> None:
        limit = max(LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE * self._plan.world.states)
        run = int(episode_steps.argmax())
        if episode_steps[run] > limit:
            raise InputError(
                f"With seed {seeds[run]}, {self._plan.learners[self.learners[0]].label} has spent over "
                f"{limit:,} steps in one episode, and may never end it. "
                "Count steps, not episodes, or give the level a max_steps."
            )

    def _add_curves(self, samples: Samples, result: TaskResult) -> None:
        kept_runs = max(max(KEPT_NUMBERS // len(self._plan.x), 1) - self.runs[0], 0)
        for name, curve in curves_of(samples, self._extent):
            result.moments[name], result.kept[name] = Moments.of(curve), curve.first_runs(kept_runs).values()

    def _finals(self, batch: Batch, runs: range) -> np.ndarray:
        plan, positions, last = self._plan, batch.positions, Samples(*(each[:, -1] for each in batch.samples))
        world, finals = plan.world, np.zeros(len(runs), FINAL)
        finals["start_value"] = last.start_value
        finals["error"] = root_mean_square(last.squared_error, self._extent) if self._extent else np.nan
        finals["start_error"] = np.abs(batch.metrics.bias_by_state[:, world.starts]).mean(axis=1)
        finals["earned"] = last.earned / plan.horizon.length
        counts = batch.state.updates.reshape(len(runs), world.entries, -1)
        finals["expected"] = np.einsum("ret,e->r", counts, mean_rewards(world)) / plan.horizon.length
        finals["steps"], finals["episodes"] = positions["steps"], positions["episodes"]
        if valued := max(min(plan.valued_runs - runs[0], len(runs)), 0):
            values = batch.learner.acting_values(batch.values[:valued])
            policies = greedy_policy_values(world, plan.gamma, values)
            finals["policy_value"][:valued] = policies.start_value
            finals["never_ends"][:valued] = policies.never_ends
            values -= batch.learner.initial
            entries = self._extent.entries if self._extent else world.entries
            finals["movement"][:valued] = np.sqrt(np.einsum("re,re->r", values, values) / entries)
        return finals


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
