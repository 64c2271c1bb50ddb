"""What a comparison is asked to do: checked, cut into tasks, and recorded beside its results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tui_dq import __version__
from tui_dq.learning.learner import Learner
from tui_dq.learning.metrics import Samples
from tui_dq.runs.batch import check_size
from tui_dq.runs.settings import Settings, whole_number
from tui_dq.support.errors import InputError
from tui_dq.support.shell import command_line
from tui_dq.support.words import counted
from tui_dq.world.draws import MAX_SEED
from tui_dq.world.level.rates import Rate, parse_rate
from tui_dq.world.level.schema import Level
from tui_dq.world.world import World

DEFAULT_RUNS, DEFAULT_POINTS, DEFAULT_STEPS = 1000, 300, 10_000
MAX_POINTS = 100_000
MAX_LEARNER_RUNS = 20_000_000  # Each keeps a few numbers, and this many take a gigabyte.
MAX_UPDATES = 10**14  # about a month of one core
FIRST_TASK_RUNS, MAX_TASK_RUNS, TASK_STEPS = 16, 512, 2_600_000
BATCH_BYTES = 2**25
BYTES_PER_STEP = 512  # Setting up this much of a run's tables takes about as long as a step.
MAX_WORKING_BYTES = 2**31
STEPS_PER_EPISODE = 20  # only a guess, to size tasks by
UNTRAINED_STEPS = 300_000  # enough for two or three digits of the untrained reward
FEW_STATES, VALUED_STATES, FEWEST_VALUED = 500, 300_000, 30


@dataclass(frozen=True)
class Horizon:
    axis: Literal["step", "episode"]
    length: int

    def __str__(self) -> str:
        return counted(self.length, self.axis)

    @classmethod
    def of(cls, level: Level | World, steps: int | None = None, episodes: int | None = None) -> "Horizon":
        """The horizon of `steps` or `episodes`; with neither, the level's."""
        if steps is not None and episodes is not None:
            raise InputError("Give the length in steps or in episodes, not both.")
        if steps is None and episodes is None:
            steps, episodes = level.compare.steps, level.compare.episodes
        if episodes is not None:
            return cls("episode", whole_number("episodes", episodes))
        return cls("step", DEFAULT_STEPS if steps is None else whole_number("steps", steps))


