"""The numbers that a run is judged by.

To add one, write its `Measure` and list it in `MEASURES`. It then joins the verdict, the ranking, the JSON,
the CSV and the charts, under a name that no curve may have. If it needs a number that runs do not yet keep,
add that to `Final` in results.py.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import ROUNDING
from tui_dq.learning.learner import Learner
from tui_dq.runs.curves import Floats

ByRun = Callable[[ComparisonResults, Results], Floats]


@dataclass(frozen=True)
class Measure:
    """A number for each run, with its words and its baselines. A baseline is NaN where it is not known."""

    name: str  # in JSON and CSV, and for --chart
    title: str  # {axis} stands for "step" or "episode"
    meaning: str
    question: Literal["Estimates", "Reward", "Final policy"]  # the sentence of the JSON that reports it
    win: str  # what the learner that is ahead did
    sign: int  # 1 where more is better
    of: ByRun
    untrained: Callable[[ComparisonResults, Learner], float]
    best: Callable[[ComparisonResults], float] = lambda comparison: math.nan
    is_error: bool = False  # against Q*
    is_measured: Callable[[ComparisonResults], bool] = lambda comparison: True
    without_luck: ByRun | None = None  # has the mean of `of` and less noise, and so is judged in its place

    def __reduce__(self) -> tuple[Callable[[str], "Measure"], tuple[str]]:
        return measure_named, (self.name,)

    def title_in(self, plan: Plan) -> str:
        return self.title.format(axis=plan.horizon.axis)

    def applies_to(self, learner: Learner) -> bool:
        """An on-policy rule does not aim at Q*, so its distance from Q* is no error."""
        return not (self.is_error and learner.is_on_policy)

    def judged(self, comparison: ComparisonResults, results: Results) -> Floats:
        """The values that means, gaps and wins are worked out from."""
        return (self.without_luck or self.of)(comparison, results)


def _final(name: str) -> ByRun:
    return lambda comparison, results: results.final(name)


def _final_error(name: str) -> ByRun:
    return lambda comparison, results: comparison.without_rounding(results.final(name))


def _per_episode(name: str) -> ByRun:
    """From a reward per step."""

    def by_run(comparison: ComparisonResults, results: Results) -> Floats:
        episodes = results.final("episodes")
        return results.final(name) * results.final("steps") / np.where(episodes > 0, episodes, np.nan)

    return by_run


def _every_step_pays_alike(comparison: ComparisonResults) -> bool:
    """Whether reward per step cannot tell the learners apart, though every run has finished an episode."""
    plan, results = comparison.plan, comparison.results
    rewards = np.concatenate([each.final("expected") for each in results])
    return bool(
        plan.horizon.axis == "step"
        and plan.world.has_endings
        and all(each.final("episodes").all() for each in results)
        and rewards.any()
        and np.allclose(rewards, rewards[0], rtol=ROUNDING, atol=0)
    )


START_ERROR = Measure(
    name="start_error",
    title="Error at the start",
    meaning="how far the highest Q there is from its true value",
    question="Estimates",
    win="valued the start more accurately",
    sign=-1,
    of=_final_error("start_error"),
    untrained=lambda comparison, learner: comparison.distances(learner).start_error,
    best=lambda comparison: 0.0,
    is_error=True,
    is_measured=lambda comparison: comparison.solution is not None,
)
TABLE_ERROR = Measure(
    name="table_error",
    title="Error against Q*",
    meaning="the whole table's distance from the true values",
    question="Estimates",
    win="came closer to Q*",
    sign=-1,
    of=_final_error("error"),
    untrained=lambda comparison, learner: comparison.distances(learner).table_error,
    best=lambda comparison: 0.0,
    is_error=True,
    is_measured=lambda comparison: comparison.solution is not None,
)
EARNED = Measure(
    name="earned",
    title="Reward per {axis}",
    meaning="earned while learning",
    question="Reward",
    win="earned more",
    sign=1,
    of=_final("earned"),
    without_luck=_final("expected"),
    untrained=lambda comparison, learner: comparison.untrained_reward(comparison.plan.horizon.axis),
)
POLICY_VALUE = Measure(
    name="policy_worth",
    title="Final policy",
    meaning="the return of acting greedily on the final table",
    question="Final policy",
    win="ended with a better policy",
    sign=1,
    of=_final("policy_value"),
    untrained=lambda comparison, learner: comparison.untrained_policy_value,
    best=lambda comparison: comparison.solution.start_value if comparison.solution else math.nan,
)
RETURN = Measure(
    name="return_per_episode",
    title="Reward per episode",
    meaning="earned while learning",
    question="Reward",
    win="earned more per episode",
    sign=1,
    of=_per_episode("earned"),
    without_luck=_per_episode("expected"),
    untrained=lambda comparison, learner: comparison.untrained_reward("episode"),
    is_measured=_every_step_pays_alike,
)
MEASURES = (START_ERROR, TABLE_ERROR, EARNED, POLICY_VALUE, RETURN)  # in the order of the CSV's columns


def measure_named(name: str) -> Measure:
    return next(measure for measure in MEASURES if measure.name == name)


def measures_of(comparison: ComparisonResults) -> list[Measure]:
    return [measure for measure in MEASURES if measure.is_measured(comparison)]


def in_shown_order(measures: Iterable[Measure]) -> list[Measure]:
    """Reward comes first and errors last. Return stands in for a reward per step that cannot differ."""
    shown = list(measures)
    if RETURN in shown:
        shown = [RETURN if each is EARNED else each for each in shown if each is not RETURN]
    return sorted(shown, key=lambda measure: measure.is_error)


def notable_runs(comparison: ComparisonResults, results: Results, measure: Measure) -> dict[str, int]:
    """Which run is the best, the median and the worst."""
    ranked = np.argsort(-measure.sign * measure.of(comparison, results), kind="stable").tolist()
    return {"best": ranked[0], "median": ranked[len(ranked) // 2], "worst": ranked[-1]}


Columns = dict[str, NDArray[Any]]  # A column is short where later runs have no value.


def run_columns(comparison: ComparisonResults) -> list[Columns]:
    """For each learner, an array of each result by run."""
    plan, measured = comparison.plan, measures_of(comparison)
    measures = list(MEASURES)
    # Whether return is judged may differ between a sweep's values, whose columns must be the same.
    if plan.horizon.axis == "step" and plan.world.has_endings:
        measured.append(RETURN)
    else:
        measures.remove(RETURN)
    return [
        {
            "start_value": results.final("start_value"),
            **{
                measure.name: measure.of(comparison, results) if measure in measured else np.zeros(0)
                for measure in measures
            },
            "policy_never_ending": results.final("never_ends"),
            "steps": results.final("steps").astype(np.int64),
            "episodes": results.final("episodes").astype(np.int64),
        }
        for results in comparison.results
    ]


def run_records(plan: Plan, by_learner: list[Columns]) -> Iterator[dict[str, Any]]:
    """A record for each learner and seed. What was not measured is None."""
    for learner, columns in zip(plan.learners, by_learner, strict=True):
        rows = zip_longest(*(column.tolist() for column in columns.values()))
        for seed, row in enumerate(rows, plan.settings.seed):
            yield {"learner": learner.label, "seed": seed, **dict(zip(columns, row, strict=True))}
