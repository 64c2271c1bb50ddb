"""A comparison's judgement in words: the sentence, and the notes that explain its scoreboard."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from tui_dq.comparing.judgement import TIE, UNCLEAR, Standing, judge, ranked, start_bias
from tui_dq.comparing.measures import MEASURES, POLICY_VALUE, Measure, in_shown_order
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import with_margin
from tui_dq.comparing.tuning import Tuning
from tui_dq.learning.learner import Learner, full_names
from tui_dq.support.words import counted, listed, number, signed

ONE_LEARNER = "With one learner there is no verdict. Add another to compare it with."
NO_Q_STAR = "Errors are not judged, since there is no finite Q*."
SHARED = "Reward cannot differ: experience is shared, so only the first learner acts."
VISITS_TO_TRY = 100  # of each entry, on average
MOST_NAMED = 3


class Verdict:
    def __init__(self, comparison: ComparisonResults) -> None:
        self.comparison, self.judgement = comparison, judge(comparison)
        self._plan, self._names = comparison.plan, full_names(comparison.plan.learners)
        self._everyone = range(len(self._names))

    @property
    def headline(self) -> str:
        return self._headline(self._everyone) if len(self._names) > 1 else ONE_LEARNER

    @property
    def notes(self) -> list[str]:
        """What a reader needs to know to read this scoreboard. Mostly there is nothing."""
        notes = [self._unjudged(self._everyone), SHARED if self._plan.is_shared else "", self._valued()]
        if self.judgement.standings[POLICY_VALUE].are_medians:
            notes.append(f"{self._endless(self._everyone)} A gap in % is the seeds won minus the seeds lost.")
        return [note.strip() for note in notes if note]

    @property
    def bias(self) -> str:
        return self._bias(self._everyone)

    @property
    def sentences(self) -> list[str]:
        """For JSON, four for each later learner: a headline, and an answer to each question."""
        sentences = []
        for later in self._everyone[1:]:
            pair = [0, later]
            sentences.append(self._headline(self._everyone if later == 1 else pair))
            notes = {
                "Estimates": [self._unjudged(pair), self._bias(pair)],
                "Reward": [SHARED if self._plan.is_shared else ""],
                "Final policy": [self._endless(pair), self._valued()],
            }
            for question, its_notes in notes.items():
                gaps = [self._gap(each, later) for each in MEASURES if each.question == question]
                sentences.append(" ".join(filter(None, [f"{question}:", *gaps, *its_notes])))
        return sentences

    def _headline(self, learners: Sequence[int]) -> str:
        alpha, *others = {str(self._plan.learners[index].alpha) for index in learners}
        opening = f"After {self._plan.horizon}, over {counted(self.comparison.runs, 'seed')}"
        if not others:
            opening += f" at α = {alpha}"
        idle = [index for index in learners if not self.judgement.has_learned[index]]
        if len(idle) == len(learners):
            return f"{opening}, {self._nothing_learned(learners)}."
        sentence = f"{opening}, {finding(self.judgement.shown, learners, self._names)}."
        return f"{sentence} {_wins_nothing(idle, self._names)}." if idle else sentence

    def _nothing_learned(self, learners: Sequence[int]) -> str:
        its_learners = [self._plan.learners[index] for index in learners]
        if all(self.comparison.distances(each).table_error == 0 for each in its_learners):
            return "there is nothing to learn: the initial values are already Q*"
        nobody = "neither" if len(learners) == 2 else "none"
        if not any(each.alpha.first for each in its_learners):
            return f"{nobody} can learn"
        return f"{nobody} has learned yet: try {_longer_horizon(self._plan)}"

    def _gap(self, measure: Measure, later: int) -> str:
        standing = self.judgement.standings.get(measure)
        if standing is None or (outcome := standing.outcome(later, 0)) is None:
            return ""
        labels, gap = [each.label for each in self._plan.learners], standing.gaps[later, 0]
        word = f"{labels[outcome]} is ahead" if isinstance(outcome, int) else outcome
        what = f"{labels[later]} less {labels[0]}"
        if gap.by_rank:
            what = f"share of seeds that {labels[later]} won less lost"
        title = "" if measure.title == measure.question else f"{measure.title_in(self._plan)}: "
        return f"{title}{word} ({what}: {with_margin(gap.difference)})."

    def _unjudged(self, learners: Sequence[int]) -> str:
        if self.comparison.solution is None:
            return NO_Q_STAR
        on_policy = [index for index in learners if self._plan.learners[index].is_on_policy]
        return f"On-policy, so not judged against Q*: {_named(on_policy, self._names)}." if on_policy else ""

    def _bias(self, learners: Sequence[int]) -> str:
        biases = {index: start_bias(self.comparison, self.comparison.results[index]) for index in learners}
        parts = []
        for sign, verb in ((1, "overestimated"), (-1, "underestimated")):
            who = [
                f"{self._names[index]} ({signed(bias)})" for index, bias in biases.items() if sign * bias > 0
            ]
            if who:
                parts.append(f"{verb} by {listed(who, 'and')}")
        truth = self.comparison.true_start_value
        return (
            f"The start, worth {number(truth)}, is {' and '.join(parts)}."
            if parts and truth is not None
            else ""
        )

    def _endless(self, learners: Sequence[int]) -> str:
        counts = {index: int(self.comparison.results[index].final("never_ends").sum()) for index in learners}
        runs = [
            f"{counted(count, 'run')} of {self._names[index]}" for index, count in counts.items() if count
        ]
        if len(runs) > MOST_NAMED:
            runs = [counted(sum(counts.values()), "run")]
        return f"In {listed(runs, 'and')}, the final policy can loop for ever." if runs else ""

    def _valued(self) -> str:
        if self._plan.valued_runs >= self.comparison.runs:
            return ""
        return f"Final policies are those of the first {self._plan.valued_runs:,} seeds."


def finding(standings: Mapping[Measure, Standing], learners: Sequence[int], names: Sequence[str]) -> str:
    """Who won what. Estimates are a means to an end, so they come in only if nothing else has a winner."""
    describe = _pair_finding if len(learners) == 2 else _group_finding
    aims = {measure: standing for measure, standing in standings.items() if not measure.is_error}
    if found := describe(aims, learners, names):
        return found
    if found := describe(standings, learners, names):
        return f"there is no winner in reward or policy, but {found}"
    if not any(standing.has_enough_seeds for standing in standings.values()):
        return "there is no clear winner: so few seeds cannot show one"
    outcomes = {each.outcome(*pair) for each in standings.values() for pair in combinations(learners, 2)}
    if UNCLEAR not in outcomes:
        return f"{_named(learners, names)} tie"
    return (
        f"there is no clear winner {'between' if len(learners) == 2 else 'among'} {_named(learners, names)}"
    )


def _pair_finding(standings: Mapping[Measure, Standing], pair: Sequence[int], names: Sequence[str]) -> str:
    won: dict[int, list[str]] = {}
    for measure, standing in standings.items():
        if (winner := standing.winner(*pair)) is not None:
            how = " on more seeds" if standing.gaps[pair[0], pair[1]].by_rank else ""
            won.setdefault(winner, []).append(measure.win + how)
    return ", while ".join(f"{names[winner]} {listed(what, 'and')}" for winner, what in won.items())


def _group_finding(
    standings: Mapping[Measure, Standing], learners: Sequence[int], names: Sequence[str]
) -> str:
    """For each measure that has a winner: the unbeaten learners that beat the most others."""
    won: dict[tuple[str, str, str], list[str]] = {}
    for measure, standing in standings.items():
        beaten = {
            leader: [other for other in learners if (leader, other) in standing.wins]
            for leader in ranked(learners, standing.wins)[0]
        }
        if losers := max(beaten.values(), key=len):
            leaders = [leader for leader in beaten if beaten[leader] == losers]
            are_the_rest = len(losers) > 1 and len(leaders) + len(losers) == len(learners)
            between = ""
            if len(leaders) > 1:
                are_tied = all(standing.outcome(*pair) == TIE for pair in combinations(leaders, 2))
                between = f" (between them it is {'a tie' if are_tied else UNCLEAR})"
            who = _named(leaders, names), "the others" if are_the_rest else _named(losers, names), between
            won.setdefault(who, []).append(measure.win)
    return "; ".join(
        f"{winners} {listed(what, 'and')} than {others}{between}"
        for (winners, others, between), what in won.items()
    )


def _named(learners: Sequence[int], names: Sequence[str]) -> str:
    if len(learners) > MOST_NAMED:
        return f"{len(learners)} learners"
    return listed((names[index] for index in learners), "and")


def _wins_nothing(idle: Sequence[int], names: Sequence[str]) -> str:
    if len(idle) == 1:
        return f"{names[idle[0]]} has hardly moved from its initial values, so it wins nothing"
    return f"{_named(idle, names)} have hardly moved from their initial values, so they win nothing"


def _longer_horizon(plan: Plan) -> Horizon:
    """Ten times as long, and no shorter than the level's own or than a large level needs."""
    axis, own = plan.horizon.axis, Horizon.of(plan.world)
    lengths = [10 * plan.horizon.length]
    if own.axis == axis:
        lengths.append(own.length)
    if axis == "step":
        lengths.append(int(float(f"{VISITS_TO_TRY * plan.world.entries:.0e}")))
    return Horizon(axis, max(lengths))


