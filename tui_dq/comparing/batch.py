"""Runs one batch of seeds, and keeps only what the comparison needs of it."""

import threading
from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import Moments
from tui_dq.errors import InputError
from tui_dq.learning.gauge import Gauge
from tui_dq.learning.memory import EPISODE_STEP, EPISODES, SAMPLES, STEP
from tui_dq.runs.curves import Extent, Floats, column, curves_of
from tui_dq.runs.team import Member, Team
from tui_dq.solver import greedy_policy_values

# What is kept of each run. `earned` is for each step or episode, whichever the horizon counts.
FINAL = np.dtype(
    [(name, np.float64) for name in ("start_value", "error", "earned", "worth", "steps", "episodes")]
    + [("never_ends", np.bool_)]
)
KEPT_NUMBERS = 250 * 300  # The first runs' curves are kept whole, to show their spread, up to this size.
SLICE_LOOKS = 2**23  # how many action values are looked at between checks for a cancel
SLOWDOWN = 1000  # of an interpreted rule
LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE = 5_000_000, 500


@dataclass(frozen=True)
class Batch:
    """One learner's results over some runs."""

    moments: dict[str, Moments]
    kept: dict[str, Floats]
    finals: np.ndarray
    bias_by_state: Floats  # summed over the runs


class Task:
    def __init__(self, plan: Plan, learners: range, runs: range, gauge: Gauge, extent: Extent | None) -> None:
        self.learners, self.runs = learners, runs
        self._plan, self._gauge, self._extent = plan, gauge, extent
        self.share_done = 0.0

    def run(self, cancelled: threading.Event) -> list[Batch]:
        plan, world = self._plan, self._plan.world
        seeds = [plan.settings.seed + run for run in self.runs]
        team = Team(world, [plan.learners[each] for each in self.learners], True, self._gauge, seeds)
        tally = team.members[0].memory.tally
        looks = len(seeds) * len(self.learners) * int(np.diff(world.first_entry).max())
        looks *= 1 if team.is_fast else SLOWDOWN
        while tally[:, SAMPLES].min() < len(plan.x):
            if cancelled.is_set():
                return []
            team.advance(
                min(
                    max(SLICE_LOOKS // looks, 16),
                    2**62 if plan.horizon.axis == "episode" else plan.horizon.length,
                )
            )
            self.share_done = tally[:, self._gauge.axis].mean() / plan.horizon.length
            if plan.horizon.axis == "episode" and world.level.world.max_steps is None:
                self._check_episodes(tally, seeds)
        return [self._reduce(member) for member in team.members]

    def _check_episodes(self, tally: np.ndarray, seeds: list[int]) -> None:
        limit = max(LONGEST_EPISODE, LONGEST_EPISODE_PER_STATE * self._plan.world.states)
        lane = int(tally[:, EPISODE_STEP].argmax())
        if tally[lane, EPISODE_STEP] > limit:
            raise InputError(
                f"With seed {seeds[lane]}, {self._plan.learners[self.learners[0]].label} has spent over "
                f"{limit:,} steps in one episode, and may never end it. "
                "Count steps, not episodes, or give the level a max_steps."
            )

    def _reduce(self, member: Member) -> Batch:
        plan, tally = self._plan, member.memory.tally
        curves = curves_of(member.samples, self._extent)
        finals = np.zeros(len(self.runs), FINAL)
        finals["start_value"] = curves["start_value"][:, -1]
        finals["error"] = curves["error"][:, -1] if self._extent else np.nan
        finals["earned"] = column(member.samples, "earned")[:, -1] / plan.horizon.length
        finals["steps"], finals["episodes"] = tally[:, STEP], tally[:, EPISODES]
        if valued := max(min(plan.valued_runs - self.runs[0], len(self.runs)), 0):
            worth = greedy_policy_values(
                plan.world, plan.gamma, member.learner.acting_values(member.values[:valued])
            )
            finals["worth"][:valued], finals["never_ends"][:valued] = worth.start_value, worth.never_ends
        kept = max(max(KEPT_NUMBERS // len(plan.x), 1) - self.runs[0], 0)
        return Batch(
            moments={name: Moments.of(curve) for name, curve in curves.items()},
            kept={name: curve[:kept].copy() for name, curve in curves.items()},
            finals=finals,
            bias_by_state=member.memory.errors[:, ::2].sum(axis=0),
        )
