"""The numbers that a run is judged by."""

from enum import Enum

import numpy as np

from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.runs.curves import Floats


class Measure(Enum):
    START_ERROR = "start_error"
    TABLE_ERROR = "table_error"
    EARNED = "earned"
    POLICY_VALUE = "policy_worth"

    @property
    def sign(self) -> int:
        """1 where more is better."""
        return -1 if self in (Measure.START_ERROR, Measure.TABLE_ERROR) else 1

    def of(self, comparison: ComparisonResults, results: Results) -> Floats:
        """This measure for each of a learner's runs."""
        if self is Measure.START_ERROR:
            return np.abs(results.final("start_value") - (comparison.true_start_value or 0.0))
        return results.final(
            {Measure.TABLE_ERROR: "error", Measure.EARNED: "earned", Measure.POLICY_VALUE: "policy_value"}[
                self
            ]
        )


def measures_of(comparison: ComparisonResults) -> list[Measure]:
    """The measures that apply: the two errors need Q*."""
    return [measure for measure in Measure if comparison.solution or measure.sign > 0]


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def notable_runs(comparison: ComparisonResults, results: Results, measure: Measure) -> dict[str, int]:
    """Which run is the best, the median and the worst."""
    ranked = np.argsort(-measure.sign * measure.of(comparison, results), kind="stable").tolist()
    return {"best": ranked[0], "median": ranked[len(ranked) // 2], "worst": ranked[-1]}


def seed_and_step(comparison: ComparisonResults, results: Results, run: int) -> tuple[int, int]:
    """A run's seed, and the step at which it ended."""
    return comparison.plan.settings.seed + run, int(results.final("steps")[run])
