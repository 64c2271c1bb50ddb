"""Learners in lockstep, over one seed or many."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.jit import kernels
from tui_dq.learning import loop
from tui_dq.learning.gauge import SAMPLE_SIZE, Gauge
from tui_dq.learning.guarding import RuleError
from tui_dq.learning.learner import Learner
from tui_dq.learning.memory import (
    BIAS,
    PEAK_ERROR,
    SAMPLES,
    SQUARED_ERROR,
    STEP,
    Memory,
    bytes_per_run,
    new_memory,
)
from tui_dq.learning.tape import NO_TAPE, TAPE, Tape
from tui_dq.solver import Solution
from tui_dq.world.world import World

MAX_TEAM_BYTES = 2**30
UNROLLED = (4, 8)  # Worlds with this many actions in every cell get a kernel of their own.
LEAD_FRAMES = 2**14  # A tape of this many steps stays in the processor's cache.


class Member:
    """One learner, with a lane of memory and of samples for each seed."""

    def __init__(self, world: World, learner: Learner, gauge: Gauge, seeds: Sequence[int]) -> None:
        self.world, self.learner = world, learner
        self.algorithm = learner.algorithm(world.common_actions if world.common_actions in UNROLLED else 0)
        self.parameters = learner.parameters()
        self.gauge = gauge._replace(samples=np.zeros((len(seeds), gauge.mark_count * SAMPLE_SIZE)))
        self.memory = self.fresh_memory(seeds)

    def fresh_memory(self, seeds: Sequence[int]) -> Memory:
        """The memory at step 0."""
        gauge, initial = self.gauge, self.learner.initial
        memory = new_memory(self.world, self.learner.tables, initial, seeds)
        squared = np.add.reduceat((initial - gauge.true_q) ** 2, self.world.first_entry[:-1])
        errors = np.stack([initial - gauge.true_values, squared]) * gauge.measured
        memory.errors[:] = errors.T.ravel()
        memory.totals[:, [BIAS, SQUARED_ERROR, PEAK_ERROR]] = errors.sum(axis=1)[[0, 1, 1]]
        return memory

    @property
    def values(self) -> NDArray[np.float64]:
        """By lane, entry and table."""
        values: NDArray[np.float64] = self.memory.values
        return values.reshape(-1, self.world.entries, self.learner.tables)

    @property
    def samples(self) -> NDArray[np.float64]:
        """By lane, the numbers of a sample, and mark."""
        samples: NDArray[np.float64] = self.gauge.samples
        return samples.reshape(-1, SAMPLE_SIZE, self.gauge.mark_count)

    def advance(self, steps: int, lead: Tape, tape: Tape, in_full: bool) -> None:
        kernel, ends = kernels.compiled(self.algorithm), self.memory.tally[:, STEP] + steps
        if kernel is not None:
            try:
                kernel(*self._arguments(steps, lead, tape, in_full))
                return
            except Exception:
                if self.learner.is_built_in:
                    raise
        for lane, end in enumerate(ends.tolist()):
            self._finish_lane(lane, end - steps, end, lead, tape, in_full)

    def _finish_lane(self, lane: int, begin: int, end: int, lead: Tape, tape: Tape, in_full: bool) -> None:
        """Go on in Python. Where a compiled rule has given up, this takes the step or names the line."""
        one, tally, kernel = slice(lane, lane + 1), self.memory.tally[lane], kernels.compiled(self.algorithm)
        memory = Memory(*(array[one] for array in self.memory))
        gauge = self.gauge._replace(samples=self.gauge.samples[one])

        def take(advance: Callable[..., None], steps: int) -> None:
            tapes = (each[one, tally[STEP] - begin :] for each in (lead, tape))
            advance(self.parameters, self.world.dynamics, gauge, memory, *tapes, in_full, int(steps))

        while tally[STEP] < end and tally[SAMPLES] < gauge.mark_count:
            try:
                take(partial(loop.advance, self.algorithm), 1 if kernel else end - tally[STEP])
            except RuleError as error:
                raise error.at(int(tally[STEP]) + 1) from None
            if kernel is not None:
                with suppress(Exception):
                    take(kernel, end - tally[STEP])

    def __reduce__(self) -> tuple[Any, ...]:
        """The algorithm is made again, since compiled code is found by its identity."""
        return _restored_member, (self.world, self.learner, self.gauge, self.memory)

    def compile(self) -> None:
        kernels.compile_kernel(self.algorithm, self._arguments(0, NO_TAPE, NO_TAPE, False))

    def _arguments(self, steps: int, lead: Tape, tape: Tape, in_full: bool) -> tuple[Any, ...]:
        return self.parameters, self.world.dynamics, self.gauge, self.memory, lead, tape, in_full, steps


def _restored_member(world: World, learner: Learner, gauge: Gauge, memory: Memory) -> Member:
    member = Member(world, learner, gauge, [])
    member.gauge, member.memory = gauge, memory
    return member


class Team:
    def __init__(
        self, world: World, learners: Sequence[Learner], shared: bool, gauge: Gauge, seeds: Sequence[int]
    ) -> None:
        check_size(world, learners)
        self.members = [Member(world, learner, gauge, seeds) for learner in learners]
        self.shared = shared and len(learners) > 1
        self.lanes = len(seeds)

    @property
    def is_compiled(self) -> bool:
        """Whether compiling has done all that it can."""
        return all(
            kernels.compiled(each.algorithm) or kernels.refusal(each.algorithm) for each in self.members
        )

    @property
    def is_fast(self) -> bool:
        return all(kernels.compiled(member.algorithm) for member in self.members)

    def compile(self) -> None:
        """Make `advance` fast. It gives the same bits before and after."""
        for member in self.members:
            member.compile()

    def advance(self, steps: int) -> None:
        """Take this many steps in every lane that has not reached its last mark."""
        if not self.shared:
            self._advance(steps, [NO_TAPE] * len(self.members))
            return
        stretch = max(1, min(steps, LEAD_FRAMES // self.lanes))
        tapes = [np.empty((self.lanes, stretch), TAPE)] + [NO_TAPE] * (len(self.members) - 1)
        for done in range(0, steps, stretch):
            self._advance(min(stretch, steps - done), tapes)

    def record(self, steps: int) -> list[Tape]:
        """Advance, and return each learner's tape of those steps."""
        tapes = [np.empty((self.lanes, steps), TAPE) for _ in self.members]
        self._advance(steps, tapes, in_full=True)
        return tapes

    def _advance(self, steps: int, tapes: list[Tape], in_full: bool = False) -> None:
        for index, (member, tape) in enumerate(zip(self.members, tapes, strict=True)):
            member.advance(steps, tapes[0] if self.shared and index else NO_TAPE, tape, in_full)


