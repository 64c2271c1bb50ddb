"""Sizes slices of work so that each takes a moment, interpreted or compiled, on any machine."""

SLICE_SECONDS = 0.02
FEWEST_STEPS = 64


class Pace:
    def __init__(self) -> None:
        self.steps = FEWEST_STEPS

    def note(self, steps: int, seconds: float) -> None:
        """Learn from how long some steps took, unless they were too few to tell."""
        if steps >= self.steps // 4 or seconds > SLICE_SECONDS:
            fitting = steps * SLICE_SECONDS / max(seconds, 1e-6)
            self.steps = int(max(FEWEST_STEPS, min(fitting, 8 * self.steps)))
