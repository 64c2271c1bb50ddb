"""Learning curves: when a run is sampled, the curves made from the samples, and their titles."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tui_dq.learning.metrics import Samples
from tui_dq.solver import Solution
from tui_dq.world.mdp import MDP

Floats = NDArray[np.float64]
ZOOM = 3  # the least magnification that is worth leaving points off a chart
EPISODE_CURVES = ("return_per_episode", "steps_per_episode")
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

CURVE_TITLES = {
    "start_value": "Start value",
    "reward_per_step": "Reward per step",
    "return_per_episode": "Return per episode",
    "steps_per_episode": "Steps per episode",
    "wrong_first_action": "Wrong first action",
    "bias": "Signed bias",
    "error": "Error against Q*",
}
CURVE_MEANINGS = {
    "start_value": "the highest Q at the start",
    "reward_per_step": "earned while learning",
    "return_per_episode": "an episode's total reward",
    "steps_per_episode": "how long an episode lasts",
    "wrong_first_action": "% of episodes that begin with one",
    "bias": "highest Q less the true value",
    "error": "distance from the true values",
}


class Series(Struct, frozen=True):
    """One learner's curve, and any band around it. Plots join the points on either side of a NaN."""

    learner: int
    x: NDArray[Any]
    y: Floats
    low: Floats | None = None
    high: Floats | None = None


class Extent(Struct, frozen=True):
    """How many states and entries the errors against Q* are averaged over: those that can be reached."""

    states: int
    entries: int

    @classmethod
    def of(cls, mdp: MDP, solution: Solution | None) -> "Extent | None":
        if solution is None:
            return None
        return cls(int(solution.reachable.sum()), int(np.diff(mdp.first_entry)[solution.reachable].sum()))


class Ratio(Struct, frozen=True):
    """A curve as a fraction, so that runs can be pooled. It has no value where both parts are 0."""

    numerator: Floats
    denominator: Floats

    @classmethod
    def unweighted(cls, values: Floats) -> "Ratio":
        """Each value over 1, so that pooling gives the plain mean. NaN is a missing value."""
        missing = np.isnan(values)
        if missing.any():
            return cls(np.where(missing, 0.0, values), 1.0 - missing)
        return cls(np.ascontiguousarray(values), np.broadcast_to(1.0, values.shape))

    def first_runs(self, count: int) -> "Ratio":
        return Ratio(self.numerator[:count], self.denominator[:count])

    def values(self) -> Floats:
        """NaN where there is none."""
        return self.numerator / np.where(self.denominator > 0, self.denominator, np.nan)


def curves_of(samples: Samples, extent: Extent | None, window: int = 1) -> Iterator[tuple[str, Ratio]]:
    """The named curves of samples whose last axis is the points. Those that need Q* need an `extent`.

    They come one at a time, so that each can reuse the memory of the last.
    """
    yield "start_value", Ratio.unweighted(samples.start_value)
    yield "reward_per_step", Ratio(_increase(samples.earned, window), _increase(samples.steps, window))
    episodes = _increase(samples.episodes, window)
    yield "return_per_episode", Ratio(_increase(samples.earned_in_episodes, window), episodes)
    yield "steps_per_episode", Ratio(_increase(samples.steps_in_episodes, window), episodes)
    if extent is not None:
        wrong = Ratio(
            _increase(samples.wrong_starts, window), _increase(samples.episodes_begun, window)
        ).values()
        yield "wrong_first_action", Ratio.unweighted(wrong)
        yield "bias", Ratio.unweighted(samples.bias / extent.states)
        yield "error", Ratio.unweighted(root_mean_square(samples.squared_error, extent))


def _increase(totals: Floats, window: int) -> Floats:
    """How much a running total grew over the `window` points that end at each one."""
    growth = np.empty(totals.shape)
    growth[..., :window] = totals[..., :window]
    np.subtract(totals[..., window:], totals[..., :-window], out=growth[..., window:])
    return growth


def root_mean_square(squared_error: Floats | float, extent: Extent) -> Floats:
    return np.sqrt(squared_error / extent.entries)


def points_until(step: int) -> NDArray[np.intp]:
    """Which of RUN_POINTS a run's curves show at this step: evenly spaced, and at most MOST_POINTS."""
    stride = 1 << ((max(step, 1) - 1) // MOST_POINTS).bit_length()
    return np.searchsorted(RUN_POINTS, np.arange(stride, step + 1, stride))


def reward_curve(mdp: MDP) -> str:
    """The name of the curve that shows reward: the return, if the task is episodic."""
    return "return_per_episode" if mdp.has_endings else "reward_per_step"


def zoomed_range(
    series: Sequence[Series], parts: int = 10, margin: float = 1.0
) -> tuple[float, float] | None:
    """A y range that leaves out the first 1/`parts` of the points, if they would flatten the rest.

    On the cliff the first episodes return about -1,700, and the learners then differ by 25.
    `margin` is the room on each side, as a share of the largest size among the later points.
    """
    values = np.array([edge for each in series for edge in (each.y, each.low, each.high) if edge is not None])
    whole, later = (each[np.isfinite(each)] for each in (values, values[:, values.shape[1] // parts :]))
    if not len(later):
        return None
    room = margin * np.abs(later).max()
    low, high = max(later.min() - room, whole.min()), min(later.max() + room, whole.max())
    return (float(low), float(high)) if 0 < ZOOM * (high - low) < np.ptp(whole) else None


def why_empty(curve: str, series: list[Series]) -> str:
    """What to show in place of a curve of episodes that has no points; otherwise nothing."""
    if curve in EPISODE_CURVES and all(np.isnan(each.y).all() for each in series):
        return "No episode has finished."
    return ""


def bands_in_words(spread: bool) -> str:
    return "the middle 80% of runs" if spread else "95% intervals of the mean"
