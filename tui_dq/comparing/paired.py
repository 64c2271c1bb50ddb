"""Judges a learner against the first one, from their differences on each seed."""

from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import Measure, measures_of
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import Estimate

ROUNDING = 1e-9
FEWEST_ALIKE = 6  # Fewer tosses of a coin all fall alike more than 5% of the time.


@dataclass(frozen=True)
class PairedComparison:
    """A challenger against the baseline, which is the first learner, in one measure."""

    measure: Measure
    challenger: Results
    baseline: Results
    challenger_mean: float
    baseline_mean: float
    difference: Estimate  # challenger less baseline
    by_rank: bool  # Some values are infinite, so the means are shares of the seeds won.
    outcome: int  # 1 if the challenger is clearly better, -1 if clearly worse, else 0

    @classmethod
    def of(cls, comparison: ComparisonResults, challenger: Results, measure: Measure) -> "PairedComparison":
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


def paired_comparisons(comparison: ComparisonResults, challenger: Results) -> dict[Measure, PairedComparison]:
    return {
        measure: PairedComparison.of(comparison, challenger, measure) for measure in measures_of(comparison)
    }
