"""Carries out a comparison or a sweep on all cores. Another thread may watch it, or cancel it."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import closing, suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_dq import solver
from tui_dq.comparing import tuning
from tui_dq.comparing.charts import Names
from tui_dq.comparing.figure import draw_figure
from tui_dq.comparing.measures import run_columns, run_records
from tui_dq.comparing.plan import DEFAULT_POINTS, DEFAULT_RUNS, Horizon, Plan
from tui_dq.comparing.reports import sweep_rows
from tui_dq.comparing.results import ComparisonResults, Task, TaskResult
from tui_dq.comparing.scoreboard import scoreboard, sweep_verdict, tuned_scoreboard
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.tuning import Tuning
from tui_dq.comparing.verdict import Verdict, tuned_headline
from tui_dq.learning.jit.kernels import Kernel
from tui_dq.learning.notes import notes_on
from tui_dq.runs.batch import kernel_for, sampling_for
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.curves import Extent
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.settings import DEFAULTS, Settings, checked, whole_number
from tui_dq.solver import NoFiniteAnswer, Solution
from tui_dq.support.errors import InputError
from tui_dq.support.process import Pool, cores
from tui_dq.support.words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Compile = Callable[[Sequence[Kernel]], None]
Pending = deque[list[tuple[Task, Future[list[TaskResult]]]]]  # the tasks under way, by their runs


class Comparison(ComparisonResults):
    """A comparison's results, with their verdict and figure."""

    tuning: Tuning | None = None  # each learner at its best step size, if that was asked for
    is_tuning = False

    def __repr__(self) -> str:
        labels = ", ".join(learner.label for learner in self.plan.learners)
        opening = f"Comparison of {labels} on {self.plan.world.name!r}"
        if self.runs and len(self.results) > 1:
            return f"<{opening}. {Verdict(self).headline}>"
        return f"<{opening}: {counted(self.runs, 'run')} of {self.plan.horizon}>"

    def _repr_html_(self) -> str | None:
        """The verdict as a notebook shows it."""
        if not self.runs:
            return None
        text = escape(f"{self.plan.world.name}: {self.verdict}")
        return f'<pre style="white-space: pre-wrap">{text}</pre>'

    @property
    def verdict(self) -> str:
        """One sentence, the scoreboard and its notes; and after tuning, a second sentence and scoreboard."""
        verdict = Verdict(self)
        parts = [verdict.headline, scoreboard(self, verdict.judgement), "\n".join(verdict.notes)]
        if self.tuning:
            parts += [tuned_headline(self.plan, self.tuning), tuned_scoreboard(self.plan, self.tuning)]
        return "\n\n".join(filter(None, map(str, parts)))

    def records(self) -> list[dict[str, Any]]:
        """Each run's final results, for each learner and seed."""
        return list(run_records(self.plan, run_columns(self)))

    def figure(
        self,
        path: str | Path | None = None,
        spread: bool = False,
        *,
        chart: Names = None,
        title: str | None = None,
    ) -> "Figure":
        """The level's chart, or those named, as a Matplotlib figure, saved too if there is a path."""
        return draw_figure(self, None if path is None else Path(path), spread, chart, title)


class SweepResult(Sweep):
    """A sweep's results, with their verdict and figure."""

    def __repr__(self) -> str:
        return f"<Sweep of {self.parameter} on {self.base.world.name!r}. {self.verdict}>"

    @property
    def verdict(self) -> str:
        """A grid of who is ahead, by value and measure."""
        return sweep_verdict(self)

    def rows(self) -> list[dict[str, Any]]:
        """The `rows` of the JSON: a mean for each value, measure and learner."""
        return list(sweep_rows(self))

    def records(self) -> list[dict[str, Any]]:
        """Each run's final results, for each value, learner and seed."""
        return list(self.run_records())

    def figure(
        self, path: str | Path | None = None, *, chart: Names = None, title: str | None = None
    ) -> "Figure":
        """The first chart, or those named, as a Matplotlib figure, saved too if there is a path."""
        return draw_figure(self, None if path is None else Path(path), chart=chart, title=title)


