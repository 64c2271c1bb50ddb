"""One seed's run. It is a pure function of level and settings, so any step can be reached by replay."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.learning.loop import Tape
from tui_dq.learning.memory import EPISODES, REWARDED, SQUARED_ERROR, STATE, STEP, TALLIES, Memory
from tui_dq.runs.checkpoints import Checkpoints
from tui_dq.runs.curves import MAX_STEP, RUN_MARKS, Extent, Floats, curves_of, points_until, root_mean_square
from tui_dq.runs.record import Record
from tui_dq.runs.settings import Settings
from tui_dq.runs.stepper import Stepper
from tui_dq.runs.team import Team, check_size, gauge_for
from tui_dq.solver import Solution
from tui_dq.world.world import World

RECORDED = 16  # After any jump, this many of the latest steps have records.
RUN_UP = 128  # The bookmark is left this far behind a jump's end, so that stepping back is cheap.
WORTH_COMPILING = 20_000


def check_step(step: int) -> None:
    if not 0 <= step <= MAX_STEP:
        raise InputError(f"There is no step {step:,}. Steps go from 0 to {MAX_STEP:,}.")


class Run:
    def __init__(self, world: World, settings: Settings, solution: Solution | None = None) -> None:
        """With a solution, the run also measures its errors against Q*."""
        self.world, self.settings, self.solution = world, settings, solution
        self.learners = settings.learners_on(world.level)
        self.gamma = self.learners[0].gamma
        self.checkpoints = Checkpoints(check_size(world, self.learners))
        self.recent: deque[tuple[Record, ...]] = deque(maxlen=4 * RECORDED)
        self._extent = Extent.of(world, solution)
        gauge = gauge_for(world, solution, STEP, RUN_MARKS)
        self.team = Team(world, self.learners, settings.experience == "shared", gauge, [settings.seed])
        self._steppers = [Stepper(member) for member in self.team.members]
        self._memories = [member.memory for member in self.team.members]

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self._tally(0, STEP)

    @property
    def moment(self) -> object:
        """Equal for two runs in one world only when their tables are."""
        return self.settings, self.step

    @property
    def records(self) -> tuple[Record, ...]:
        """Each learner's latest update."""
        return self.recent[-1] if self.recent else ()

    def tables(self, learner: int) -> Floats:
        """A learner's values by entry and table: a live view, not a copy."""
        return self.team.members[learner].values[0]  # type: ignore[no-any-return]

    def update_counts(self, learner: int) -> NDArray[np.int64]:
        return self._memories[learner].updates.reshape(self.world.entries, -1)  # type: ignore[no-any-return]

    def position(self, learner: int) -> int:
        return self._tally(learner, STATE)

    def episodes(self, learner: int) -> int:
        """The number of episodes finished."""
        return self._tally(learner, EPISODES)

    def has_seen_reward(self, learner: int) -> bool:
        return self._tally(learner, REWARDED) > 0

    def start_value(self, learner: int) -> float:
        return self._steppers[learner].start_value()

    def error(self, learner: int) -> float | None:
        """The root mean square distance from Q*, at the latest point of the curves."""
        if self._extent is None:
            return None
        return float(root_mean_square(self._memories[learner].totals[0, SQUARED_ERROR], self._extent))

    def tosses(self, learner: int) -> list[int]:
        """How often the coin has named each table."""
        return list(self._steppers[learner].memory.tally[TALLIES:])

    def curves(self, learner: int, window: int = 1) -> tuple[NDArray[np.int64], dict[str, Floats]]:
        """The steps at which the curves so far have points, and the curves."""
        points = points_until(self.step)
        return RUN_MARKS[points], curves_of(
            self.team.members[learner].samples[0][:, points], self._extent, window
        )

    def step_once(self) -> tuple[Record, ...]:
        """Let every learner take one action and make one update."""
        first = self._steppers[0].step(None)
        lead = first.move if self.team.shared else None
        records = (first, *(stepper.step(lead) for stepper in self._steppers[1:]))
        self.recent.append(records)
        self._arrive()
        return records

    def go_to(self, step: int) -> None:
        """Go forwards or back to a step, compiling first if it is far."""
        if self.distance_to(step) > WORTH_COMPILING:
            self.team.compile()
        while not self.is_at(step):
            self.approach(step, 2**22)

    def is_at(self, step: int) -> bool:
        return self.step == step and len(self.recent) >= min(step, RECORDED)

    def distance_to(self, step: int) -> int:
        """About how many steps must be taken to get there."""
        check_step(step)
        return step - max(self.checkpoints.latest(step)[0], self.step if self.step <= step else 0)

    def approach(self, step: int, budget: int) -> None:
        """Go towards a step, taking about `budget` steps at most."""
        self.checkpoints.reach(step)
        kept = [records for records in self.recent if records[0].step <= step]
        has_records = len(kept) >= min(step, RECORDED) and (not kept or kept[-1][0].step == step)
        arrival = step if has_records else max(step - RECORDED, 0)
        goes_on = self.step < step and len(self.recent) + step - self.step >= min(step, RECORDED)
        if (self.step > arrival and not goes_on) or self.checkpoints.latest(arrival)[0] > self.step:
            rewound = self.step > arrival
            self._restore(arrival)
            if rewound and self.step < arrival - 2 * RUN_UP < self.step + budget:
                self.skip(arrival - RUN_UP - self.step)
                self.bookmark()
        self.skip(min(arrival - self.step, budget))
        if has_records and self.step == step:
            self.recent.clear()
            self.recent.extend(kept)
        while arrival <= self.step < step:
            self.step_once()

    def skip(self, steps: int) -> None:
        """Take steps without keeping records."""
        end = self.step + steps
        while self.step < end:
            self.team.advance(self._next_stop(end) - self.step)
            self.recent.clear()
            self._arrive()

    def tape(self, steps: int) -> list[Tape]:
        """Take steps, and return each learner's tape of them."""
        end, stretches = self.step + steps, []
        while self.step < end:
            stretches.append(self.team.record(self._next_stop(end) - self.step))
            self.recent.clear()
            self._arrive()
        return [np.concatenate(tapes, axis=1)[0] for tapes in zip(*stretches, strict=True)]

    def refill_records(self) -> None:
        """After a move was given up half way, take the few steps that give the latest ones records."""
        while not self.is_at(self.step):
            self.step_once()

    def bookmark(self) -> None:
        """Make it cheap to come back to this step."""
        self.checkpoints.bookmark(self.step, self._memories)

    def _next_stop(self, end: int) -> int:
        return min(end, self.checkpoints.next_due(self.step))

    def _arrive(self) -> None:
        self.checkpoints.offer(self.step, self._memories)

    def _restore(self, step: int) -> None:
        """Return to the last checkpoint at or before a step."""
        _, snapshot = self.checkpoints.latest(step)
        for index, member in enumerate(self.team.members):
            saved: Memory = snapshot[index] if snapshot else member.fresh_memory([self.settings.seed])
            for array, source in zip(member.memory, saved, strict=True):
                array[:] = source
        self.recent.clear()

    def _tally(self, learner: int, slot: int) -> int:
        count: int = self._steppers[learner].memory.tally[slot]
        return count
