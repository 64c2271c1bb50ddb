"""Finds each learner's best step size on one set of seeds, and compares the learners on another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import permutations
from math import comb

import numpy as np
from msgspec.structs import replace as changed

from tui_dq.comparing import baseline
from tui_dq.comparing.judgement import FALSE_WINNER_CHANCE, Standing
from tui_dq.comparing.measures import Measure, finite, measures_of
from tui_dq.comparing.paired import Gap
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import CONFIDENCE
from tui_dq.errors import InputError
from tui_dq.level.rates import Rate
from tui_dq.mdp.draws import MAX_SEED
from tui_dq.runs.curves import Floats

CONSTANTS = tuple(Rate(alpha) for alpha in (0.003, 0.01, 0.03, 0.05, 0.1, 0.2, 0.5, 1.0))
SCHEDULES = tuple(Rate(1.0, power) for power in (0.35, 0.5, 0.65, 0.8, 1.0))
FIRST_ROUND_RUNS, SECOND_ROUND_RUNS, FINALISTS = 50, 200, 3
# As a p-value. Where results have heavy tails, a smaller lead over a learner's own step size is mostly luck.
ONE_STANDARD_ERROR = 0.32

Candidate = tuple[int, Rate]  # a learner's place among the plan's, and a step size
RunPlan = Callable[[Plan], ComparisonResults]


@dataclass(frozen=True)
class Tuned(Standing):
    """One measure with each learner at its best step size. Learners go by their places in the plan."""

    alphas: dict[int, Rate]  # of those that the measure applies to
    values: dict[int, Floats]  # on the fresh seeds
    at_edge: list[int]  # those for which a step size beyond the ones tried might be better


Tuning = dict[Measure, Tuned]


def why_not_tunable(plan: Plan) -> str:
    if plan.settings.experience == "shared":
        return (
            "Tuning needs each learner to act for itself: with shared experience, the first one's step size "
            "would change what the others see. Use --experience own."
        )
    if plan.settings.seed + 2 * plan.runs + FIRST_ROUND_RUNS + SECOND_ROUND_RUNS - 1 > MAX_SEED:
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
        new = [each for each in dict.fromkeys(candidates) if each not in self.results]
        at_once = max(len(self._plan.learners), _at_once(self._plan))
        for first in range(0, len(new), at_once):
            some = new[first : first + at_once]
            learners = [replace(self._plan.learners[index], alpha=alpha) for index, alpha in some]
            results = self._run_plan(replace(self._plan, learners=learners)).results
            self.results.update(zip(some, results, strict=True))


def _at_once(plan: Plan) -> int:
    """Many candidates at once keep the cores busy, but large ones would pass a plan's limits on size."""
    return 12 if plan.world.entries * plan.runs < 10**6 else 1


