"""One learner's runs on many seeds, stepped together."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import closing, suppress
from functools import cached_property, partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning import loop
from tui_dq.learning.algorithm import Algorithm, Parameters
from tui_dq.learning.argmax_cache import clear_argmax_cache, has_long_rows
from tui_dq.learning.jit.kernels import LearningKernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.log import LogRow, TransitionLog
from tui_dq.learning.metrics import (
    Metrics,
    Samples,
    Sampling,
    initial_metrics,
    measure,
    measure_details,
    metrics_bytes,
    recent_length,
    remeasure,
    start_value,
)
from tui_dq.learning.state import NONE, LearnerState, initial_state, state_bytes
from tui_dq.learning.step import Update, step
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.solver import Solution
from tui_dq.support.compilable import dtype_of, view, with_each
from tui_dq.support.errors import InputError
from tui_dq.support.process import Pool, cores
from tui_dq.world.dynamics import Dynamics
from tui_dq.world.mdp import MDP

MAX_BYTES_PER_SEED = 2**30
UNROLLED = (4, 8)  # Worlds with this many actions in every state get a kernel of their own.
SHARED_ACTIONS = 2**17  # This many, handed from learner to learner, stay in the processor's cache.
CACHE_LINE, SMALL_BYTES = 128, 2**12
NO_SHARES = np.zeros((0, 0))


class Request(NamedTuple):
    """Some steps to take. `loop.advance` says what each field is for."""

    steps: int
    actions: NDArray[np.int32] = np.zeros((0, 0), np.int32)
    coin: int = NONE
    log: TransitionLog = np.zeros((0, 0), dtype_of(LogRow))
    shares: NDArray[np.float64] = NO_SHARES


class _FirstRun(NamedTuple):
    """Views of a batch's first run, for single steps in Python."""

    algorithm: Algorithm
    parameters: Parameters
    mdp: Dynamics
    sampling: Sampling
    state: LearnerState
    metrics: Metrics
    samples: Samples