@dataclass(frozen=True)
class Plan:
    """The world, learners and horizon to compare on. Run i has the seed `settings.seed + i`."""

    world: World
    settings: Settings
    horizon: Horizon
    runs: int = DEFAULT_RUNS
    points: int = DEFAULT_POINTS
    learners: Sequence[Learner] = ()  # those of the settings, if they have been parsed already
    values_policies: bool = True

    def __post_init__(self) -> None:
        if not self.learners:
            object.__setattr__(self, "learners", self.settings.learners_on(self.world))
        for name, count in (
            ("runs", self.runs),
            (f"{self.horizon.axis}s", self.horizon.length),
            ("points", self.points),
        ):
            if count < 1:
                raise InputError(f"The number of {name} is {count}. It must be at least 1.")
        learner_runs = self.runs * len(self.learners)
        if learner_runs > MAX_LEARNER_RUNS:
            most = MAX_LEARNER_RUNS // len(self.learners)
            raise InputError(
                f"The results of {self.runs:,} runs would not fit in memory. Ask for {most:,} at most."
            )
        fewest_steps = self.horizon.length
        if self.horizon.axis == "episode" and not self.world.has_endings:
            fewest_steps *= self.world.max_steps or 1
        if learner_runs * fewest_steps > MAX_UPDATES:
            raise InputError(
                f"{counted(self.runs, 'run')} of {self.horizon} would take months. Ask for less."
            )
        if min(self.points, self.horizon.length) > MAX_POINTS:
            raise InputError(
                f"Curves of {self.points:,} points would not fit in memory. Ask for {MAX_POINTS:,} at most."
            )
        if self.settings.seed + self.runs - 1 > MAX_SEED:
            raise InputError(f"The last run's seed would be past {MAX_SEED}. Start from a lower seed.")
        check_size(self.world, self.learners)

    @property
    def is_shared(self) -> bool:
        return self.settings.is_shared_by(self.learners)

    @property
    def gamma(self) -> float:
        return self.learners[0].gamma

    @cached_property
    def x(self) -> NDArray[np.int64]:
        """The steps or episodes at which the curves are sampled."""
        length = self.horizon.length
        points = min(self.points, length)
        return np.array([point * length // points for point in range(1, points + 1)], np.int64)

    @cached_property
    def learner_groups(self) -> list[range]:
        """The learners of each task: all together if they share experience, otherwise one each."""
        count = len(self.learners)
        return [range(count)] if self.is_shared else [range(n, n + 1) for n in range(count)]

    @property
    def valued_runs(self) -> int:
        """How many runs have their final policy valued, which on a large level takes longer than learning."""
        if not self.values_policies:
            return 0
        states = self.world.states
        return (
            self.runs if states <= FEW_STATES else min(self.runs, max(VALUED_STATES // states, FEWEST_VALUED))
        )

    def untrained(self) -> "Plan":
        """A few of these runs with α = 0, which show what is earned without learning."""
        # An untrained row is all ties, so each step reads the whole of it.
        work = self._run_work * max(self.world.most_actions // 8, 1)
        runs = min(self.runs, max(UNTRAINED_STEPS // work, 1))
        learners = [replace(self.learners[index], alpha=Rate(0.0)) for index in self.learner_groups[0]]
        longest = 10 * UNTRAINED_STEPS // (1 if self.horizon.axis == "step" else self.world.max_steps or 1)
        horizon = replace(self.horizon, length=min(self.horizon.length, max(longest, 1)))
        return replace(self, horizon=horizon, runs=runs, points=1, learners=learners, values_policies=False)

    def task_runs(self) -> Iterator[range]:
        """The runs of each task: few at first, for a quick look. They never depend on the number of jobs."""
        first, size = 0, FIRST_TASK_RUNS
        while first < self.runs:
            end = min(first + min(size, self._max_task_runs), self.runs)
            yield range(first, end)
            first, size = end, MAX_TASK_RUNS

    @cached_property
    def batch_runs(self) -> int:
        """How many of a task's runs are in memory at once."""
        return max(1, min(BATCH_BYTES // self._table_bytes, self._max_task_runs))

    def most_jobs(self) -> int:
        task_bytes = self.batch_runs * self._table_bytes + self._max_task_runs * self._sample_bytes
        return max(1, MAX_WORKING_BYTES // task_bytes)

    @cached_property
    def _largest_group(self) -> Sequence[Learner]:
        return self.learners if self.is_shared else [max(self.learners, key=lambda each: each.tables)]

    @cached_property
    def _table_bytes(self) -> int:
        """Of one run, with as much again to work on them."""
        return 2 * check_size(self.world, self._largest_group)

    @cached_property
    def _sample_bytes(self) -> int:
        """Of one run's curves, with as much again to work on them."""
        return 2 * 8 * len(Samples._fields) * len(self.x) * len(self._largest_group)

    @cached_property
    def _run_work(self) -> int:
        """Roughly, in steps."""
        steps = self.horizon.length * (STEPS_PER_EPISODE if self.horizon.axis == "episode" else 1)
        return steps + self._table_bytes // BYTES_PER_STEP

    @cached_property
    def _max_task_runs(self) -> int:
        return max(1, min(MAX_TASK_RUNS, TASK_STEPS // self._run_work, BATCH_BYTES // self._sample_bytes))


def input_files(plan: Plan) -> list[Path | None]:
    level_file = plan.world.level.path if plan.world.has_map else None
    return [level_file, *(file for learner in plan.learners for file in learner.files)]


def provenance(plan: Plan) -> dict[str, Any]:
    """The version, level, settings and seed that reproduce the results."""
    world, learning = plan.world, plan.settings.learning(plan.world)
    settings = {
        "learners": plan.settings.learners,
        "experience": plan.settings.experience,
        "gamma": learning.gamma,
        "alpha": str(parse_rate("alpha", learning.alpha)),
        "epsilon": str(parse_rate("epsilon", learning.epsilon)),
        "initial": learning.initial,
    }
    return {"version": __version__, "level": world.name, "settings": settings, "seed": plan.settings.seed}


def provenance_in_words(plan: Plan) -> str:
    """The same, as flags."""
    facts = provenance(plan)
    flags = [word for name, value in facts["settings"].items() for word in (f"--{name}", str(value))]
    return f"tui-dq {__version__}, level {facts['level']}, {command_line(flags)} --seed {facts['seed']}"
