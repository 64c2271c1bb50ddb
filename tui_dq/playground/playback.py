"""How a run moves: forwards at a speed or by phases, and back to where a jump began."""

from collections.abc import Callable
from typing import NamedTuple

from tui_dq.playground.jobs import Command, Work
from tui_dq.runs.narration import Phase
from tui_dq.runs.run import Run

FULL_SPEED = 0
SPEEDS = (1, 2, 5, 10, 30, 100, 1_000, 10_000, 100_000, 1_000_000, FULL_SPEED)  # in steps a second
FRAME_SECONDS = 1 / 30
PHASE_SECONDS = 2.0


class Playback:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.is_slow = False
        self._speed = 10
        self._phase, self._phase_step = Phase.WRITE, 0

    def phase(self, run: Run) -> Phase | None:
        """The last phase shown of the latest update, or None if it is whole and slow mode is off."""
        phase = self._phase if self._phase_step == run.step > 0 else Phase.WRITE
        return phase if self.is_slow or phase < Phase.WRITE else None

    def pace_in_words(self) -> str:
        if self.is_slow:
            return "slow mode"
        return "full speed" if self._speed == FULL_SPEED else f"{self._speed:,}/s"

    def hold_at(self, run: Run, phase: Phase) -> None:
        """Show the latest update only as far as this."""
        self._phase, self._phase_step = phase, run.step

    def toggle_slow(self, run: Run) -> None:
        self.is_slow = not self.is_slow
        self.hold_at(run, Phase.WRITE)

    def step(self, run: Run) -> None:
        """Go on by one update, or in slow mode by one phase."""
        if (phase := self.phase(run)) is not None and phase < Phase.WRITE:
            self._phase = Phase(phase + 1)
        else:
            self.begin_step(run)

    def begin_step(self, run: Run) -> None:
        run.step_once()
        self.hold_at(run, Phase.ACT if self.is_slow else Phase.WRITE)

    def change_speed(self, notches: int) -> None:
        self._speed = SPEEDS[min(max(SPEEDS.index(self._speed) + notches, 0), len(SPEEDS) - 1)]

    def play(self, run: Run) -> Work:
        """Play for ever. Call it again when the speed or the mode changes."""
        while self.is_slow:
            self.step(run)
            yield PHASE_SECONDS
        while self._speed == FULL_SPEED:
            run.approach(run.step + run.pace.steps)
            yield None
        owed, last = 1.0, self._now()
        while True:
            now = self._now()
            # Steps that the engine was too slow for are dropped, not made up for later.
            owed = min(owed + (now - last) * self._speed, run.pace.steps)
            steps = int(owed)
            run.approach(run.step + steps)
            owed, last = owed - steps, now
            yield max((1 - owed) / self._speed, FRAME_SECONDS) - (self._now() - now)


class Origin(NamedTuple):
    step: int
    on_return: Command | None = None


class Jumps:
    """The steps that jumps and searches started from, the latest last."""

    def __init__(self) -> None:
        self._origins: list[Origin] = []

    def leave(self, step: int, on_return: Command | None = None) -> None:
        self._origins.append(Origin(step, on_return))

    def come_back(self, step: int) -> Origin | None:
        """Where the latest jump came from. A search that found nothing went nowhere, and is passed over."""
        while self._origins[-1:] == [Origin(step)]:
            self._origins.pop()
        return self._origins.pop() if self._origins else None
