"""Decides who wins a comparison. Every verdict, on any screen or in any output, is worded from this."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from tui_dq.comparing import baseline
from tui_dq.comparing.measures import Measure, measures_of
from tui_dq.comparing.paired import SMALLEST_SHARE, Gap, PairedComparison
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import holm_threshold, sign_flip_p_value

# The chance of any false winner is 5%: half at the given step sizes, and half at the best ones.
FALSE_WINNER_CHANCE = 0.05 / 2

Wins = Collection[tuple[int, int]]  # each a winner and a loser, by their places among the learners


@dataclass(frozen=True)
class Standing:
    """How the learners stand in one measure. Each goes by its place among the plan's learners."""

    judged: list[int]  # those that the measure applies to
    improved: list[int]  # those of them that did better than standing still
    gaps: dict[tuple[int, int], Gap]  # for every ordered pair of learners
    leads: Wins  # the gaps that are beyond chance and large enough to matter

    @property
    def wins(self) -> Wins:
        return {pair for pair in self.leads if pair[0] in self.improved}

    @property
    def ranking(self) -> list[list[int]]:
        return ranked(self.judged, self.leads)

    @property
    def has_winner(self) -> bool:
        """Whether one of those in first place wins."""
        return any(winner in self.ranking[0] for winner, _ in self.wins)

    def winner(self, first: int, second: int) -> int | None:
        pairs = ((first, second), (second, first))
        return next((ours for ours, theirs in pairs if (ours, theirs) in self.wins), None)

    def why_no_winner(self, first: int, second: int) -> str:
        """In one word. It is "neither" if the one ahead, or each, is no better than untrained."""
        has_lead = (first, second) in self.leads or (second, first) in self.leads
        if has_lead or not {first, second} & set(self.improved):
            return "neither"
        gap = self.gaps[first, second]
        if gap.is_tie:
            return "tie"
        return "mixed" if gap.is_mixed and gap.p_value <= FALSE_WINNER_CHANCE else "unclear"


@dataclass(frozen=True)
class Judgement:
    labels: list[str]
    standings: dict[Measure, Standing]
    has_learned: list[bool]
    can_learn: list[bool]  # Its step size is not 0.
    starts_at_q_star: list[bool]
    has_worse_policy: list[bool]  # than untrained, in clearly more than half of its runs
    has_worse_table: list[bool]  # likewise
    significance: float  # what each test's p-value must not exceed
    bias_signs: list[int]  # at the start: 1 overestimates, -1 underestimates, 0 unclear or not judged

    def is_harmed(self, learner: int, other: int, measure: Measure) -> bool:
        """Whether it did clearly worse, in reward or policy, than another that cannot learn."""
        is_behind = not measure.is_error and (other, learner) in self.standings[measure].leads
        return is_behind and self.can_learn[learner] and not self.can_learn[other]

    def paired(self, learner: int) -> dict[Measure, PairedComparison]:
        """A later learner against the first."""
        pairs = {}
        for measure, standing in self.standings.items():
            gap = standing.gaps[learner, 0]
            outcome = ((learner, 0) in standing.wins) - ((0, learner) in standing.wins)
            winner = {1: self.labels[learner], -1: self.labels[0]}.get(outcome)
            pairs[measure] = PairedComparison(gap.difference, gap.by_rank, outcome, winner)
        return pairs

    @property
    def against_first(self) -> list[dict[Measure, PairedComparison]]:
        return [self.paired(learner) for learner in range(1, len(self.labels))]

    @property
    def ranking(self) -> list[list[int]]:
        """Groups of tied learners, from the best."""
        return self._ranked()[0]

    @property
    def ranked_on(self) -> list[Measure]:
        """The measure that decides the ranking, and then any that break its ties."""
        return self._ranked()[1]

    def _ranked(self) -> tuple[list[list[int]], list[Measure]]:
        """By reward and then by the final policy; only if neither has a clear gap, by an error."""
        groups = [list(range(len(self.labels)))]
        used: list[Measure] = []
        for measure in (Measure.EARNED, Measure.RETURN, Measure.POLICY_VALUE):
            if measure in self.standings:
                finer = [part for group in groups for part in ranked(group, self.standings[measure].leads)]
                if len(finer) > len(groups):
                    groups, used = finer, [*used, measure]
        for measure in (Measure.TABLE_ERROR, Measure.START_ERROR):
            if not used and measure in self.standings and self.standings[measure].has_winner:
                return self.standings[measure].ranking, [measure]
        return groups, used


