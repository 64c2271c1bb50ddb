"""The numbers that a run is judged by."""

from enum import Enum

import numpy as np

from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.learning.learner import Learner
from tui_dq.runs.curves import Floats

ROUNDING = 1e-9


class Measure(Enum):
    START_ERROR = "start_error"
    TABLE_ERROR = "table_error"
    EARNED = "earned"
    POLICY_VALUE = "policy_worth"
    RETURN = "return_per_episode"

    @property
    def is_error(self) -> bool:
        return self in (Measure.START_ERROR, Measure.TABLE_ERROR)

    @property
    def is_reward(self) -> bool:
        return self in (Measure.EARNED, Measure.RETURN)

    @property
    def sign(self) -> int:
        """1 where more is better."""
        return -1 if self.is_error else 1

    def applies_to(self, learner: Learner) -> bool:
        """An on-policy rule does not aim at Q*, so its distance from Q* is no error."""
        return not (self.is_error and learner.is_on_policy)

    def of(self, comparison: ComparisonResults, results: Results) -> Floats:
        """This measure for each of a learner's runs."""
        if self is Measure.EARNED:
            return results.final("earned")
        if self is Measure.POLICY_VALUE:
            return results.final("policy_value")
        if self is Measure.RETURN:
            total, episodes = results.final("earned") * results.final("steps"), results.final("episodes")
            return total / np.where(episodes > 0, episodes, np.nan)
        truth = comparison.true_start_value or 0.0
        is_start = self is Measure.START_ERROR
        errors = np.abs(results.final("start_value") - truth) if is_start else results.final("error")
        return np.where(errors <= ROUNDING * abs(truth), 0.0, errors)


def measures_of(comparison: ComparisonResults) -> list[Measure]:
    """The measures that apply. The errors need Q*.

    Return is added where every step pays alike, if every run has finished an episode.
    """
    measures = [Measure.START_ERROR, Measure.TABLE_ERROR] if comparison.solution else []
    measures += [Measure.EARNED, Measure.POLICY_VALUE]
    plan, earned = comparison.plan, np.concatenate([each.final("earned") for each in comparison.results])
    is_flat = earned.any() and np.allclose(earned, earned[0], rtol=1e-9, atol=0)
    has_episodes = plan.world.has_endings and all(each.final("episodes").all() for each in comparison.results)
    if is_flat and plan.horizon.axis == "step" and has_episodes and len(earned) > 1:
        measures.append(Measure.RETURN)
    return measures


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def notable_runs(comparison: ComparisonResults, results: Results, measure: Measure) -> dict[str, int]:
    """Which run is the best, the median and the worst."""
    ranked = np.argsort(-measure.sign * measure.of(comparison, results), kind="stable").tolist()
    return {"best": ranked[0], "median": ranked[len(ranked) // 2], "worst": ranked[-1]}


def seed_and_step(comparison: ComparisonResults, results: Results, run: int) -> tuple[int, int]:
    """A run's seed, and the step at which it ended."""
    return comparison.plan.settings.seed + run, int(results.final("steps")[run])
