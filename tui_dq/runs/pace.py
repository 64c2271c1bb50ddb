"""Sizes slices of work so that each takes a moment, interpreted or compiled, on any machine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

SLICE_SECONDS = 0.02
FIRST_STEPS = 64


class Pace:
    def __init__(self, seconds: float = SLICE_SECONDS) -> None:
        self._seconds = seconds
        self.steps = FIRST_STEPS

    @contextmanager
    def slice(self, wanted: int) -> Iterator[int]:
        """Give the number of steps to take now, and learn from how long they take."""
        steps, began = min(wanted, self.steps), time.perf_counter()
        yield steps
        fitting = steps * self._seconds / max(time.perf_counter() - began, 1e-6)
        if steps == self.steps:
            self.steps = int(max(FIRST_STEPS, min(fitting, 8 * steps)))