def tune(comparison: ComparisonResults, run_plan: RunPlan) -> Tuning:
    """Two rounds choose the step sizes, and a third compares. No two share a seed, nor with `comparison`."""
    plan = comparison.plan
    seed = plan.settings.seed + plan.runs
    first = _Round(plan, seed, FIRST_ROUND_RUNS, run_plan)
    second = _Round(plan, seed + FIRST_ROUND_RUNS, SECOND_ROUND_RUNS, run_plan)
    fresh = _Round(plan, seed + FIRST_ROUND_RUNS + SECOND_ROUND_RUNS, plan.runs, run_plan)
    measures = [each for each in measures_of(comparison) if each is not Measure.START_ERROR]

    def values_of(measure: Measure, candidate: Candidate, rounds: list[_Round]) -> Floats:
        return np.concatenate([measure.of(comparison, each.results[candidate]) for each in rounds])

    def best_first(measure: Measure, candidates: list[Candidate], rounds: list[_Round]) -> list[Candidate]:
        return sorted(
            candidates, key=lambda each: _score(measure.sign * values_of(measure, each, rounds)), reverse=True
        )

    def contenders(measure: Measure, index: int) -> list[Rate]:
        """A learner's best step size, and then the runners-up that are not clearly worse."""
        rounds = [first, second]
        order = best_first(measure, [each for each in tried[index] if each in second.results], rounds)

        def leads(ours: Candidate, theirs: Candidate, significance: float) -> bool:
            both = values_of(measure, ours, rounds), values_of(measure, theirs, rounds)
            return Gap.of(measure, *both, 0.0).is_clear_lead(significance)

        best, *others = order[:FINALISTS]
        if (own := tried[index][0]) in others and not leads(best, own, ONE_STANDARD_ERROR):
            best, others = own, [best, *(each for each in others if each != own)]
        return [best[1], *(each[1] for each in others if not leads(best, each, 1 - CONFIDENCE))]

    # A learner's own step size comes first, and so stays where no other does better.
    tried = [
        [(index, alpha) for alpha in dict.fromkeys((learner.alpha, *CONSTANTS[::-1], *SCHEDULES[::-1]))]
        for index, learner in enumerate(plan.learners)
    ]
    first.run(each for candidates in tried for each in candidates)
    finalists = {
        (measure, index): best_first(measure, candidates, [first])[:FINALISTS]
        for measure in measures
        for index, candidates in enumerate(tried)
        if measure.applies_to(plan.learners[index])
    }
    second.run(each for candidates in finalists.values() for each in candidates)
    best: dict[Measure, dict[int, list[Rate]]] = {measure: {} for measure in measures}
    for measure, index in finalists:
        best[measure][index] = contenders(measure, index)
    fresh.run((index, alphas[0]) for each in best.values() for index, alphas in each.items())
    significance = FALSE_WINNER_CHANCE / (len(measures) * max(comb(len(plan.learners), 2), 1))  # Bonferroni
    return {each: _compared(comparison, each, best[each], fresh, significance) for each in measures}


def _score(values: Floats) -> tuple[float, float]:
    """More is better. An infinite value outweighs any finite ones, and an undefined one counts as -∞."""
    bounded = finite(values)
    balance = 2 * np.sum(values == np.inf) + len(bounded) - len(values)
    return float(balance), float(f"{bounded.mean():.9g}") if len(bounded) else 0.0


def _compared(
    comparison: ComparisonResults,
    measure: Measure,
    contenders: dict[int, list[Rate]],
    fresh: _Round,
    significance: float,
) -> Tuned:
    alphas = {index: each[0] for index, each in contenders.items()}

    def values(candidate: Candidate) -> Floats:
        return measure.of(comparison, fresh.results[candidate])

    def gap(ours: Candidate, theirs: Candidate) -> Gap:
        both = [values(ours), values(theirs)]
        return Gap.of(measure, both[0], both[1], baseline.scale(comparison, measure, both))

    gaps = {(ours[0], theirs[0]): gap(ours, theirs) for ours, theirs in permutations(alphas.items(), 2)}
    improved = [
        index
        for index in alphas
        if baseline.improves(comparison, fresh.results[index, alphas[index]], measure)
    ]
    leads = [pair for pair, each in gaps.items() if each.is_clear_lead(significance)]
    # Chance may give two equal learners different step sizes, and then a real gap. So a winner must also
    # beat the other at the winner's own step size, and at those that were nearly chosen for the other.
    rivals = {
        (ours, theirs): [(theirs, alpha) for alpha in (alphas[ours], *contenders[theirs])]
        for ours, theirs in leads
    }
    fresh.run(rival for each in rivals.values() for rival in each)
    confirmed = {
        (ours, theirs)
        for ours, theirs in leads
        if all(gap((ours, alphas[ours]), rival).is_clear_lead(significance) for rival in rivals[ours, theirs])
    }
    at_edge = [index for index, alpha in alphas.items() if _is_at_edge(alpha)]
    by_learner = {each[0]: values(each) for each in alphas.items()}
    return Tuned(list(alphas), improved, gaps, confirmed, alphas, by_learner, at_edge)


def _is_at_edge(alpha: Rate) -> bool:
    """Whether it is the lowest constant tried, or the slowest or the fastest decay."""
    if alpha.power == 0:
        return alpha.first <= CONSTANTS[0].first
    return not SCHEDULES[0].power < alpha.power < SCHEDULES[-1].power
