"""Copies of the learners' states at some past steps, within a fixed budget."""

from collections.abc import Callable, Sequence
from typing import Any

from tui_dq.runs.batch import Batch, Snapshot

BUDGET_BYTES = 200 * 2**20
MOST = 512
BYTES_PER_STEP = 64  # Copying this much takes less time than a step, so checkpoints hardly slow a run.

Checkpoint = list[Snapshot]  # by learner


class Checkpoints:
    """Evenly spaced checkpoints, thinned as the run grows, and one bookmark close behind the present."""

    def __init__(self, snapshot_bytes: int) -> None:
        self._room = min(MOST, BUDGET_BYTES // snapshot_bytes - 1)
        self.spacing = 1 << max(5, (snapshot_bytes // BYTES_PER_STEP).bit_length())
        self._saved: dict[int, Checkpoint] = {}
        self._bookmark: dict[int, Checkpoint] = {}

    @property
    def nbytes(self) -> int:
        checkpoints: Any = [*self._saved.values(), *self._bookmark.values()]
        return sum(
            array.nbytes
            for each in checkpoints
            for state, metrics in each
            for array in (*state, *metrics)
            if array is not None
        )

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
                self._saved[step] = [batch.snapshot() for batch in batches]

    def bookmark(self, step: int, batches: Sequence[Batch]) -> None:
        if self._room >= 0 and step > 0 and self.latest(step)[0] != step:
            self._bookmark.clear()  # first, so that two are never held
            self._bookmark[step] = [batch.snapshot() for batch in batches]

    def latest(self, step: int) -> tuple[int, Checkpoint | None]:
        """The last checkpoint at or before a step. Step 0 needs none."""
        at = step - step % self.spacing
        if at not in self._saved:
            at = max((each for each in self._saved if each <= step), default=0)
        for marked, snapshot in self._bookmark.items():
            if at < marked <= step:
                return marked, snapshot
        return at, self._saved.get(at)

    def last_where(self, holds: Callable[[Checkpoint], bool]) -> int:
        """The step of the last checkpoint of which something is true, or 0."""
        return max((at for at, saved in (self._saved | self._bookmark).items() if holds(saved)), default=0)

    def forget_from(self, step: int) -> None:
        self._saved = {at: saved for at, saved in self._saved.items() if at < step}
        self._bookmark = {at: saved for at, saved in self._bookmark.items() if at < step}