def compare(
    world: WorldOrLevel,
    settings: Settings = DEFAULTS,
    *,
    runs: int = DEFAULT_RUNS,
    steps: int | None = None,
    episodes: int | None = None,
    points: int = DEFAULT_POINTS,
    jobs: int | None = None,
    tune: bool = False,
) -> Comparison:
    """Run the learners on many seeds. With neither `steps` nor `episodes`, the level says how long.

    With `tune`, they are also compared at each one's best step size.
    """
    world = load(world)
    runs, points = whole_number("runs", runs), whole_number("points", points)
    study = Study(Plan(world, checked(settings), Horizon.of(world, steps, episodes), runs, points), tune=tune)
    study.run(jobs)
    return study.comparison


def sweep(
    world: WorldOrLevel,
    name: str,
    values: Iterable[float | str] | None = None,
    settings: Settings = DEFAULTS,
    *,
    runs: int = DEFAULT_RUNS,
    steps: int | None = None,
    episodes: int | None = None,
    jobs: int | None = None,
) -> SweepResult:
    """Compare the learners at each value of a setting or option, or at its usual values."""
    if not isinstance(name, str) or not isinstance(values, Iterable | None):
        raise InputError('Write a sweep like tui_dq.sweep(world, "alpha", [0.1, "1/n"], settings=settings).')
    if values is not None:
        name += "=" + (values if isinstance(values, str) else ",".join(map(str, values)))
    world = load(world)
    plan = Plan(world, checked(settings), Horizon.of(world, steps, episodes), whole_number("runs", runs))
    study = Study(plan, name)
    study.run(jobs)
    assert study.sweep is not None
    return study.sweep


