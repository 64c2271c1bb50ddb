"""Decides who wins a comparison. Every verdict, on any screen or in any output, is worded from this.

Each threshold is a share of a distance between two figures, so no outcome depends on the rewards' units.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from tui_dq.comparing.measures import POLICY_VALUE, START_ERROR, Measure, in_shown_order, measures_of
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import (
    ROUNDING,
    Estimate,
    finite,
    holm_threshold,
    median,
    sign_flip_bound,
    sign_flip_p_value,
)
from tui_dq.runs.curves import Floats

# The chance of any false winner is 5%: half at the given step sizes, and half at the best ones.
FALSE_WINNER_CHANCE = 0.05 / 2
SMALLEST_SHARE = 0.01  # of the distance that a measure's figures span, or of the seeds
SMALLEST_SHARE_OF_A_REWARD = 2e-5
LEAST_PROGRESS = 0.05  # of the way from the untrained table to Q*
LEAST_MOVEMENT = 0.001  # likewise, for a table whose policy has made that progress
TIE, UNCLEAR = "tie", "unclear"

Pair = tuple[int, int]  # two learners, by their places in the plan


@dataclass(frozen=True)
class Gap:
    """One learner's runs less another's on the same seeds."""

    difference: Estimate
    by_rank: bool  # Some values are infinite, so a seed counts +1 if won and -1 if lost.
    is_lead: bool  # The first is better, by enough to matter.
    is_tie: bool  # The whole 95% interval is too small to matter.
    p_value: float

    @classmethod
    def of(cls, ours: Floats, theirs: Floats, sign: int, smallest: float) -> "Gap":
        """`sign` is 1 where more is better, and a gap up to `smallest` does not matter."""
        with np.errstate(invalid="ignore"):  # Equal infinities give NaN, which is neither won nor lost.
            differences = ours - theirs
        differences[np.abs(differences) < ROUNDING * np.abs(theirs)] = 0.0
        by_rank = not (np.isfinite(ours).all() and np.isfinite(theirs).all())
        if by_rank:
            differences = 1.0 * (sign * differences > smallest) - (sign * differences < -smallest)
            is_lead = differences.mean() > SMALLEST_SHARE and _ranks_agree(sign * ours, sign * theirs)
            smallest = SMALLEST_SHARE
        else:
            is_lead = sign * differences.mean() > smallest
        difference = Estimate.of(differences)
        has_values = not (np.isnan(ours).all() or np.isnan(theirs).all())
        is_tie = has_values and abs(difference.mean) + difference.margin <= smallest
        return cls(difference, by_rank, bool(is_lead), is_tie, sign_flip_p_value(differences))

    def is_clear_lead(self, significance: float) -> bool:
        return self.is_lead and self.p_value <= significance


def _ranks_agree(leader: Floats, other: Floats) -> bool:
    """Ranks ignore how badly a seed was lost, so the leader's median and failures must be no worse."""
    more_failures = np.mean(~(leader > -np.inf)) - np.mean(~(other > -np.inf))
    ours, theirs = median(leader), median(other)
    is_lower = ours < theirs and not np.isclose(ours, theirs, rtol=ROUNDING, atol=0)
    return not is_lower and bool(more_failures <= SMALLEST_SHARE)


@dataclass(frozen=True)
class Sample:
    """One learner's values in one measure, with the distances that a gap from them is set against."""

    values: Floats
    figures: list[float]  # its untrained figure, its mean and the best possible one, where finite
    widest: float  # a cap on the distance between those figures
    typical_reward: float

    @classmethod
    def of(cls, comparison: ComparisonResults, measure: Measure, results: Results) -> "Sample":
        values, distances = measure.judged(comparison, results), comparison.distances(results.learner)
        mean = Estimate.of(finite(values)).mean
        figures = [measure.untrained(comparison, results.learner), mean, measure.best(comparison)]
        # Acting at random can be ruinous. Beside the cliff's -65,000, returns of -13 and -17 would tie.
        widest = distances.typical_value if distances.typical_value > 0 and not measure.is_error else math.inf
        return cls(values, list(filter(math.isfinite, figures)), widest, distances.typical_reward)


def smallest_gap(*samples: Sample) -> float:
    """What a gap between these must exceed to matter."""
    figures = [figure for sample in samples for figure in sample.figures] or [0.0]
    span = min(max(figures) - min(figures), *(sample.widest for sample in samples))
    reward = min(sample.typical_reward for sample in samples)
    return max(SMALLEST_SHARE * span, SMALLEST_SHARE_OF_A_REWARD * reward)


def gaps_of(
    comparison: ComparisonResults, measure: Measure, results: Mapping[int, Results]
) -> dict[Pair, Gap]:
    samples = {index: Sample.of(comparison, measure, each) for index, each in results.items()}
    return {
        (ours, theirs): Gap.of(first.values, second.values, measure.sign, smallest_gap(first, second))
        for (ours, first), (theirs, second) in permutations(samples.items(), 2)
    }


def has_learned(comparison: ComparisonResults, results: Results) -> bool:
    """Whether its table has moved far enough from its initial values to win anything."""
    movement = comparison.without_rounding(results.final("movement")).mean()
    if comparison.solution is None:
        return bool(movement > 0)
    distance = comparison.distances(results.learner).table_error
    if movement > LEAST_PROGRESS * distance:
        return True
    # With γ near 1, or on a large level, the policy is good long before the table is near Q*.
    before, values = comparison.untrained_policy_value, POLICY_VALUE.judged(comparison, results)
    needed = before + LEAST_PROGRESS * (comparison.solution.start_value - before)
    is_policy_better = median(values) > needed or (np.isfinite(values).all() and values.mean() > needed)
    return bool(is_policy_better and movement > LEAST_MOVEMENT * distance)


