"""Turns a gauge's samples into curves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.gauge import SAMPLE
from tui_dq.solver import Solution
from tui_dq.world.world import World

Floats = NDArray[np.float64]
MOST_POINTS = 256
MAX_STEP = 10**15

# A single run is sampled at every step up to 256, every second step up to 512, and so on. At any step the
# multiples of one stride are then all there, so a curve depends on the step alone, however it was reached.
RUN_MARKS = np.concatenate(
    [np.arange(1, MOST_POINTS + 1)]
    + [
        np.arange(MOST_POINTS // 2 + 1, MOST_POINTS + 1) << shift
        for shift in range(1, MAX_STEP.bit_length() - 7)
    ]
).astype(np.int64)


@dataclass(frozen=True)
class Series:
    """One learner's curve, and any band around it."""

    learner: int
    x: NDArray[Any]
    y: Floats
    low: Floats | None = None
    high: Floats | None = None


@dataclass(frozen=True)
class Extent:
    """How many states and entries the errors against Q* are averaged over: those that can be reached."""

    states: int
    entries: int

    @classmethod
    def of(cls, world: World, solution: Solution | None) -> "Extent | None":
        if solution is None:
            return None
        return cls(int(solution.reachable.sum()), int(np.diff(world.first_entry)[solution.reachable].sum()))


def column(samples: Floats, name: str) -> Floats:
    return samples[..., SAMPLE.index(name), :]


def gained(samples: Floats, name: str, window: int = 1) -> Floats:
    """How much a total grew over the `window` points that end at each one."""
    totals = column(samples, name)
    growth = np.empty_like(totals)
    growth[..., :window] = totals[..., :window]
    np.subtract(totals[..., window:], totals[..., :-window], out=growth[..., window:])
    return growth


def curves_of(samples: Floats, extent: Extent | None, window: int = 1) -> dict[str, Floats]:
    """Each curve that can be drawn from samples whose last two axes are a sample's numbers and the points."""
    curves = {
        "start_value": column(samples, "start_value"),
        "reward_per_step": gained(samples, "earned", window) / gained(samples, "step", window),
    }
    if extent is not None:
        with np.errstate(invalid="ignore"):
            curves["wrong_first_action"] = gained(samples, "wrong", window) / gained(samples, "begun", window)
        curves["bias"] = column(samples, "bias") / extent.states
        curves["error"] = root_mean_square(column(samples, "squared_error"), extent)
    return curves


def root_mean_square(squared_error: Floats, extent: Extent) -> Floats:
    return np.sqrt(squared_error / extent.entries)


def points_until(step: int) -> NDArray[np.intp]:
    """Which of RUN_MARKS a run's curves show at this step: evenly spaced, and at most MOST_POINTS."""
    stride = 1 << ((max(step, 1) - 1) // MOST_POINTS).bit_length()
    return np.searchsorted(RUN_MARKS, np.arange(stride, step + 1, stride))
