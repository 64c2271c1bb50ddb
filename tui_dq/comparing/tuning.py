"""Finds each learner's best step size on one set of seeds, and compares the learners on another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import comb

import numpy as np
from msgspec.structs import replace as changed

from tui_dq.comparing.judgement import (
    FALSE_WINNER_CHANCE,
    Gap,
    Standing,
    gaps_of,
    has_learned,
    standing_of,
)
from tui_dq.comparing.measures import START_ERROR, Measure, measures_of
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import CONFIDENCE, Estimate, finite
from tui_dq.runs.curves import Floats
from tui_dq.support.errors import InputError
from tui_dq.world.draws import MAX_SEED
from tui_dq.world.level.rates import Rate

CONSTANTS = tuple(Rate(alpha) for alpha in (0.003, 0.01, 0.03, 0.05, 0.1, 0.2, 0.5, 1.0))
SCHEDULES = tuple(Rate(1.0, power) for power in (0.35, 0.5, 0.65, 0.8, 1.0))
TRIAL_RUNS = (200, 1000)
RIVALS = 2  # of the other learner's runners-up

Candidate = tuple[int, Rate]  # a learner's place in the plan, and a step size
RunPlan = Callable[[Plan], ComparisonResults]


@dataclass(frozen=True)
class Tuned:
    """One measure, with each learner that it applies to at the step size that did best in the trial."""

    standing: Standing  # on the fresh seeds
    alphas: dict[int, Rate]
    is_unclear: dict[int, bool]  # Another step size was not clearly worse in the trial.
    has_learned: dict[int, bool]
    tried: dict[int, dict[Rate, Estimate]]  # each step size's finite results in the trial

    @property
    def at_edge(self) -> list[int]:
        """The learners whose step size is the lowest constant tried, or the slowest or the fastest decay."""
        return [
            index
            for index, alpha in self.alphas.items()
            if (alpha.first <= CONSTANTS[0].first and not alpha.power)
            or (alpha.power and not SCHEDULES[0].power < alpha.power < SCHEDULES[-1].power)
        ]


Tuning = dict[Measure, Tuned]


def why_not_tunable(plan: Plan) -> str:
    if plan.settings.experience == "shared":
        return (
            "Tuning needs each learner to act for itself: with shared experience, the first one's step size "
            "would change what the others see. Use --experience own."
        )
    if plan.settings.seed + 3 * plan.runs + sum(TRIAL_RUNS) - 1 > MAX_SEED:
        return f"Tuning needs further seeds, which would be past {MAX_SEED}. Start from a lower seed."
    return ""


def check_tunable(plan: Plan) -> None:
    if reason := why_not_tunable(plan):
        raise InputError(reason)


class _Round:
    """Candidates' results on one range of seeds. Each is run once, when first asked for."""

    def __init__(self, plan: Plan, seed: int, runs: int, run_plan: RunPlan) -> None:
        self._plan = replace(plan, settings=changed(plan.settings, seed=seed), runs=runs, points=1)
        self._run_plan = run_plan
        self.results: dict[Candidate, Results] = {}

    def run(self, candidates: Iterable[Candidate]) -> None:
        plan, new = self._plan, [each for each in dict.fromkeys(candidates) if each not in self.results]
        # Many candidates at once keep the cores busy, but large ones would pass a plan's limits on size.
        at_once = max(len(plan.learners), 12 if plan.world.entries * plan.runs < 10**6 else 1)
        for first in range(0, len(new), at_once):
            some = new[first : first + at_once]
            learners = [replace(plan.learners[index], alpha=alpha) for index, alpha in some]
            results = self._run_plan(replace(plan, learners=learners)).results
            self.results.update(zip(some, results, strict=True))