class Batch:
    """One learner's state, metrics and samples, each with a row for every seed."""

    def __init__(
        self,
        mdp: MDP,
        learner: Learner,
        sampling: Sampling,
        seeds: Sequence[int],
        is_detailed: bool = False,
        samples: Samples | None = None,
    ) -> None:
        """Only a detailed batch takes given actions, keeps a log, and measures what a single run shows.

        Given `samples`, it writes there, and not into its own.
        """
        self.is_detailed = is_detailed
        self.mdp, self.learner, self.sampling, self.seeds = mdp, learner, sampling, seeds
        state, metrics = self._initial()
        self.state, self.metrics = with_each(state, _set_apart), with_each(metrics, _set_apart)
        self.samples = samples or empty_samples(len(seeds), sampling)

    def __getstate__(self) -> dict[str, Any]:
        """Views cannot be copied, so a copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "first"}

    @cached_property
    def first(self) -> _FirstRun:
        stored = (
            self.learner.parameters(),
            self.mdp.dynamics,
            self.sampling,
            self.state._replace(argmax_cache=None),  # Python's rows are copies, so they cannot cache.
            self.metrics,
            self.samples,
        )
        views: list[Any] = [view(each, 0) for each in stored]
        return _FirstRun(self.learner.algorithm(), *views)

    @property
    def values(self) -> NDArray[np.float64]:
        """By run, entry and table."""
        values: NDArray[np.float64] = self.state.values
        return values.reshape(-1, self.mdp.entries, self.learner.tables)

    @property
    def positions(self) -> NDArray[Any]:
        """A `Position` record for each run."""
        return np.asarray(self.state.position)

    @property
    def is_finished(self) -> bool:
        """Whether every run has taken its last sample."""
        return bool((np.asarray(self.metrics.totals)["samples"] == self.sampling.point_count).all())

    def change(self, learner: Learner) -> None:
        """Replace the learner with one that has the same rule and other settings."""
        if learner != self.learner:
            self.learner = learner
            vars(self).pop("first", None)

    @property
    def arrays(self) -> list[NDArray[Any]]:
        """Every array that a step changes, except the samples."""
        return _arrays_in(self.state, self.metrics)

    def reset(self) -> None:
        """Go back to step 0."""
        for array, initial in zip(self.arrays, _arrays_in(*self._initial()), strict=True):
            array[:] = initial

    def step_once(self, action: int = NONE, coin: int = NONE) -> Update:
        """One step of the first run, in Python, so that it waits for no compiler and keeps every detail."""
        algorithm, parameters, mdp, sampling, state, metrics, samples = self.first
        try:
            update = step(algorithm, parameters, mdp, state, action, coin, None)
        except RuleError as error:
            raise error.at(state.position.steps + 1) from None
        self._clear_argmax_cache(update.state)
        measure(algorithm, mdp, state, sampling, metrics, samples, update)
        measure_details(parameters.gamma, mdp, sampling, metrics, update)
        return update

    def set_value(self, state: int, action: int, table: int, value: float) -> None:
        """Overwrite a value of the first run."""
        first = self.first
        self.values[0, self.mdp.row(state).start + action, table] = value
        self._clear_argmax_cache(state)
        remeasure(first.algorithm, first.mdp, first.state, first.sampling, first.metrics, state)

    def start_value(self) -> float:
        """The first run's estimate of the start's value."""
        return start_value(self.first.algorithm, self.first.mdp, self.first.state)

    @property
    def kernel(self) -> LearningKernel:
        return kernel_for(self.mdp, self.learner, self.is_detailed)

    def new_log(self, steps: int) -> TransitionLog:
        return np.empty((len(self.seeds), steps), dtype_of(LogRow))

    def arguments(self, request: Request, runs: slice = slice(None)) -> tuple[Any, ...]:
        """The arguments of `loop.advance`, without the algorithm, for some of the runs."""
        arrays: Any = self.state, self.metrics, self.samples
        state, metrics, samples = (with_each(each, itemgetter(runs)) for each in arrays)
        fixed = self.learner.parameters(), self.mdp.dynamics, self.sampling
        steps, actions, coin, log, shares = request
        return (
            *fixed,
            state,
            metrics,
            samples,
            actions,
            log if self.is_detailed else None,
            shares,
            coin,
            steps,
        )

    def advance(self, request: Request) -> None:
        """As `loop.advance`, compiled if its kernel has been. The bits are the same either way."""
        compiled, begins = self.kernel.function, self.positions["steps"].tolist()
        if compiled is not None:
            try:
                compiled(*self.arguments(request))
                return
            except Exception:
                if self.learner.is_built_in:
                    raise
        for run, begin in enumerate(begins):
            self._finish_run(run, begin, request)

    def _clear_argmax_cache(self, state: int) -> None:
        """Call after changing the first run's values at a state."""
        if self.state.argmax_cache is not None:
            clear_argmax_cache(self.state.argmax_cache[0].reshape(self.mdp.states, -1)[state : state + 1])

    def _finish_run(self, run: int, begin: int, request: Request) -> None:
        """Finish one run, taking in Python each step that compiled code cannot. A rule's error is raised."""
        compiled, only = self.kernel.function, slice(run, run + 1)
        interpreted = partial(loop.advance, self.learner.algorithm())
        position, totals = view(self.state, run).position, view(self.metrics, run).totals
        steps, actions, coin, log, shares = request

        def go_on(advance: Callable[..., None], most: int) -> None:
            done = position.steps - begin
            rest = Request(
                min(most, steps - done), actions[only, done:], coin, log[only, done:], shares[done:]
            )
            advance(*self.arguments(rest, only))

        while position.steps < begin + steps and totals.samples < self.sampling.point_count:
            try:
                go_on(interpreted, 1 if compiled else steps)
            except RuleError as error:
                raise error.at(position.steps + 1) from None
            if compiled is not None:
                with suppress(Exception):
                    go_on(compiled, steps)

    def _initial(self) -> tuple[LearnerState, Metrics]:
        mdp, learner = self.mdp, self.learner
        return (
            initial_state(mdp, learner.tables, learner.initial, learner.uses("previous"), self.seeds),
            initial_metrics(mdp, self.sampling, learner.tables, learner.initial, len(self.seeds)),
        )


