"""One seed's run. It is a pure function of level, settings and events, so any step can be reached again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.learning.gauge import Split
from tui_dq.learning.learner import Learner
from tui_dq.learning.memory import EPISODES, LUCK, REWARDED, SQUARED_ERROR, STATE, STEP, TALLIES
from tui_dq.runs.checkpoints import Checkpoints
from tui_dq.runs.curves import MAX_STEP, RUN_MARKS, Extent, Floats, curves_of, points_until, root_mean_square
from tui_dq.runs.events import MAX_EVENTS, Event, check_event
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.record import Record
from tui_dq.runs.replay import Replay
from tui_dq.runs.settings import DEFAULTS, Settings, checked, whole_number
from tui_dq.runs.team import Team, check_size, gauge_for
from tui_dq.solver import Solution

WORTH_COMPILING = 20_000


def check_step(step: int) -> None:
    if not 0 <= step <= MAX_STEP:
        raise InputError(f"There is no step {step:,}. Steps go from 0 to {MAX_STEP:,}.")


class Run:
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
        self._first_learners = checked(settings).learners_on(self.world.level)
        self.gamma = self._first_learners[0].gamma
        self._furthest = 0
        self.check_events(events)
        self._begin(solution, events)

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self.replay.step

    @property
    def furthest(self) -> int:
        """The last step that has been visited, or that has an event."""
        self._furthest = max(self._furthest, self.step)
        return max(self._furthest, *(event.step for event in self.events[-1:]), 0)

    @property
    def events(self) -> tuple[Event, ...]:
        return self.replay.events

    @property
    def team(self) -> Team:
        return self.replay.team

    @property
    def learners(self) -> list[Learner]:
        """With the settings that they have at this step."""
        return [member.learner for member in self.team.members]

    @property
    def moment(self) -> object:
        """Equal for two runs in one world only when their tables are."""
        return self.settings, self._first_learners, self.step, self.events

    @property
    def records(self) -> tuple[Record, ...]:
        """Each learner's latest update."""
        return self.replay.recent[-1] if self.replay.recent else ()

    def tables(self, learner: int) -> Floats:
        """A learner's values by entry and table: a live view, not a copy."""
        return self.team.members[learner].values[0, :]

    def update_counts(self, learner: int) -> NDArray[np.int64]:
        counts: NDArray[np.int64] = self.team.members[learner].memory.updates
        return counts.reshape(self.world.entries, -1)

    def position(self, learner: int) -> int:
        return self._tally(learner, STATE)

    def episodes(self, learner: int) -> int:
        """The number of episodes finished."""
        return self._tally(learner, EPISODES)

    def has_seen_reward(self, learner: int) -> bool:
        return self._tally(learner, REWARDED) > 0

    def start_value(self, learner: int) -> float:
        return self.replay.steppers[learner].start_value()

    def error(self, learner: int) -> float | None:
        """The root mean square distance from Q*, at the latest point of the curves."""
        if self._extent is None:
            return None
        return float(
            root_mean_square(self.team.members[learner].memory.totals[0, SQUARED_ERROR], self._extent)
        )

    def mean_split(self, learner: int) -> Split:
        """The parts of the targets' errors, as means over all steps so far."""
        totals = self.replay.steppers[learner].memory.totals[LUCK : LUCK + 3]
        return Split(*(total / max(self.step, 1) for total in totals))

    def tosses(self, learner: int) -> list[int]:
        """How often the coin has named each table."""
        return list(self.replay.steppers[learner].memory.tally[TALLIES:])

    def curves(self, learner: int, window: int = 1) -> tuple[NDArray[np.int64], dict[str, Floats]]:
        """The steps at which the curves so far have points, and the curves."""
        points = points_until(self.step)
        return RUN_MARKS[points], curves_of(
            self.team.members[learner].samples[0][:, points], self._extent, window
        )

    def step_once(self) -> tuple[Record, ...]:
        """Let every learner take one action and make one update."""
        return self.replay.step_once()

    def go_to(self, step: int) -> None:
        """Go forwards or back to a step, compiling first if it is far."""
        step = whole_number("The step", step)
        check_step(step)
        if self.replay.distance_to(step) > WORTH_COMPILING:
            self.team.compile()
        while not self.replay.is_at(step):
            self.approach(step)

    def approach(self, step: int, budget: int | None = None) -> None:
        """Go towards a step, by about `budget` steps at most, or for a moment."""
        self._furthest = self.furthest
        self.replay.approach(step, budget)

    def refill_records(self) -> None:
        """After a move was given up half way, take the few steps that give the latest ones records."""
        while not self.replay.is_at(self.step):
            self.step_once()

    def intervene(self, event: Event) -> None:
        """Add an event at the present step. It replaces the future, with any events there."""
        if event.step != self.step:
            raise InputError(f"The event is for step {event.step:,}, but the run is at step {self.step:,}.")
        self.check_events([event], len(self.events))
        self.replay.add_event(event)
        self._furthest = self.step

    def remove_event(self, index: int) -> None:
        """The run may fall back to an earlier step, from which it can go on again."""
        self._furthest = self.furthest
        self.replay.remove_event(index)

    def measure_against(self, solution: Solution) -> None:
        """Start again from step 0, since the curves need Q* from the first step on."""
        self._furthest = self.furthest
        self._begin(solution, self.events)

    def scout(self) -> Replay:
        """A second replay, to look through the past or the future while this one stays where it is."""
        self.replay.bookmark()
        team = self._team()
        for member, own in zip(team.members, self.team.members, strict=True):
            member.gauge = own.gauge  # The checkpoints that it adds need the samples that led to them.
        scout = Replay(team, self.settings.seed, self.events, self.replay.checkpoints)
        scout.pace.steps = max(scout.pace.steps, self.replay.pace.steps // 8)
        return scout

    def check_events(self, events: Sequence[Event], others: int = 0) -> None:
        if len(events) + others > MAX_EVENTS:
            raise InputError(f"A run can hold {MAX_EVENTS:,} events at most.")
        for event in events:
            check_event(event, self.world, self._first_learners, self.settings.experience == "shared")

    def _begin(self, solution: Solution | None, events: Sequence[Event]) -> None:
        if solution is not None:
            solution.check_is_for(self.world, self.gamma)
        self.solution, self._extent = solution, Extent.of(self.world, solution)
        checkpoints = Checkpoints(check_size(self.world, self._first_learners))
        self.replay = Replay(self._team(), self.settings.seed, events, checkpoints)

    def _team(self) -> Team:
        gauge = gauge_for(self.world, self.solution, STEP, RUN_MARKS)._replace(
            splits=self.solution is not None
        )
        return Team(
            self.world,
            self._first_learners,
            self.settings.experience == "shared",
            gauge,
            [self.settings.seed],
        )

    def _tally(self, learner: int, slot: int) -> int:
        count: int = self.replay.steppers[learner].memory.tally[slot]
        return count
