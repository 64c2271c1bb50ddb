"""Copies of the learners' states at some past steps, within a memory budget."""

from collections.abc import Sequence

from tui_dq.runs.batch import Batch

BUDGET_BYTES = 200 * 2**20
MOST = 512
BYTES_PER_STEP = 32  # Copying this much takes less time than a step, so checkpoints add little to a run.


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
        self._room = min(MOST, BUDGET_BYTES // bytes_each - 1)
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
