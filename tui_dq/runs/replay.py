"""Takes one seed's learners to any step: forwards by stepping, backwards by replay from a checkpoint."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NoReturn, TypeVar

import numpy as np

from tui_dq.learning.guarding import RuleError
from tui_dq.learning.learner import Learner
from tui_dq.learning.memory import STEP
from tui_dq.learning.tape import NO_TAPE, TAPE, Tape
from tui_dq.runs.checkpoints import Checkpoints
from tui_dq.runs.events import Change, Drive, Event, ForceCoin, SetValue, after_change
from tui_dq.runs.pace import Pace
from tui_dq.runs.record import Record
from tui_dq.runs.stepper import Stepper
from tui_dq.runs.team import Team

Result = TypeVar("Result")
RECORDED = 16  # After any jump, this many of the latest steps have records.
RUN_UP = 128  # The bookmark is left this far behind a jump's end, so that stepping back is cheap.
RUN_UPS_PER_GAP = 1024  # Or further, where checkpoints are so far apart that passing it means a wait.


class Replay:
    """At step s, the tables hold s updates and every value typed at a step up to s."""

    def __init__(self, team: Team, seed: int, events: Sequence[Event], checkpoints: Checkpoints) -> None:
        self.team, self.checkpoints, self._seed = team, checkpoints, seed
        self.steppers = [Stepper(member) for member in team.members]
        self.recent: deque[tuple[Record, ...]] = deque(maxlen=4 * RECORDED)
        self.pace = Pace()
        self._bookmark_due = 0
        self._first_learners: list[Learner] = [member.learner for member in team.members]
        self._memories = [member.memory for member in team.members]
        self._index(events)
        self._apply(self._events_at.get(0, ()))

    @property
    def step(self) -> int:
        """The number of steps taken."""
        step: int = self.steppers[0].memory.tally[STEP]
        return step

    def is_at(self, step: int) -> bool:
        return self.step == step and len(self.recent) >= min(step, RECORDED)

    def distance_to(self, step: int) -> int:
        """About how many steps must be taken to get there."""
        return step - max(self.checkpoints.latest(step)[0], self.step if self.step <= step else 0)

    def step_once(self, tapes: list[Tape] | None = None) -> tuple[Record, ...]:
        (action, table), tapes = self._forced(), tapes or [NO_TAPE] * len(self.steppers)
        try:
            first = self.steppers[0].step(None, action, table, tapes[0])
            lead = first.move if self.team.shared else None
            others = zip(self.steppers[1:], tapes[1:], strict=True)
            records = (first, *(stepper.step(lead, action, table, tape) for stepper, tape in others))
        except RuleError as error:
            self._fall_back(error)
        self.recent.append(records)
        self._arrive()
        return records

    def approach(self, step: int, budget: int | None = None) -> None:
        """Go towards a step, by about `budget` steps at most, or for a moment."""
        kept = [records for records in self.recent if records[0].step <= step]
        has_records = len(kept) >= min(step, RECORDED) and (not kept or kept[-1][0].step == step)
        goes_on = self.step < step and len(self.recent) + step - self.step >= min(step, RECORDED)
        arrival = step if has_records else max(step - RECORDED, self.step if goes_on else 0)
        self.seek(arrival, budget)
        if has_records and self.step == step:
            self.recent.clear()
            self.recent.extend(kept)
        while arrival <= self.step < step:
            self.step_once()

    def seek(self, step: int, budget: int | None = None) -> None:
        """Like `approach`, but keeping no records."""
        budget = budget or self.pace.steps
        if (goes_back := self.step > step) or self.checkpoints.latest(step)[0] > self.step:
            self._restore(step)
        run_up = max(RUN_UP, min(step, self.checkpoints.spacing) // RUN_UPS_PER_GAP)
        if step - self.step > 2 * run_up + (0 if goes_back else budget):
            self._bookmark_due = step - run_up
        end = min(step, self.step + budget)
        self.checkpoints.reach(end)  # Not `step`: a far jump that is given up must not thin them.
        if self.step < self._bookmark_due <= end:
            self.skip(self._bookmark_due - self.step)
            self.bookmark()
            self._bookmark_due = 0
        self.skip(end - self.step)

    def skip(self, steps: int) -> None:
        """Take steps without keeping records."""
        end, began = self.step + steps, time.perf_counter()
        while self.step < end:
            if self._forced() == (None, None):
                self._attempt(self.team.advance, self._next_stop(end) - self.step)
                self._arrive()
            else:
                self.step_once()
            self.recent.clear()
        self.pace.note(steps, time.perf_counter() - began)

    def tape(self, steps: int) -> list[Tape]:
        """Take steps, and return each learner's tape of them."""
        end, stretches, began = self.step + steps, [], time.perf_counter()
        while self.step < end:
            if self._forced() == (None, None):
                stretches.append(self._attempt(self.team.record, self._next_stop(end) - self.step))
                self._arrive()
            else:
                stretches.append([np.empty((1, 1), TAPE) for _ in self.steppers])
                self.step_once(stretches[-1])
            self.recent.clear()
        tapes = [np.concatenate(tapes, axis=1)[0] for tapes in zip(*stretches, strict=True)]
        self.pace.note(steps, time.perf_counter() - began)
        return tapes

    def bookmark(self) -> None:
        """Make it cheap to come back to this step."""
        self.checkpoints.bookmark(self.step, self._memories)

    def add_event(self, event: Event) -> None:
        """Add an event at the present step, and drop all later ones."""

        def stays(other: Event) -> bool:
            is_replaced = type(other) is type(event) and isinstance(event, Drive | ForceCoin)
            return other.step < event.step or (other.step == event.step and not is_replaced)

        self._index([*filter(stays, self.events), event])
        self.checkpoints.forget_from(self.step)
        self._apply([event])

    def remove_event(self, index: int) -> None:
        """Drop an event. If it was in the past, the replay falls back to before it."""
        step = self.events[index].step
        self._index(self.events[:index] + self.events[index + 1 :])
        self.checkpoints.forget_from(step)
        if step <= self.step:
            self._restore(step)

    def _attempt(self, advance: Callable[[int], Result], steps: int) -> Result:
        try:
            return advance(steps)
        except RuleError as error:
            self._fall_back(error)

    def _fall_back(self, error: RuleError) -> NoReturn:
        """One learner's rule failed, with others ahead of it. Bring them all to the step before."""
        self._restore(error.step - 1)
        while not self.is_at(error.step - 1):
            self.approach(error.step - 1)
        raise error

    def _index(self, events: Sequence[Event]) -> None:
        self.events = tuple(sorted(events, key=lambda event: event.step))
        self._events_at: dict[int, list[Event]] = {}
        for event in self.events:
            self._events_at.setdefault(event.step, []).append(event)
        self._event_steps = list(self._events_at)
        self._changes = [event for event in self.events if isinstance(event, Change)]

    def _forced(self) -> tuple[str | None, str | None]:
        """The action and the table that the next step must use, if any."""
        action = table = None
        for event in self._events_at.get(self.step, ()):
            action = event.action if isinstance(event, Drive) else action
            table = event.table if isinstance(event, ForceCoin) else table
        return action, table

    def _next_stop(self, end: int) -> int:
        upcoming = bisect_right(self._event_steps, self.step)
        return min(end, self.checkpoints.next_due(self.step), *self._event_steps[upcoming : upcoming + 1])

    def _arrive(self) -> None:
        step = self.step
        self._apply(self._events_at.get(step, ()))
        self.checkpoints.offer(step, self._memories)

    def _apply(self, events: Sequence[Event]) -> None:
        for event in events:
            for stepper in self.steppers:
                if isinstance(event, Change):
                    stepper.become(after_change(stepper.member.learner, event))
                elif isinstance(event, SetValue) and event.learner == stepper.member.learner.label:
                    stepper.set_value(event)

    def _restore(self, step: int) -> None:
        """Return to the last checkpoint at or before a step."""
        at, snapshot = self.checkpoints.latest(step)
        changes = [change for change in self._changes if snapshot and change.step <= at]
        for index, stepper in enumerate(self.steppers):
            stepper.become(reduce(after_change, changes, self._first_learners[index]))
            saved = snapshot[index] if snapshot else stepper.member.fresh_memory([self._seed])
            for array, source in zip(stepper.member.memory, saved, strict=True):
                array[:] = source
        if not snapshot:
            self._apply(self._events_at.get(0, ()))
        self.recent.clear()
