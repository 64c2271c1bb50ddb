"""Decides who wins a comparison. Every verdict, on any screen or in any output, is worded from this."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import permutations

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
    wins: Wins

    @property
    def ranking(self) -> list[list[int]]:
        return ranked(self.judged, self.wins)


@dataclass(frozen=True)
class Judgement:
    labels: list[str]
    standings: dict[Measure, Standing]
    has_learned: list[bool]
    significance: float  # what each test's p-value must not exceed
    bias_signs: list[int]  # at the start: 1 overestimates, -1 underestimates, 0 unclear or not judged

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
        """By reward and then by the final policy; only if neither has a winner, by an error."""
        groups = [list(range(len(self.labels)))]
        used: list[Measure] = []
        for measure in (Measure.EARNED, Measure.RETURN, Measure.POLICY_VALUE):
            if measure in self.standings:
                finer = [part for group in groups for part in ranked(group, self.standings[measure].wins)]
                if len(finer) > len(groups):
                    groups, used = finer, [*used, measure]
        for measure in (Measure.TABLE_ERROR, Measure.START_ERROR):
            if not used and measure in self.standings and self.standings[measure].wins:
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
        wins = {
            (ours, theirs)
            for (ours, theirs), gap in gaps[measure].items()
            if ours in improved and theirs in judged and gap.is_clear_lead(significance)
        }
        standings[measure] = Standing(judged, improved, gaps[measure], wins)
    return Judgement(
        labels=[each.learner.label for each in results],
        standings=standings,
        has_learned=[baseline.has_learned(comparison, each) for each in results],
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
