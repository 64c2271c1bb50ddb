"""One setting varied, with a whole comparison at each of its values."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tui_dq.comparing.judgement import Judgement, judge
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.parameter import Parameter, Value
from tui_dq.comparing.plan import MAX_LEARNER_RUNS, Plan
from tui_dq.comparing.records import Columns, run_columns, run_records
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import Estimate
from tui_dq.errors import InputError


@dataclass(frozen=True)
class SweepPoint:
    """What is kept of the comparison at one value."""

    value: Value
    true_start_value: float | None
    judgement: Judgement  # the same as that of a single comparison at this value
    not_finite: dict[Measure, int]  # how many runs, of all the learners, each mean leaves out
    runs: list[Columns]  # by learner; empty if the sweep is too large to keep them

    def difference(self, measure: Measure, learner: int) -> Estimate:
        """A learner less the first. It is NaN for the first, and where some values are infinite."""
        gap = self.judgement.standings[measure].gaps.get((learner, 0))
        return gap.difference if gap and not gap.by_rank else Estimate(np.nan, np.nan)


@dataclass
class Sweep:
    """`text` names what is varied, as `Parameter` reads it."""

    base: Plan
    text: str
    points: list[SweepPoint] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.varied = Parameter(replace(self.base, points=1), self.text)
        self.parameter = self.varied.name

    @property
    def values(self) -> list[Value]:
        return list(self.varied.values)

    def plan_at(self, value: Value) -> Plan:
        return self.varied.plan_at(value)

    @property
    def _most_runs_kept(self) -> int:
        return MAX_LEARNER_RUNS // (len(self.base.learners) * len(self.values))

    def check_keeps_runs(self) -> None:
        if self.base.runs > self._most_runs_kept:
            raise InputError(
                f"Each run's results at {len(self.values)} values would not fit in memory. "
                f"Ask for {self._most_runs_kept:,} runs at most."
            )

    def run_records(self) -> Iterator[dict[str, Any]]:
        """A record for each value, learner and seed."""
        self.check_keeps_runs()
        for point in self.points:
            for record in run_records(self.base, point.runs):
                yield {"sweep": self.parameter, "value": point.value, **record}

    def add(self, comparison: ComparisonResults) -> None:
        """Keep a summary of the comparison at the next value."""
        judgement = judge(comparison)
        not_finite = {
            measure: sum(
                int((~np.isfinite(measure.of(comparison, each))).sum()) for each in comparison.results
            )
            for measure in judgement.standings
        }
        value = self.values[len(self.points)]
        runs = run_columns(comparison) if self.base.runs <= self._most_runs_kept else []
        self.points.append(SweepPoint(value, comparison.true_start_value, judgement, not_finite, runs))
