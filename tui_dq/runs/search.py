"""Moves a run in slices, so that whoever drives it can draw or give up in between."""

from collections.abc import Callable, Generator

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.loop import Tape
from tui_dq.runs.pace import Pace
from tui_dq.runs.run import Run

# Given each learner's tape of some steps, whether each of those steps is a match.
Condition = Callable[[list[Tape]], NDArray[np.bool_]]
SEARCH_STEPS = 10_000_000


def travel(run: Run, step: int) -> Generator[None, None, None]:
    pace = Pace()
    while not run.is_at(step):
        with pace.slice(2**62) as steps:
            run.approach(step, steps)
        if not run.is_at(step):
            yield


def run_until(run: Run, condition: Condition) -> Generator[None, None, bool]:
    """Stop at the next step that matches. If there is none within SEARCH_STEPS, come back."""
    origin, pace = run.step, Pace()
    run.bookmark()
    while run.step < origin + SEARCH_STEPS:
        before = run.step
        with pace.slice(2**62) as steps:
            matches = np.flatnonzero(condition(run.tape(steps)))
        if len(matches):
            yield from travel(run, before + int(matches[0]) + 1)
            return True
        yield
    yield from travel(run, origin)
    return False


def episode_ends(tapes: list[Tape]) -> NDArray[np.bool_]:
    ends: NDArray[np.bool_] = np.logical_or.reduce([tape["over"] for tape in tapes])
    return ends
