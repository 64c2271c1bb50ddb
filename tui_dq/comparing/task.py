"""Runs one batch of seeds, and keeps only what the comparison needs of it."""

import threading
from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import Moments
from tui_dq.errors import InputError
from tui_dq.learning.metrics import Samples, Sampling
from tui_dq.runs.batch import Batch, advance_together
from tui_dq.runs.curves import Extent, Floats, curves_of, root_mean_square
from tui_dq.solver import greedy_policy_values

# What is kept of each run. `earned` is for each step or episode, whichever the horizon counts.
FINAL = np.dtype(
    [(name, np.float64) for name in ("start_value", "error", "earned", "policy_value", "steps", "episodes")]
    + [("never_ends", np.bool_)]
)
KEPT_NUMBERS = 250 * 300  # The first runs' curves are kept whole, to show their spread, up to this size.
SLICE_READS = 2**23  # how many action values are read between checks for a cancel
SLOWDOWN = 1000  # how many times slower an interpreted rule is
LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE = 5_000_000, 500


@dataclass(frozen=True)
class TaskResult:
    """One learner's results over some runs."""

    moments: dict[str, Moments]
    kept: dict[str, Floats]
    finals: np.ndarray
    bias_by_state: Floats  # summed over the runs
    squared_bias_by_state: Floats  # likewise


class Task:
    def __init__(
        self, plan: Plan, learners: range, runs: range, sampling: Sampling, extent: Extent | None
    ) -> None:
        self.learners, self.runs = learners, runs
        self._plan, self._sampling, self._extent = plan, sampling, extent
        self.share_done = 0.0

    def run(self, cancelled: threading.Event) -> list[TaskResult]:
        plan, world = self._plan, self._plan.world
        seeds = [plan.settings.seed + run for run in self.runs]
        batches = [
            Batch(world, plan.learners[each], self._sampling, seeds, plan.is_shared) for each in self.learners
        ]
        reads = len(seeds) * len(self.learners) * int(np.diff(world.first_entry).max())
        if not all(batch.kernel.function for batch in batches):
            reads *= SLOWDOWN
        by_episode, positions = self._sampling.by_episode, batches[0].positions
        steps = max(SLICE_READS // reads, 16)
        if not by_episode:
            steps = min(steps, plan.horizon.length)
        while not batches[0].is_finished:
            if cancelled.is_set():
                return []
            advance_together(batches, plan.is_shared, steps)
            self.share_done = positions["episodes" if by_episode else "steps"].mean() / plan.horizon.length
            if by_episode and world.max_steps is None:
                self._check_episodes(positions["episode_steps"], seeds)
        return [self._summarize(batch) for batch in batches]

    def _check_episodes(self, episode_steps: np.ndarray, seeds: list[int]) -> None:
        limit = max(LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE * self._plan.world.states)
        run = int(episode_steps.argmax())
        if episode_steps[run] > limit:
            raise InputError(
                f"With seed {seeds[run]}, {self._plan.learners[self.learners[0]].label} has spent over "
                f"{limit:,} steps in one episode, and may never end it. "
                "Count steps, not episodes, or give the level a max_steps."
            )

    def _summarize(self, batch: Batch) -> TaskResult:
        kept_runs = max(max(KEPT_NUMBERS // len(self._plan.x), 1) - self.runs[0], 0)
        moments, kept = {}, {}
        for name, curve in curves_of(batch.samples, self._extent):
            moments[name], kept[name] = Moments.of(curve), curve.first_runs(kept_runs).values()
        return TaskResult(
            moments=moments,
            kept=kept,
            finals=self._finals(batch),
            bias_by_state=batch.metrics.bias_by_state.sum(axis=0),
            squared_bias_by_state=np.einsum(
                "rs,rs->s", batch.metrics.bias_by_state, batch.metrics.bias_by_state
            ),
        )

    def _finals(self, batch: Batch) -> np.ndarray:
        plan, positions, last = self._plan, batch.positions, Samples(*(each[:, -1] for each in batch.samples))
        finals = np.zeros(len(self.runs), FINAL)
        finals["start_value"] = last.start_value
        finals["error"] = root_mean_square(last.squared_error, self._extent) if self._extent else np.nan
        finals["earned"] = last.earned / plan.horizon.length
        finals["steps"], finals["episodes"] = positions["steps"], positions["episodes"]
        if valued := max(min(plan.valued_runs - self.runs[0], len(self.runs)), 0):
            values = batch.learner.acting_values(batch.values[:valued])
            policies = greedy_policy_values(plan.world, plan.gamma, values)
            finals["policy_value"][:valued] = policies.start_value
            finals["never_ends"][:valued] = policies.never_ends
        return finals
