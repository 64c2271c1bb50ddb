"""Takes one seed's learners to any step: forwards by stepping, backwards by replay from a checkpoint."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.log import TransitionLog
from tui_dq.learning.state import NONE
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.runs.batch import NO_SHARES, Batch, Request, advance_in_parallel, advance_together
from tui_dq.runs.events import Change, Drive, Event, ForceCoin, SetValue, after_change
from tui_dq.runs.record import Record
from tui_dq.world.world import World

SLICE_SECONDS = 0.02
FEWEST_STEPS = 64
RECORDED = 16  # After any jump, this many of the latest steps have records.
BOOKMARK_LAG = 128  # The bookmark is left this many steps before a jump's end, to make stepping back cheap.
WORTH_THREADS = 2**16  # From this many steps in one slice, each learner is replayed on its own core.
BUDGET_BYTES = 200 * 2**20  # for all checkpoints
MOST_CHECKPOINTS = 512
BYTES_PER_STEP = 32  # Copying this much takes less time than a step, so checkpoints add little to a run.


class Pace:
    """How many steps fit in one time slice, as measured so far."""

    def __init__(self) -> None:
        self.steps = FEWEST_STEPS

    def note(self, steps: int, seconds: float) -> None:
        """Update the estimate from how long some steps took, unless they were too few to tell."""
        if steps >= self.steps // 4 or seconds > SLICE_SECONDS:
            fitting = steps * SLICE_SECONDS / max(seconds, 1e-6)
            self.steps = int(max(FEWEST_STEPS, min(fitting, 8 * self.steps)))


class Checkpoint:
    """Each learner's state and metrics at one step."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self.episodes = [batch.first.state.position.episodes for batch in batches]
        self._copies = [array.copy() for batch in batches for array in batch.arrays]

    def restore(self, batches: Sequence[Batch]) -> None:
        arrays = [array for batch in batches for array in batch.arrays]
        for array, copy in zip(arrays, self._copies, strict=True):
            array[:] = copy