def judge(comparison: ComparisonResults) -> Judgement:
    """A win is a gap that is beyond chance and large enough to matter, by a learner that has learned."""
    results, measures = comparison.results, measures_of(comparison)
    gaps = {measure: _gaps(comparison, measure) for measure in measures}
    significance = holm_threshold(
        [gap.p_value for each in gaps.values() for (ours, theirs), gap in each.items() if ours < theirs],
        FALSE_WINNER_CHANCE,
    )
    standings = {}
    for measure in measures:
        judged = [index for index, each in enumerate(results) if measure.applies_to(each.learner)]
        improved = [index for index in judged if baseline.improves(comparison, results[index], measure)]
        leads = {
            (ours, theirs)
            for (ours, theirs), gap in gaps[measure].items()
            if ours in judged and theirs in judged and gap.is_clear_lead(significance)
        }
        standings[measure] = Standing(judged, improved, gaps[measure], leads)
    return Judgement(
        labels=[each.learner.label for each in results],
        standings=standings,
        has_learned=[baseline.has_learned(comparison, each) for each in results],
        can_learn=[each.learner.alpha.first != 0 for each in results],
        starts_at_q_star=[
            baseline.untrained(comparison, each.learner, Measure.TABLE_ERROR) == 0 for each in results
        ],
        has_worse_policy=[_is_mostly_worse(comparison, each, Measure.POLICY_VALUE) for each in results],
        has_worse_table=[_is_mostly_worse(comparison, each, Measure.TABLE_ERROR) for each in results],
        significance=significance,
        bias_signs=[_bias_sign(comparison, each) for each in results],
    )


def _gaps(comparison: ComparisonResults, measure: Measure) -> dict[tuple[int, int], Gap]:
    values, gaps = [measure.of(comparison, each) for each in comparison.results], {}
    for ours, theirs in permutations(range(len(values)), 2):
        scale = baseline.scale(comparison, measure, [values[ours], values[theirs]])
        gaps[ours, theirs] = Gap.of(measure, values[ours], values[theirs], scale)
    return gaps


def ranked(learners: Iterable[int], wins: Wins) -> list[list[int]]:
    """Groups of tied learners from the best: each holds those that lose to none but the groups before."""
    left, groups = list(learners), []
    while left:
        unbeaten = [each for each in left if not any((other, each) in wins for other in left)]
        groups.append(unbeaten or left)  # Wins by rank can go round in a circle.
        left = [each for each in left if each not in groups[-1]]
    return groups


def _is_mostly_worse(comparison: ComparisonResults, results: Results, measure: Measure) -> bool:
    signs = np.where(baseline.is_worse(comparison, results, measure), 1.0, -1.0)
    return bool(signs.sum() > 0 and sign_flip_p_value(signs) <= FALSE_WINNER_CHANCE / len(comparison.results))


def _bias_sign(comparison: ComparisonResults, results: Results) -> int:
    truth = comparison.true_start_value
    if truth is None or results.learner.is_on_policy:
        return 0
    errors = results.final("start_value") - truth
    smallest = SMALLEST_SHARE * baseline.scale(comparison, Measure.START_ERROR, [])
    significance = FALSE_WINNER_CHANCE / len(comparison.results)
    if abs(errors.mean()) <= smallest or sign_flip_p_value(errors) > significance:
        return 0
    return 1 if errors.mean() > 0 else -1
