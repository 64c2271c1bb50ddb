"""Two learners' difference in one measure, seed by seed."""

from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import ROUNDING, Measure
from tui_dq.comparing.statistics import Estimate, median, sign_flip_p_value
from tui_dq.runs.curves import Floats

SMALLEST_SHARE = 0.01  # of the measure's scale, or of the seeds: a smaller gap does not matter


@dataclass(frozen=True)
class Gap:
    """One learner's runs less another's on the same seeds."""

    difference: Estimate
    by_rank: bool  # Some values are infinite, so a seed counts +1 if won and -1 if lost.
    lead: int  # 1 if the first is better on average, -1 if worse, 0 if the gap is too small to matter
    p_value: float
    is_tie: bool  # The whole 95% interval is too small to matter.
    is_mixed: bool  # The leader by rank has the lower median, or more runs with no finite value.
    seeds_won: int  # by a gap that matters

    @classmethod
    def of(cls, measure: Measure, ours: Floats, theirs: Floats, scale: float) -> "Gap":
        by_rank = not (np.isfinite(ours).all() and np.isfinite(theirs).all())
        smallest, sign = SMALLEST_SHARE * scale, measure.sign
        with np.errstate(invalid="ignore"):  # Equal infinities give NaN, which is neither won nor lost.
            differences = ours - theirs
        differences[np.isclose(ours, theirs, rtol=ROUNDING, atol=0)] = 0.0
        won = sign * differences > smallest
        if by_rank:
            differences = 1.0 * won - (sign * differences < -smallest)
            smallest, sign = SMALLEST_SHARE, 1
        difference = Estimate.of(differences)
        lead = sign * int(np.sign(difference.mean)) if abs(difference.mean) > smallest else 0
        is_tie = abs(difference.mean) + difference.margin <= smallest
        leader, other = (ours, theirs) if lead > 0 else (theirs, ours)
        is_mixed = by_rank and lead != 0 and _is_worse_otherwise(measure.sign * leader, measure.sign * other)
        return cls(
            difference, by_rank, lead, sign_flip_p_value(differences), is_tie, is_mixed, int(won.sum())
        )

    def is_clear_lead(self, significance: float) -> bool:
        return self.lead > 0 and self.p_value <= significance and not self.is_mixed


def _is_worse_otherwise(leader: Floats, other: Floats) -> bool:
    """More is better. Ranks ignore how badly a seed was lost, so they must not be the only evidence."""
    failures = np.mean(~(leader > -np.inf)) - np.mean(~(other > -np.inf))
    ours, theirs = median(leader), median(other)
    return bool(failures > SMALLEST_SHARE or (ours < theirs and not np.isclose(ours, theirs, ROUNDING, 0)))


@dataclass(frozen=True)
class PairedComparison:
    """A later learner against the first in one measure, as the verdict has it."""

    difference: Estimate  # the later learner less the first
    by_rank: bool
    outcome: int  # 1 if the later learner wins, -1 if the first does, else 0
    winner: str | None  # by label