def _set_apart(array: NDArray[Any]) -> NDArray[Any]:
    """Give a small array cache lines of its own. Two cores that write to one line slow each other down."""
    if not 0 < array.nbytes <= SMALL_BYTES:
        return array
    room = np.empty(array.nbytes + 2 * CACHE_LINE, np.uint8)
    apart = room[CACHE_LINE:-CACHE_LINE].view(array.dtype).reshape(array.shape)
    apart[:] = array
    return apart


def _arrays_in(state: LearnerState, metrics: Metrics) -> list[NDArray[Any]]:
    fields: tuple[Any, ...] = (*state, *metrics)
    return [array for array in fields if array is not None]


def empty_samples(runs: int, sampling: Sampling) -> Samples:
    return Samples(*np.zeros((len(Samples._fields), runs, sampling.point_count)))


def kernel_for(mdp: MDP, learner: Learner, is_detailed: bool = False) -> LearningKernel:
    actions = mdp.common_actions if mdp.common_actions in UNROLLED else 0
    return LearningKernel(learner, actions, is_detailed, has_long_rows(mdp))


def advance_together(batches: Sequence[Batch], is_shared: bool, steps: int) -> None:
    """Step every learner. With shared experience the first chooses the actions for all."""
    if not is_shared or len(batches) == 1:
        for batch in batches:
            batch.advance(Request(steps))
        return
    runs = len(batches[0].seeds)
    stretch = max(1, SHARED_ACTIONS // runs)
    for done in range(0, steps, stretch):
        actions = np.full((runs, min(stretch, steps - done)), NONE, np.int32)
        for batch in batches:
            batch.advance(Request(actions.shape[1], actions))


def advance_in_parallel(batches: Sequence[Batch], steps: int) -> None:
    """Step learners that have their own experience, on all cores. Compiled kernels release the GIL."""
    first, *others = batches
    with closing(Pool(cores())) as pool:
        futures = [pool.submit(partial(batch.advance, Request(steps))) for batch in others]
    try:
        first.advance(Request(steps))
    finally:
        wait(futures)
    for future in futures:
        future.result()


def check_size(mdp: MDP, learners: Sequence[Learner]) -> int:
    """The bytes that one seed's learners take, if that is within the limit."""
    size = sum(
        state_bytes(mdp, each.tables, each.uses("previous")) + metrics_bytes(mdp, each.tables)
        for each in learners
    )
    if size > MAX_BYTES_PER_SEED:
        raise InputError(
            f"These learners' tables would take {size / 2**30:.1f} GB on this level, and the limit is "
            f"{MAX_BYTES_PER_SEED // 2**30} GB. Use fewer learners or fewer tables."
        )
    return size


def sampling_for(
    mdp: MDP,
    solution: Solution | None,
    points: NDArray[np.int64],
    by_episode: bool = False,
) -> Sampling:
    """Sample at `points`, against the solution if there is one."""
    return Sampling(
        by_episode=by_episode,
        points=points,
        point_count=len(points),
        states=mdp.states,
        recent_mask=recent_length(mdp) - 1,
        true_q=_finite(solution.q) if solution else np.zeros(mdp.entries),
        true_values=_finite(solution.values) if solution else np.zeros(mdp.states),
        suboptimal=(~solution.optimal).astype(np.uint8) if solution else np.zeros(mdp.entries, np.uint8),
        measured=solution.reachable.astype(np.uint8) if solution else np.zeros(mdp.states, np.uint8),
    )


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Replace what is not finite with 0. Only unreachable states have that, and none is measured."""
    return np.where(np.isfinite(values), values, 0.0)