@dataclass(frozen=True)
class Standing:
    """How the learners stand in one measure. Each goes by its place in the plan."""

    means: Mapping[int, Estimate]  # of the finite values, for each learner
    figures: Mapping[int, float]  # for those that the measure applies to: the mean, or else the median
    are_medians: bool  # Some values are infinite.
    gaps: Mapping[Pair, Gap]  # for every ordered pair
    wins: Collection[Pair]  # each a winner and a loser
    has_enough_seeds: bool  # to show a win, were there one

    def winner(self, first: int, second: int) -> int | None:
        return first if (first, second) in self.wins else second if (second, first) in self.wins else None

    def outcome(self, first: int, second: int) -> int | str | None:
        """The learner that is ahead, TIE or UNCLEAR; or None if the measure does not apply to both."""
        if not {first, second} <= self.figures.keys():
            return None
        if (winner := self.winner(first, second)) is not None:
            return winner
        return TIE if self.gaps[first, second].is_tie and self.has_enough_seeds else UNCLEAR


def standing_of(
    comparison: ComparisonResults,
    measure: Measure,
    results: Mapping[int, Results],
    gaps: Mapping[Pair, Gap],
    significance: float,
) -> Standing:
    """A win is a gap that is beyond chance and large enough to matter, by a learner that has learned."""
    values = {index: measure.judged(comparison, each) for index, each in results.items()}
    judged = [index for index, each in results.items() if measure.applies_to(each.learner)]
    learned = [index for index in judged if has_learned(comparison, results[index])]
    are_medians = not all(np.isfinite(values[index]).all() for index in judged)
    seeds = max(map(len, values.values()), default=0)
    return Standing(
        means={index: Estimate.of(finite(each)) for index, each in values.items()},
        figures={index: float((median if are_medians else np.mean)(values[index])) for index in judged},
        are_medians=are_medians,
        gaps=gaps,
        wins={
            (ours, theirs)
            for (ours, theirs), gap in gaps.items()
            if ours in learned and theirs in judged and gap.is_clear_lead(significance)
        },
        has_enough_seeds=sign_flip_p_value(np.ones(seeds)) <= significance,
    )


@dataclass(frozen=True)
class Judgement:
    standings: dict[Measure, Standing]
    has_learned: list[bool]

    @property
    def shown(self) -> dict[Measure, Standing]:
        """The standings of the scoreboard, in its order."""
        return {measure: self.standings[measure] for measure in in_shown_order(self.standings)}

    @property
    def ranking(self) -> list[list[int]]:
        """Groups of learners from the best: by reward, then by the final policy, or else by an error."""
        groups = [list(range(len(self.has_learned)))]
        for measure, standing in self.shown.items():
            if not measure.is_error or len(groups) == 1:
                groups = [part for group in groups for part in ranked(group, standing.wins)]
        return groups


def judge(comparison: ComparisonResults) -> Judgement:
    results = dict(enumerate(comparison.results))
    gaps = {measure: gaps_of(comparison, measure, results) for measure in measures_of(comparison)}
    p_values = [
        gap.p_value for each in gaps.values() for (ours, theirs), gap in each.items() if ours < theirs
    ]
    significance = holm_threshold(p_values, FALSE_WINNER_CHANCE)
    return Judgement(
        {measure: standing_of(comparison, measure, results, gaps[measure], significance) for measure in gaps},
        [has_learned(comparison, each) for each in comparison.results],
    )


def ranked(learners: Iterable[int], wins: Collection[Pair]) -> list[list[int]]:
    """Groups from the best: each holds the learners that lose to none but those of the groups before."""
    left, groups = list(learners), []
    while left:
        unbeaten = [each for each in left if not any((other, each) in wins for other in left)]
        groups.append(unbeaten or left)  # Wins by rank can go round in a circle.
        left = [each for each in left if each not in groups[-1]]
    return groups


def start_bias(comparison: ComparisonResults, results: Results) -> float:
    """The mean start value less the true one; 0 unless that is beyond chance and large enough to matter."""
    if comparison.solution is None or not START_ERROR.applies_to(results.learner):
        return 0.0
    errors = comparison.without_rounding(results.final("start_value") - comparison.solution.start_value)
    is_clear = sign_flip_p_value(errors) <= FALSE_WINNER_CHANCE / len(comparison.results)
    matters = abs(errors.mean()) > smallest_gap(Sample.of(comparison, START_ERROR, results))
    return float(errors.mean()) if is_clear and matters else 0.0


def overestimated_states(comparison: ComparisonResults, results: Results) -> list[int]:
    """From the largest mean bias. A state counts if it ends clearly above its true and its initial value.

    A value that is only still on its way down from where it began is not the learner's doing.
    """
    if (solution := comparison.solution) is None:
        return []
    states, runs = np.flatnonzero(solution.reachable), results.runs
    bias, squares = results.bias_by_state[states], results.squared_bias_by_state[states]
    initial = np.maximum(results.learner.initial - solution.values[states], 0.0)
    excess = bias - initial
    sizes = np.sqrt(np.maximum(runs * (squares - 2 * initial * bias + initial**2), 0.0))
    p_values = np.array([sign_flip_bound(*pair) for pair in zip(runs * excess, sizes, strict=True)])
    is_clear = p_values <= holm_threshold(p_values.tolist(), FALSE_WINNER_CHANCE)
    matters = excess > SMALLEST_SHARE * comparison.distances(results.learner).table_error
    found = np.flatnonzero(is_clear & matters)
    return [int(states[index]) for index in found[np.argsort(-bias[found], kind="stable")]]
