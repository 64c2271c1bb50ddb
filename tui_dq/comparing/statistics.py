"""Means with their uncertainty."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tui_dq.runs.curves import Floats, Ratio
from tui_dq.support.words import number
from tui_dq.world.arrays import ReadOnlyArrays

CONFIDENCE = 0.95
ROUNDING = 1e-11  # Numbers that differ by this share of their size differ only by rounding.
# A sum with random signs has tails at most this many times a normal's (Bentkus and Dzindzalieva, 2015).
SIGN_FLIP_FACTOR = 3.18


@cache
def t_quantile(count: int) -> float:
    """How many standard errors a 95% interval spans on each side: Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def median(values: Floats) -> float:
    """The lower of the middle values, which unlike their mean is defined among infinities."""
    return float(np.sort(values)[(len(values) - 1) // 2])


def sign_flip_p_value(differences: Floats) -> float:
    """An upper bound on the chance of a sum so far from 0, were each difference as likely to be negated.

    Unlike Student's t it needs no normal mean, so it holds for few runs and for heavy tails.
    """
    return sign_flip_bound(float(differences.sum()), float(np.linalg.norm(differences)))


def sign_flip_bound(total: float, size: float) -> float:
    """The same bound, from the differences' sum and the root of the sum of their squares."""
    if size == 0:
        return 1.0
    return min(SIGN_FLIP_FACTOR * math.erfc(abs(total) / size / math.sqrt(2)), 1.0)


def holm_threshold(p_values: list[float], chance: float) -> float:
    """Holm's correction: p-values up to this give any false finding with at most that chance."""
    for passed, p_value in enumerate(sorted(p_values)):
        if p_value > (threshold := chance / (len(p_values) - passed)):
            return threshold
    return chance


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
            float(values.mean()), t_quantile(len(values)) * float(values.std(ddof=1)) / math.sqrt(len(values))
        )


@dataclass(frozen=True)
class Moments(ReadOnlyArrays):
    """A curve pooled over runs: at each point, the sum of their numerators over that of their denominators.

    The standard error is the ratio estimator's (Cochran, Sampling Techniques, chapter 6). A run's weight is
    its denominator, and its residual is its numerator less `ratio` times its weight. With equal weights,
    `mean`, `sd` and `se` are the usual ones of the runs' values.
    """

    count: Floats  # of the runs that have a value
    ratio: Floats  # 0 where none has
    weight: Floats  # This and the rest are sums over the runs.
    weight_squared: Floats
    weight_times_residual: Floats
    residual_squared: Floats

    @classmethod
    def of(cls, curves: Ratio) -> "Moments":
        """`curves` has a row for each run."""
        weights = curves.denominator
        weight = weights.sum(axis=0)
        ratio = _divided(curves.numerator.sum(axis=0), weight)
        residuals = curves.numerator - ratio * weights
        return cls(
            count=(weights > 0).sum(axis=0, dtype=np.float64),
            ratio=ratio,
            weight=weight,
            weight_squared=_sum_of_products(weights, weights),
            weight_times_residual=_sum_of_products(weights, residuals),
            residual_squared=_sum_of_products(residuals, residuals),
        )

    def merged(self, other: "Moments") -> "Moments":
        """The moments of both sets of runs."""
        weight = self.weight + other.weight
        ratio = self.ratio + (other.ratio - self.ratio) * _divided(other.weight, weight)
        ours, theirs = self._about(ratio), other._about(ratio)
        return Moments(
            count=ours.count + theirs.count,
            ratio=ratio,
            weight=weight,
            weight_squared=ours.weight_squared + theirs.weight_squared,
            weight_times_residual=ours.weight_times_residual + theirs.weight_times_residual,
            residual_squared=ours.residual_squared + theirs.residual_squared,
        )

    def _about(self, ratio: Floats) -> "Moments":
        """With the residuals taken from another ratio: each grows by `shift` times its weight."""
        shift = self.ratio - ratio
        product = self.weight_times_residual + shift * self.weight_squared
        squared = self.residual_squared + shift * (self.weight_times_residual + product)
        # Rounding can take a sum of squares just below 0.
        return replace(self, ratio=ratio, weight_times_residual=product, residual_squared=squared.clip(0))

    @property
    def mean(self) -> Floats:
        return np.where(self.count > 0, self.ratio, np.nan)

    @property
    def sd(self) -> Floats:
        """Across runs, with each one's deviation scaled by its weight over the mean weight."""
        variance = self.residual_squared / np.where(self.count > 1, self.count - 1, np.nan)
        return np.sqrt(variance) * _divided(self.count, self.weight)

    @property
    def se(self) -> Floats:
        return self.sd / np.sqrt(np.maximum(self.count, 1))

    @property
    def margin(self) -> Floats:
        counts, which = np.unique(self.count, return_inverse=True)
        margin: Floats = np.array([t_quantile(int(count)) for count in counts])[which] * self.se
        return margin


def _divided(numerator: Floats, denominator: Floats) -> Floats:
    """0 where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


def _sum_of_products(first: Floats, second: Floats) -> Floats:
    sums: Floats = np.einsum("ij,ij->j", first, second)
    return sums


def _to_margin(value: float, margin: float) -> str:
    """The value, with enough decimals to show the margin's first two digits."""
    if not 1e-6 < margin < 1e4 or abs(value) >= 1e7:
        return number(value)
    decimals = max(0, 1 - math.floor(math.log10(margin)))
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def with_margin(estimate: Estimate) -> str:
    margin = estimate.margin if estimate.margin > ROUNDING * abs(estimate.mean) else 0.0
    mean = _to_margin(estimate.mean, margin)
    return f"{mean}±{_to_margin(margin, margin)}" if margin > 0 else mean
