"""Runs some seeds, a batch at a time, and keeps only what the comparison needs of them."""

import threading
from operator import itemgetter

import numpy as np

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import Moments
from tui_dq.compilable import dtype_of, with_each
from tui_dq.errors import InputError
from tui_dq.learning.metrics import Samples, Sampling
from tui_dq.runs.batch import Batch, advance_together, empty_samples
from tui_dq.runs.curves import Extent, Floats, curves_of, root_mean_square
from tui_dq.solver import greedy_policy_values, mean_rewards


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
ONLY_IF_VALUED = ("policy_value", "never_ends", "movement")
KEPT_NUMBERS = 250 * 300  # The first runs' curves are kept whole, to show their spread, up to this size.
SLICE_READS = 2**23  # how many action values are read between checks for a cancel
SLOWDOWN = 1000  # how many times slower an interpreted rule is
LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE = 5_000_000, 500


class TaskResult:
    """One learner's results over some runs."""

    def __init__(self, runs: int, states: int) -> None:
        self.moments: dict[str, Moments] = {}
        self.kept: dict[str, Floats] = {}
        self.finals = np.zeros(runs, FINAL)
        self.bias_by_state = np.zeros(states)  # summed over the runs
        self.squared_bias_by_state = np.zeros(states)  # likewise


class Task:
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