class Study:
    """A comparison or a sweep to be run, with its results so far."""

    def __init__(
        self, plan: Plan, sweep: str | None = None, solution: Solution | None = None, tune: bool = False
    ) -> None:
        """`solution` saves solving again, if the plan's world has been solved at the plan's γ."""
        if solution is not None:
            solution.check_is_for(plan.world, plan.gamma)
        self.plan, self.sweep = plan, None if sweep is None else SweepResult(plan, sweep)
        if tune and sweep is not None:
            raise InputError("A sweep cannot be tuned. Use --sweep or --tune, not both.")
        if tune:
            tuning.check_tunable(plan)
        self._tune = tune
        self.lock = threading.Lock()  # Hold it to read results while the study runs.
        self.comparison = Comparison(plan, solution, "")
        self._pending: Pending = deque()
        self.notes: list[str] = []  # on the user's own rules
        self._cancelled = threading.Event()

    @property
    def result(self) -> Comparison | Sweep:
        return self.sweep or self.comparison

    @property
    def has_results(self) -> bool:
        return bool(self.sweep.points if self.sweep else self.comparison.runs)

    @property
    def share_done(self) -> float:
        if self.comparison.is_tuning:
            return 1.0
        under_way = sum(task.share_done * len(task.runs) for each in list(self._pending) for task, _ in each)
        share = (self.comparison.runs + under_way / len(self.plan.learner_groups)) / self.plan.runs
        return min((len(self.sweep.points) + share % 1) / len(self.sweep.values) if self.sweep else share, 1)

    def __getstate__(self) -> dict[str, object]:
        """A copy has the results so far, and none of the work under way."""
        return {name: getattr(self, name) for name in ("plan", "sweep", "comparison", "notes")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Study(state["plan"])) | state)

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self, jobs: int | None = None, compile: Compile = compile_here) -> None:
        """Results are gathered in the order of their seeds, so they do not depend on `jobs`."""
        if jobs is not None and (jobs := whole_number("jobs", jobs)) < 1:
            raise InputError(f"The number of jobs is {jobs}. It must be at least 1.")
        try:
            for plan in map(self.sweep.plan_at, self.sweep.values) if self.sweep else [self.plan]:
                comparison = self._prepare(plan)
                its_jobs = min(jobs or cores(), plan.most_jobs())
                compile(kernels := [kernel_for(plan.world, each, plan.is_shared) for each in plan.learners])
                self.notes = notes_on(kernels)
                self._measure_untrained(comparison, its_jobs)
                with self.lock:
                    self.comparison = comparison
                self._run_tasks(comparison, its_jobs, self._pending)
                if self._cancelled.is_set():
                    return
                if self.sweep:
                    with self.lock:
                        self.sweep.add(comparison)
            if self._tune:
                self._run_tuning(jobs or cores())
        finally:
            self.cancel()

    def _measure_untrained(self, comparison: Comparison, jobs: int) -> None:
        """Work out the baselines here, so that no redraw waits for them."""
        _ = comparison.untrained_policy_value, comparison.distances(comparison.plan.learners[0])
        if comparison.exact_untrained_return is None:
            untrained = Comparison(comparison.plan.untrained(), comparison.solution, "")
            with suppress(InputError):  # If a user's rule fails, the real runs say where.
                self._run_tasks(untrained, jobs, deque())
                comparison.untrained = untrained.results[0]

    def _run_tuning(self, jobs: int) -> None:
        comparison = self.comparison

        def run_plan(plan: Plan) -> Comparison:
            candidates = Comparison(plan, comparison.solution, comparison.why_unsolved)
            self._run_tasks(candidates, min(jobs, plan.most_jobs()), deque())
            if self._cancelled.is_set():
                raise _Cancelled
            return candidates

        found = None
        comparison.is_tuning = True
        try:
            with suppress(_Cancelled):
                found = tuning.tune(comparison, run_plan)
        finally:
            with self.lock:
                comparison.tuning, comparison.is_tuning = found, False

    def _prepare(self, plan: Plan) -> Comparison:
        _check_episodes_end(plan)
        last = self.comparison  # In a sweep of α or ε, one solution serves every value.
        known = last.solution if (plan.world, plan.gamma) == (last.plan.world, last.plan.gamma) else None
        try:
            return Comparison(plan, known or solver.solve(plan.world, plan.gamma), "")
        except NoFiniteAnswer as error:
            return Comparison(plan, None, str(error))

    def _run_tasks(self, comparison: Comparison, jobs: int, pending: Pending) -> None:
        plan, solution = comparison.plan, comparison.solution
        sampling = sampling_for(plan.world, solution, plan.x, by_episode=plan.horizon.axis == "episode")
        extent, task_runs = Extent.of(plan.world, solution), plan.task_runs()
        with closing(Pool(jobs)) as pool:
            while comparison.runs < plan.runs:
                while len(pending) <= jobs and (runs := next(task_runs, None)):
                    tasks = [Task(plan, group, runs, sampling, extent) for group in plan.learner_groups]
                    pending.append(
                        [(task, pool.submit(partial(task.run, self._cancelled))) for task in tasks]
                    )
                for future in wait([future for _, future in pending[0]], return_when=FIRST_EXCEPTION).done:
                    future.result()
                if self._cancelled.is_set():
                    return
                with self.lock:
                    for task, future in pending.popleft():
                        for learner, result in zip(task.learners, future.result(), strict=True):
                            comparison.results[learner].add(result)


class _Cancelled(Exception):
    """Ends tuning from within one of its rounds."""


def _check_episodes_end(plan: Plan) -> None:
    world = plan.world
    if plan.horizon.axis == "step" or world.max_steps is not None:
        return
    # A policy of nothing but ties tries everything, so it fails to end only where nothing could.
    if solver.greedy_policy_values(world, 0.0, np.zeros((1, world.entries))).never_ends[0]:
        cause = "can be trapped where no ending is in reach" if world.can_end else "never end"
        raise InputError(
            f"On {world.name}, episodes {cause}, so {plan.horizon} might never finish. "
            f"Count steps, not episodes, or give the {'level' if world.has_map else 'world'} a max_steps."
        )