class Checkpoints:
    """Evenly spaced checkpoints, thinned as the run grows, and one more, the bookmark, at any step."""

    def __init__(self, bytes_each: int) -> None:
        # How many fit besides the bookmark. It is -1 if not even the bookmark fits.
        self._room = min(MOST_CHECKPOINTS, BUDGET_BYTES // bytes_each - 1)
        self.spacing = 1 << max(5, (bytes_each // BYTES_PER_STEP).bit_length())
        self._saved: dict[int, Checkpoint] = {}
        self._bookmark: dict[int, Checkpoint] = {}

    def thin_for(self, step: int) -> None:
        """Space the checkpoints so that the budget covers a run this long."""
        if step // self.spacing > max(self._room, 0):
            while step // self.spacing > max(self._room, 0):
                self.spacing *= 2
            self._saved = {at: saved for at, saved in self._saved.items() if at % self.spacing == 0}

    def next_due(self, step: int) -> int:
        return step - step % self.spacing + self.spacing

    def offer(self, step: int, batches: Sequence[Batch]) -> None:
        """Keep a copy, if a checkpoint is due at this step."""
        if step % self.spacing == 0 and step not in self._saved:
            self.thin_for(step)
            if step % self.spacing == 0:
                self._saved[step] = Checkpoint(batches)

    def bookmark(self, step: int, batches: Sequence[Batch]) -> None:
        """Keep a copy at this step, in place of the last bookmark."""
        if self._room >= 0 and step > 0 and self.latest(step)[0] != step:
            self._bookmark.clear()  # first, so that two are never held
            self._bookmark[step] = Checkpoint(batches)

    def latest(self, step: int) -> tuple[int, Checkpoint | None]:
        """The last checkpoint at or before a step. Step 0 needs none."""
        at = step - step % self.spacing
        if at not in self._saved:
            at = max((each for each in self._saved if each <= step), default=0)
        for marked, checkpoint in self._bookmark.items():
            if at < marked <= step:
                return marked, checkpoint
        return at, self._saved.get(at)

    def last_before_episodes(self, learner: int, count: int) -> int:
        """The step of the last checkpoint at which a learner had finished fewer episodes, or 0."""
        held = self._saved | self._bookmark
        return max((at for at, saved in held.items() if saved.episodes[learner] < count), default=0)

    def forget_from(self, step: int) -> None:
        self._saved = {at: saved for at, saved in self._saved.items() if at < step}
        self._bookmark = {at: saved for at, saved in self._bookmark.items() if at < step}


class Replay:
    """Steps the learners, and applies each event at its step.

    At step s, the tables hold s updates and every value typed at a step up to s.
    """

    def __init__(
        self,
        world: World,
        batches: list[Batch],
        is_shared: bool,
        events: Sequence[Event],
        checkpoints: Checkpoints,
    ) -> None:
        """Each learner has a batch of one run, at step 0."""
        self.world, self.batches, self.is_shared, self.checkpoints = world, batches, is_shared, checkpoints
        self.recent: deque[tuple[Record, ...]] = deque(maxlen=4 * RECORDED)
        self.pace = Pace()
        self._bookmark_due = 0
        self._first_learners = [batch.learner for batch in batches]
        self._set_events(events)
        self._apply(self._events_at.get(0, ()))

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self.batches[0].first.state.position.steps

    def is_at(self, step: int) -> bool:
        """Whether it is at this step, with the latest steps' records."""
        return self.step == step and len(self.recent) >= min(step, RECORDED)

    def distance_to(self, step: int) -> int:
        """About how many steps must be taken to get there."""
        return step - max(self.checkpoints.latest(step)[0], self.step if self.step <= step else 0)

    def step_once(self) -> tuple[Record, ...]:
        records: list[Record] = []
        with self._falling_back():
            for batch in self.batches:
                acting = records[0] if records and self.is_shared else None
                (action, coin), position = self._forced(batch), batch.first.state.position
                episode, is_driven = position.episodes + 1, action != NONE and not acting
                update = batch.step_once(acting.update.action if acting else action, coin)
                records.append(
                    Record(
                        self.world,
                        batch.learner,
                        position.steps,
                        episode,
                        update,
                        acting,
                        is_driven,
                        coin != NONE,
                    )
                )
        self.recent.append(tuple(records))
        self._arrive()
        return self.recent[-1]

    def approach(self, step: int, budget: int | None = None) -> None:
        """Move towards a step, taking about `budget` steps at most. The default is one time slice's worth."""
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

    def seek(self, step: int, budget: int | None = None, moves_bookmark: bool = True) -> None:
        """Like `approach`, but keeping no records."""
        budget = budget or self.pace.steps
        if (goes_back := self.step > step) or self.checkpoints.latest(step)[0] > self.step:
            self._restore(step)
        if moves_bookmark and step - self.step > 2 * BOOKMARK_LAG + (0 if goes_back else budget):
            self._bookmark_due = step - BOOKMARK_LAG
        end = min(step, self.step + budget)
        self.checkpoints.thin_for(end)  # Not `step`: a far jump that is given up must not thin them.
        if self.step < self._bookmark_due <= end:
            self.skip(self._bookmark_due - self.step)
            self.bookmark()
            self._bookmark_due = 0
        self.skip(end - self.step)

    def skip(self, steps: int) -> None:
        """Take steps without keeping records."""
        for length in self._stretches(steps):
            if self._is_forced:
                self.step_once()
            else:
                with self._falling_back():
                    if length >= WORTH_THREADS and not self.is_shared:
                        advance_in_parallel(self.batches, length)
                    else:
                        advance_together(self.batches, self.is_shared, length)
                self._arrive()

    def log(self, steps: int, shares: Sequence[NDArray[np.float64]] = ()) -> list[TransitionLog]:
        """Take steps, and return each learner's log of them. Any arrays of `shares` are filled in too."""
        logs, begin = [batch.new_log(steps) for batch in self.batches], self.step
        for length in self._stretches(steps):
            done, forced = self.step - begin, [self._forced(batch) for batch in self.batches]
            actions, its_shares = None, iter(shares)
            with self._falling_back():
                for batch, log, (action, coin) in zip(self.batches, logs, forced, strict=True):
                    if actions is None or not self.is_shared:
                        actions = np.full((1, length), action, np.int32)
                    batch.advance(
                        Request(length, actions, coin, log[:, done:], next(its_shares, NO_SHARES)[done:])
                    )
            self._arrive()
        return [log[0] for log in logs]

    def bookmark(self) -> None:
        """Make it cheap to come back to this step."""
        self.checkpoints.bookmark(self.step, self.batches)

    def add_event(self, event: Event) -> None:
        """Add an event at the present step, and drop all later ones."""

        def stays(other: Event) -> bool:
            is_replaced = type(other) is type(event) and isinstance(event, Drive | ForceCoin)
            return other.step < event.step or (other.step == event.step and not is_replaced)

        self._set_events([*filter(stays, self.events), event])
        self.checkpoints.forget_from(self.step)
        self._apply([event])

    def remove_event(self, index: int) -> None:
        """Drop an event. If it was in the past, the replay falls back to before it."""
        step = self.events[index].step
        self._set_events(self.events[:index] + self.events[index + 1 :])
        self.checkpoints.forget_from(step)
        if step <= self.step:
            self._restore(step)

    def _stretches(self, steps: int) -> Iterator[int]:
        """Split the steps into lengths that end at each event and checkpoint. A forced step stands alone."""
        end, began = self.step + steps, time.perf_counter()
        while self.step < end:
            upcoming = bisect_right(self._event_steps, self.step)
            stop = min(end, self.checkpoints.next_due(self.step), *self._event_steps[upcoming : upcoming + 1])
            yield 1 if self._is_forced else stop - self.step
            self.recent.clear()
        self.pace.note(steps, time.perf_counter() - began)

    @contextmanager
    def _falling_back(self) -> Iterator[None]:
        """If one learner's rule fails, others may be ahead of it. Bring them all to the step before."""
        try:
            yield
        except RuleError as error:
            self._restore(error.step - 1)
            while not self.is_at(error.step - 1):
                self.approach(error.step - 1)
            raise

    def _set_events(self, events: Sequence[Event]) -> None:
        self.events = tuple(sorted(events, key=lambda event: event.step))
        self._events_at: dict[int, list[Event]] = {}
        for event in self.events:
            self._events_at.setdefault(event.step, []).append(event)
        self._event_steps = list(self._events_at)
        self._changes = [event for event in self.events if isinstance(event, Change)]

    @property
    def _is_forced(self) -> bool:
        return any(isinstance(event, Drive | ForceCoin) for event in self._events_at.get(self.step, ()))

    def _forced(self, batch: Batch) -> tuple[int, int]:
        """The action and the table that a learner's next step must use, or NONE."""
        action = table = NONE
        position = batch.first.state.position
        for event in self._events_at.get(position.steps, ()):
            if isinstance(event, Drive):
                action = _index_in(self.world.action_names(position.state), event.action)
            elif isinstance(event, ForceCoin):
                table = _index_in(list(batch.learner.table_names), event.table)
        return action, table

    def _arrive(self) -> None:
        """Apply the events of the step just reached, and keep a checkpoint if one is due."""
        step = self.step
        self._apply(self._events_at.get(step, ()))
        self.checkpoints.offer(step, self.batches)

    def _apply(self, events: Sequence[Event]) -> None:
        for event in events:
            for batch in self.batches:
                if isinstance(event, Change):
                    batch.change(after_change(batch.learner, event))
                elif isinstance(event, SetValue) and event.learner == batch.learner.label:
                    state = self.world.state_of(event.cell)
                    assert state is not None  # `check_event` has refused any other.
                    action = self.world.action_names(state).index(event.action)
                    batch.set_value(state, action, batch.learner.table_names.index(event.table), event.value)

    def _restore(self, step: int) -> None:
        """Return to the last checkpoint at or before a step."""
        at, checkpoint = self.checkpoints.latest(step)
        changes = [change for change in self._changes if checkpoint and change.step <= at]
        for batch, first_learner in zip(self.batches, self._first_learners, strict=True):
            batch.change(reduce(after_change, changes, first_learner))
        if checkpoint:
            checkpoint.restore(self.batches)
        else:
            for batch in self.batches:
                batch.reset()
            self._apply(self._events_at.get(0, ()))
        self.recent.clear()


def _index_in(names: Sequence[str], name: str) -> int:
    return names.index(name) if name in names else NONE
