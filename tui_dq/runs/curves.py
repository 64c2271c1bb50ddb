"""Turns a batch's samples into curves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.mdp.mdp import MDP
from tui_dq.solver import Solution

Floats = NDArray[np.float64]
MOST_POINTS = 256
MAX_STEP = 10**15

# A single run is sampled at every step up to 256, every second step up to 512, and so on. At any step the
# multiples of one stride are then all there, so a curve depends on the step alone, however it was reached.
RUN_POINTS = np.concatenate(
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
    def of(cls, mdp: MDP, solution: Solution | None) -> "Extent | None":
        if solution is None:
            return None
        return cls(int(solution.reachable.sum()), int(np.diff(mdp.first_entry)[solution.reachable].sum()))


def gained(samples: NDArray[Any], name: str, window: int = 1) -> Floats:
    """How much a total grew over the `window` points that end at each one."""
    totals = samples[name]
    growth = np.empty(totals.shape)
    growth[..., :window] = totals[..., :window]
    np.subtract(totals[..., window:], totals[..., :-window], out=growth[..., window:])
    return growth


def curves_of(samples: NDArray[Any], extent: Extent | None, window: int = 1) -> dict[str, Floats]:
    """Each curve that can be drawn from samples whose last axis is the points."""
    curves = {
        "start_value": samples["start_value"],
        "reward_per_step": gained(samples, "earned", window) / gained(samples, "steps", window),
    }
    if extent is not None:
        with np.errstate(invalid="ignore"):
            curves["wrong_first_action"] = gained(samples, "wrong_starts", window) / gained(
                samples, "episodes_begun", window
            )
        curves["bias"] = samples["bias"] / extent.states
        curves["error"] = root_mean_square(samples["squared_error"], extent)
    return curves


def root_mean_square(squared_error: Floats | float, extent: Extent) -> Floats:
    return np.sqrt(squared_error / extent.entries)


def points_until(step: int) -> NDArray[np.intp]:
    """Which of RUN_POINTS a run's curves show at this step: evenly spaced, and at most MOST_POINTS."""
    stride = 1 << ((max(step, 1) - 1) // MOST_POINTS).bit_length()
    return np.searchsorted(RUN_POINTS, np.arange(stride, step + 1, stride))
