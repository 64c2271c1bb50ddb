"""The run on screen and the moves that can be made in it, apart from any key or widget."""

import time

from tui_dq.app.playground.driver import Job
from tui_dq.drawing.spacing import clamp
from tui_dq.runs.run import Run
from tui_dq.text.narration import Phase

FULL_SPEED = 0
SPEEDS = (1, 2, 5, 10, 30, 100, 1_000, 10_000, 100_000, 1_000_000, FULL_SPEED)  # in steps a second
FRAME_SECONDS = 1 / 30
PHASE_SECONDS = 2.0


class Session:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.speed = 10
        self.is_slow = False
        self._phase, self._phase_step = Phase.WRITE, 0

    @property
    def phase(self) -> Phase | None:
        """How much of the latest update slow mode has shown. One reached in any other way is whole."""
        phase = self._phase if self._phase_step == self.run.step > 0 else Phase.WRITE
        return phase if self.is_slow or phase < Phase.WRITE else None

    def hold_at(self, phase: Phase) -> None:
        """Show the latest update only as far as this."""
        self._phase, self._phase_step = phase, self.run.step

    def toggle_slow(self) -> None:
        self.is_slow = not self.is_slow
        self.hold_at(Phase.WRITE)

    def step(self) -> None:
        """Go on by one update, or in slow mode by one phase."""
        if self.phase is not None and self.phase < Phase.WRITE:
            self._phase = Phase(self.phase + 1)
        else:
            self.begin_step()

    def begin_step(self) -> None:
        self.run.step_once()
        self.hold_at(Phase.ACT if self.is_slow else Phase.WRITE)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[clamp(SPEEDS.index(self.speed) + notches, 0, len(SPEEDS) - 1)]

    def play(self) -> Job:
        owed, last = 1.0, time.perf_counter()
        while True:
            now, pace = time.perf_counter(), self.run.pace
            if self.is_slow:
                self.step()
                yield PHASE_SECONDS
                owed, last = 1.0, time.perf_counter()
                continue
            # Steps that the engine was too slow for are dropped, not made up for later.
            owed = (
                pace.steps if self.speed == FULL_SPEED else min(owed + (now - last) * self.speed, pace.steps)
            )
            steps = int(owed)
            self.run.approach(self.run.step + steps)
            owed, last = owed - steps, now
            wait = 0.0 if self.speed == FULL_SPEED else max((1 - owed) / self.speed, FRAME_SECONDS)
            yield max(wait - (time.perf_counter() - now), 0.0)
