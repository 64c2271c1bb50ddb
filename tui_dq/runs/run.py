"""One seed's run. It is a pure function of level, settings and events, so any step can be reached again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.jit.kernels import LearningKernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.log import TransitionLog
from tui_dq.learning.metrics import Samples, Split, Totals
from tui_dq.learning.state import Position
from tui_dq.runs.batch import Batch, check_size, empty_samples, sampling_for
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.curves import MAX_STEP, RUN_POINTS, Extent, Floats, curves_of, points_until, root_mean_square
from tui_dq.runs.events import MAX_EVENTS, Event, check_event
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.record import Record
from tui_dq.runs.replay import Checkpoints, Pace, Replay
from tui_dq.runs.settings import DEFAULTS, Settings, checked, whole_number
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.world.arrays import read_only

WORTH_COMPILING = 20_000  # More steps than this are taken in compiled code.


def check_step(step: int) -> None:
    if not 0 <= step <= MAX_STEP:
        raise InputError(f"There is no step {step:,}. Steps go from 0 to {MAX_STEP:,}.")


class Run:
    """One or more learners on one world and one seed, at a step that can be moved forwards or back."""

    def __init__(
        self,
        world: WorldOrLevel,
        settings: Settings = DEFAULTS,
        solution: Solution | None = None,
        events: Sequence[Event] = (),
    ) -> None:
        """With a solution, the run also measures its errors against Q*."""
        self.world, self.settings = load(world), settings
        self.changed_rules = ""  # of a reopened run: a sentence on the rules that differ from the saved ones
        self.first_learners = checked(settings).learners_on(self.world)
        self.gamma = self.first_learners[0].gamma
        self.is_shared = settings.is_shared_by(self.first_learners)
        self._furthest = 0
        self.check_events(events)
        self._begin(solution, events)

    def __repr__(self) -> str:
        learners = ", ".join(learner.label for learner in self.learners)
        return f"<Run of {learners} on {self.world.name!r}: seed {self.settings.seed}, step {self.step:,}>"

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self._replay.step

    @property
    def furthest(self) -> int:
        """The last step that has been visited, or that has an event."""
        self._furthest = max(self._furthest, self.step)
        return max(self._furthest, *(event.step for event in self.events[-1:]), 0)

    @furthest.setter
    def furthest(self, step: int) -> None:
        self._furthest = step

    @property
    def events(self) -> tuple[Event, ...]:
        return self._replay.events

    @property
    def learners(self) -> list[Learner]:
        """With the settings that they have at this step."""
        return [batch.learner for batch in self._replay.batches]

    @property
    def moment(self) -> object:
        """A cache key: two runs in one world with equal keys have equal tables."""
        return self.settings, self.first_learners, self.step, self.events

    @property
    def records(self) -> tuple[Record, ...]:
        """Each learner's latest update."""
        return self._replay.recent[-1] if self._replay.recent else ()

    @property
    def recent(self) -> Sequence[tuple[Record, ...]]:
        """The records of the latest steps, oldest first."""
        return tuple(self._replay.recent)

    @property
    def pace(self) -> Pace:
        return self._replay.pace

    @property
    def kernels(self) -> list[LearningKernel]:
        """The kernel that each learner steps with, once it is compiled."""
        return [batch.kernel for batch in self._replay.batches]

    def tables(self, learner: int) -> Floats:
        """A learner's values by entry and table: a read-only view, which changes as the run moves."""
        return read_only(self._replay.batches[learner].values[0, :])

    def update_counts(self, learner: int) -> NDArray[np.int64]:
        counts: NDArray[np.int64] = self._replay.batches[learner].state.updates
        return read_only(counts.reshape(self.world.entries, -1))

    def position(self, learner: int) -> int:
        """The state that a learner is in."""
        return self._position(learner).state

    def episodes(self, learner: int) -> int:
        """The number of episodes finished."""
        return self._position(learner).episodes

    def has_seen_reward(self, learner: int) -> bool:
        return self._totals(learner).rewards_seen > 0

    def start_value(self, learner: int) -> float:
        return self._replay.batches[learner].start_value()

    def error(self, learner: int) -> float | None:
        """The root mean square distance from Q*, at the latest point of the curves."""
        if self._extent is None:
            return None
        return float(root_mean_square(self._totals(learner).squared_error, self._extent))

    def mean_split(self, learner: int) -> Split:
        """The parts of the targets' errors, as means over all steps so far."""
        totals, steps = self._totals(learner), max(self.step, 1)
        return Split(totals.luck / steps, totals.selection / steps, totals.lookup / steps)

    def tosses(self, learner: int) -> list[int]:
        """How often the coin has named each table."""
        return list(self._replay.batches[learner].first.metrics.coins)

    def curves(self, learner: int, window: int = 1) -> tuple[NDArray[np.int64], dict[str, Floats]]:
        """The steps at which the curves so far have points, and the curves."""
        points = points_until(self.step)
        samples = Samples(*(each[0, points] for each in self._replay.batches[learner].samples))
        curves = curves_of(samples, self._extent, window)
        return RUN_POINTS[points], {name: curve.values() for name, curve in curves}

    def is_at(self, step: int) -> bool:
        """Whether it is at this step, with the latest steps' records."""
        return self._replay.is_at(step)

    def distance_to(self, step: int) -> int:
        """About how many steps must be taken to get there."""
        return self._replay.distance_to(step)

    def step_once(self) -> tuple[Record, ...]:
        """Let every learner take one action and make one update."""
        return self._replay.step_once()

    def log(self, steps: int, shares: Sequence[Floats] = ()) -> list[TransitionLog]:
        """Take steps without records, and return each learner's log of them. See `Replay.log`."""
        return self._replay.log(steps, shares)

    def go_to(self, step: int) -> None:
        """Go forwards or back to a step, compiling first if it is far."""
        step = whole_number("The step", step)
        check_step(step)
        if self._replay.distance_to(step) > WORTH_COMPILING:
            compile_here(self.kernels)
        while not self._replay.is_at(step):
            self.approach(step)

    def approach(self, step: int, budget: int | None = None) -> None:
        """Move towards a step, taking about `budget` steps at most. The default is one time slice's worth."""
        self._furthest = self.furthest
        self._replay.approach(step, budget)

    def refill_records(self) -> None:
        """After a cancelled jump, take a few more steps, so that the latest steps have records."""
        while not self._replay.is_at(self.step):
            self.step_once()

    def intervene(self, event: Event) -> None:
        """Add an event at the present step. It replaces the future, with any events there."""
        if event.step != self.step:
            raise InputError(f"The event is for step {event.step:,}, but the run is at step {self.step:,}.")
        self.check_events([event], len(self.events))
        self._replay.add_event(event)
        self._furthest = self.step

    def remove_event(self, index: int) -> None:
        """The run may fall back to an earlier step, from which it can go on again."""
        self._furthest = self.furthest
        self._replay.remove_event(index)

    def measure_against(self, solution: Solution) -> None:
        """Start again from step 0, since the curves need Q* from the first step on."""
        self._furthest = self.furthest
        self._begin(solution, self.events)

    def fork(self) -> Replay:
        """A second replay, to look through the past or the future while this one stays where it is."""
        self._replay.bookmark()
        # It shares the samples, since the checkpoints that it adds need those that led to them.
        samples = [batch.samples for batch in self._replay.batches]
        return self._new_replay(self.events, self._replay.checkpoints, samples)

    def check_events(self, events: Sequence[Event], others: int = 0) -> None:
        if len(events) + others > MAX_EVENTS:
            raise InputError(f"A run can hold {MAX_EVENTS:,} events at most.")
        for event in events:
            check_event(event, self.world, self.first_learners, self.is_shared)

    def _begin(self, solution: Solution | None, events: Sequence[Event]) -> None:
        if solution is not None:
            solution.check_is_for(self.world, self.gamma)
        self.solution, self._extent = solution, Extent.of(self.world, solution)
        self._sampling = sampling_for(self.world, solution, RUN_POINTS)
        checkpoints = Checkpoints(check_size(self.world, self.first_learners))
        samples = [empty_samples(1, self._sampling) for _ in self.first_learners]
        self._replay = self._new_replay(events, checkpoints, samples)

    def _new_replay(
        self, events: Sequence[Event], checkpoints: Checkpoints, samples: list[Samples]
    ) -> Replay:
        batches = [
            Batch(self.world, learner, self._sampling, [self.settings.seed], is_detailed=True, samples=its)
            for learner, its in zip(self.first_learners, samples, strict=True)
        ]
        return Replay(self.world, batches, self.is_shared, events, checkpoints)

    def _position(self, learner: int) -> Position:
        return self._replay.batches[learner].first.state.position

    def _totals(self, learner: int) -> Totals:
        return self._replay.batches[learner].first.metrics.totals
