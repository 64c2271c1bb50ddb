"""Means with their uncertainty."""

import math
from dataclasses import dataclass

import numpy as np

from tui_dq.runs.curves import Floats

CONFIDENCE = 0.95


def reach(count: int) -> float:
    """How many standard errors a 95% interval spans on each side: Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))


@dataclass(frozen=True)
class Estimate:
    """A mean, and half the width of its 95% interval. One value alone gives no interval: NaN."""

    mean: float
    margin: float

    @classmethod
    def of(cls, values: Floats) -> "Estimate":
        if len(values) < 2:
            return cls(float(values[0]) if len(values) else math.nan, math.nan)
        return cls(
            float(values.mean()), reach(len(values)) * float(values.std(ddof=1)) / math.sqrt(len(values))
        )


@dataclass(frozen=True)
class Moments:
    """For each point of a curve, over the runs with a value there: count, mean and squared deviations."""

    count: Floats
    centre: Floats
    squares: Floats

    @classmethod
    def of(cls, curves: Floats) -> "Moments":
        """`curves` has a row for each run."""
        count, total = np.full(curves.shape[1], float(len(curves))), curves.sum(axis=0)
        if not np.isnan(total).any():
            deviations = curves - total / count
        else:
            missing = np.isnan(curves)
            count, total = count - missing.sum(axis=0), np.where(missing, 0, curves).sum(axis=0)
            deviations = np.where(missing, 0, curves - total / np.maximum(count, 1))
        return cls(count, total / np.maximum(count, 1), np.einsum("ij,ij->j", deviations, deviations))

    def merged(self, other: "Moments") -> "Moments":
        """The moments of both sets of runs (Chan, Golub and LeVeque 1979)."""
        count, shift = self.count + other.count, other.centre - self.centre
        share = other.count / np.maximum(count, 1)
        return Moments(
            count, self.centre + shift * share, self.squares + other.squares + shift**2 * self.count * share
        )

    @property
    def mean(self) -> Floats:
        return np.where(self.count > 0, self.centre, np.nan)

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.squares / np.where(self.count > 1, self.count - 1, np.nan))

    @property
    def se(self) -> Floats:
        return self.sd / np.sqrt(np.maximum(self.count, 1))

    @property
    def margin(self) -> Floats:
        counts, which = np.unique(self.count, return_inverse=True)
        margin: Floats = np.array([reach(int(count)) for count in counts])[which] * self.se
        return margin