def tune(comparison: ComparisonResults, run_plan: RunPlan) -> Tuning:
    """A trial chooses the step sizes, and fresh seeds compare them. No seed is used twice.

    A small trial can miss a rare reward. If the fresh seeds belie its choice, a larger one is held.
    """
    plan = comparison.plan
    measures = [measure for measure in measures_of(comparison) if measure is not START_ERROR]
    seed = plan.settings.seed + plan.runs
    for runs in TRIAL_RUNS:
        trial, fresh = _Round(plan, seed, runs, run_plan), _Round(plan, seed + runs, plan.runs, run_plan)
        seed += runs + plan.runs
        # A learner's own step size comes first, and so stays where no other does better.
        trial.run(
            (index, alpha)
            for index, learner in enumerate(plan.learners)
            for alpha in (learner.alpha, *CONSTANTS[::-1], *SCHEDULES[::-1])
        )
        choices = {
            (measure, index): _Choice.of(comparison, measure, trial, index)
            for measure in measures
            for index, learner in enumerate(plan.learners)
            if measure.applies_to(learner)
        }
        fresh.run((index, choice.best) for (_, index), choice in choices.items())
        belied = {
            (measure, index)
            for (measure, index), choice in choices.items()
            if choice.is_belied_by(measure.judged(comparison, fresh.results[index, choice.best]))
        }
        if not belied:
            break
    significance = FALSE_WINNER_CHANCE / (len(measures) * max(comb(len(plan.learners), 2), 1))  # Bonferroni
    tuning = {}
    for measure in measures:
        its = {index: choice for (each, index), choice in choices.items() if each is measure}
        tuning[measure] = Tuned(
            standing=_compared(comparison, measure, its, fresh, significance),
            alphas={index: choice.best for index, choice in its.items()},
            tried={index: choice.results for index, choice in its.items()},
            is_unclear={index: bool(its[index].runners_up) or (measure, index) in belied for index in its},
            has_learned={
                index: has_learned(comparison, fresh.results[index, its[index].best]) for index in its
            },
        )
    return tuning


@dataclass(frozen=True)
class _Choice:
    """What a trial found for one learner in one measure."""

    best: Rate
    runners_up: list[Rate]  # those that were not clearly worse, from the best
    results: dict[Rate, Estimate]  # of each step size, over the runs that have a finite one
    sign: int

    @classmethod
    def of(cls, comparison: ComparisonResults, measure: Measure, trial: _Round, learner: int) -> "_Choice":
        values = {
            alpha: measure.sign * measure.judged(comparison, results)
            for (index, alpha), results in trial.results.items()
            if index == learner
        }
        best, *others = sorted(values, key=lambda alpha: _score(values[alpha]), reverse=True)
        worse = [
            each for each in others if Gap.of(values[best], values[each], 1, 0).is_clear_lead(1 - CONFIDENCE)
        ]
        results = {alpha: Estimate.of(measure.sign * finite(each)) for alpha, each in values.items()}
        return cls(best, [each for each in others if each not in worse], results, measure.sign)

    def is_belied_by(self, fresh: Floats) -> bool:
        """Whether the best does clearly worse on fresh seeds than a rejected one did in the trial."""
        result = Estimate.of(fresh) if np.isfinite(fresh).all() else Estimate(np.nan, np.nan)
        rejected = [self.results[each] for each in self.results.keys() - {self.best, *self.runners_up}]
        return any(self.sign * (each.mean - result.mean) > each.margin + result.margin for each in rejected)


def _score(values: Floats) -> tuple[float, float]:
    """More is better. An infinite value outweighs any finite ones, and an undefined one counts as -∞."""
    bounded = finite(values)
    balance = 2 * np.sum(values == np.inf) + len(bounded) - len(values)
    return float(balance), float(f"{bounded.mean():.12g}") if len(bounded) else 0.0


def _compared(
    comparison: ComparisonResults,
    measure: Measure,
    choices: dict[int, _Choice],
    fresh: _Round,
    significance: float,
) -> Standing:
    results = {index: fresh.results[index, choice.best] for index, choice in choices.items()}
    standing = standing_of(comparison, measure, results, gaps_of(comparison, measure, results), significance)
    # Chance may give two equal learners different step sizes, and then a real gap. So a winner must also
    # beat the other at the winner's own step size, and at those that were nearly chosen for the other.
    rivals = {
        (ours, theirs): [
            (theirs, each) for each in (choices[ours].best, *choices[theirs].runners_up[:RIVALS])
        ]
        for ours, theirs in standing.wins
    }
    fresh.run(rival for each in rivals.values() for rival in each)
    wins = {
        (ours, theirs)
        for (ours, theirs), its_rivals in rivals.items()
        if all(
            gaps_of(comparison, measure, {0: results[ours], 1: fresh.results[rival]})[0, 1].is_clear_lead(
                significance
            )
            for rival in its_rivals
        )
    }
    return replace(standing, wins=wins)
