"""The numbers that a run is judged by, and how two learners differ in one, seed by seed."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from tui_dq.comparing.results import Comparison, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.runs.curves import Floats

ROUNDING = 1e-9
FEWEST_ALIKE = 6  # Fewer tosses of a coin all fall alike more than 5% of the time.


class Measure(Enum):
    START_ERROR = "start_error"
    TABLE_ERROR = "table_error"
    EARNED = "earned"
    WORTH = "policy_worth"

    @property
    def sign(self) -> int:
        """1 where more is better."""
        return -1 if self in (Measure.START_ERROR, Measure.TABLE_ERROR) else 1

    def title(self, comparison: Comparison) -> str:
        return {
            Measure.START_ERROR: "Error at the start",
            Measure.TABLE_ERROR: "Error against Q*",
            Measure.EARNED: f"Earned per {comparison.plan.horizon.axis}",
            Measure.WORTH: "Final policy's worth",
        }[self]

    def of(self, comparison: Comparison, results: Results) -> Floats:
        if self is Measure.START_ERROR:
            return np.abs(results.final("start_value") - (comparison.true_start_value or 0.0))
        return results.final(
            {Measure.TABLE_ERROR: "error", Measure.EARNED: "earned", Measure.WORTH: "worth"}[self]
        )


def measures_of(comparison: Comparison) -> list[Measure]:
    """Without Q* there are no errors."""
    return [measure for measure in Measure if comparison.solution or measure.sign > 0]


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


@dataclass(frozen=True)
class Duel:
    """A learner against the first one, in one measure, from their differences on each seed."""

    measure: Measure
    challenger: Results
    baseline: Results
    challenger_mean: float
    baseline_mean: float
    difference: Estimate  # challenger less baseline
    by_rank: bool  # Some values are infinite, so the means are shares of the seeds won.
    outcome: int  # 1 if the challenger is clearly better, -1 if clearly worse, else 0

    @classmethod
    def of(cls, comparison: Comparison, challenger: Results, measure: Measure) -> "Duel":
        baseline = comparison.results[0]
        ours, theirs = measure.of(comparison, challenger), measure.of(comparison, baseline)
        by_rank = not (np.isfinite(ours).all() and np.isfinite(theirs).all())
        if by_rank:
            differ = ~np.isclose(ours, theirs, rtol=ROUNDING, atol=0)
            is_ahead = measure.sign * ours > measure.sign * theirs
            is_behind = measure.sign * ours < measure.sign * theirs
            ours, theirs = 1.0 * (differ & is_ahead), 1.0 * (differ & is_behind)
        difference, means = Estimate.of(ours - theirs), (float(ours.mean()), float(theirs.mean()))
        scale = max(*map(abs, means), abs(comparison.true_start_value or 0) * (measure.sign < 0))
        # A few seeds with the same gap give an interval of no width, which is luck and not certainty.
        is_trusted = difference.margin > ROUNDING * scale or len(ours) >= FEWEST_ALIKE
        is_clear = is_trusted and abs(difference.mean) > difference.margin + ROUNDING * scale
        outcome = int(np.sign(difference.mean)) * (1 if by_rank else measure.sign) if is_clear else 0
        return cls(measure, challenger, baseline, *means, difference, by_rank, outcome)

    @property
    def winner(self) -> str | None:
        return (
            None
            if self.outcome == 0
            else (self.challenger if self.outcome > 0 else self.baseline).learner.label
        )


def notable_runs(comparison: Comparison, results: Results, measure: Measure) -> dict[str, int]:
    """Which run is the best, the median and the worst."""
    ranked = np.argsort(-measure.sign * measure.of(comparison, results), kind="stable").tolist()
    return {"best": ranked[0], "median": ranked[len(ranked) // 2], "worst": ranked[-1]}