def without_alphas(learners: Sequence[Learner]) -> list[Learner]:
    """Labelled as if none had set its own α, which tuning replaces. Those left alike are numbered."""
    options = [tuple(each for each in learner.typed.options if each[0] != "alpha") for learner in learners]
    texts = [
        ":".join([learner.name, *map("=".join, its_options)])
        for learner, its_options in zip(learners, options, strict=True)
    ]
    return [
        replace(
            learner,
            typed=replace(
                learner.typed, text=text if texts.count(text) == 1 else f"{text} ({place})", options=its
            ),
        )
        for place, (learner, text, its) in enumerate(zip(learners, texts, options, strict=True), 1)
    ]


def tuned_headline(plan: Plan, tuning: Tuning) -> str:
    names = full_names(without_alphas(plan.learners))
    opening = f"Each at the α that did best on other seeds, over {counted(plan.runs, 'fresh seed')}"
    if len(names) == 1:
        return f"{opening}:"
    shown = {measure: tuning[measure] for measure in in_shown_order(tuning)}
    found = finding({measure: tuned.standing for measure, tuned in shown.items()}, range(len(names)), names)
    idle = {index for tuned in shown.values() for index, has in tuned.has_learned.items() if not has}
    return f"{opening}, {found}." + (
        f" At some of these, {_wins_nothing(sorted(idle), names)} there." if idle else ""
    )