def check_size(world: World, learners: Sequence[Learner]) -> int:
    """The bytes that one seed's learners take, if that is within the limit."""
    size = sum(bytes_per_run(world, learner.tables) for learner in learners)
    if size > MAX_TEAM_BYTES:
        raise InputError(
            f"These learners' tables would take {size / 2**30:.1f} GB on this level, and the limit is "
            f"{MAX_TEAM_BYTES // 2**30} GB. Use fewer learners or fewer tables."
        )
    return size


def gauge_for(world: World, solution: Solution | None, axis: int, marks: NDArray[np.int64]) -> Gauge:
    """Sample at `marks`, against the solution if there is one."""
    entries, states = world.entries, world.states
    return Gauge(
        axis=axis,
        marks=marks,
        mark_count=len(marks),
        samples=None,
        states=states,
        true_q=_finite(solution.q) if solution else np.zeros(entries),
        true_values=_finite(solution.values) if solution else np.zeros(states),
        suboptimal=(~solution.optimal).astype(np.uint8) if solution else np.zeros(entries, np.uint8),
        measured=solution.reachable.astype(np.uint8) if solution else np.zeros(states, np.uint8),
    )


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """A state that cannot be reached may have no finite value. It is never measured."""
    return np.where(np.isfinite(values), values, 0.0)
