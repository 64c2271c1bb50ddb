"""What a comparison found, in the words of its headline."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from tui_dq.comparing.judgement import Judgement
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import median, sign_flip_p_value
from tui_dq.formatting import counted
from tui_dq.text.names import full_names
from tui_dq.text.scoreboard import shown_measures
from tui_dq.wording import listed

NO_DIFFERENCE = "no clear difference"
SUBJECTS = {
    Measure.EARNED: "reward",
    Measure.RETURN: "return",
    Measure.POLICY_VALUE: "final policy",
    Measure.TABLE_ERROR: "error against Q*",
    Measure.START_ERROR: "error at the start",
}
FEATS = {
    Measure.EARNED: "earned more",
    Measure.RETURN: "earned more an episode",
    Measure.POLICY_VALUE: "ended with a better policy",
    Measure.TABLE_ERROR: "came closer to Q* over the whole table",
    Measure.START_ERROR: "came closer to the start's true value",
}
SETBACKS = {
    Measure.EARNED: "earned less",
    Measure.RETURN: "earned less an episode",
    Measure.POLICY_VALUE: "ended with a worse policy",
}
HARM, NOT_YET = "learning did harm", "has learned yet"
VISITS_TO_TRY = 100  # of each entry, on average


class Finding:
    def __init__(self, comparison: ComparisonResults, judgement: Judgement) -> None:
        self.comparison, self.judgement = comparison, judgement
        self._plan, self._names = comparison.plan, full_names(comparison.plan.learners)

    def sentence(self, learners: Sequence[int]) -> str:
        seeds = counted(self.comparison.runs, "seed")
        opening = f"After {self._plan.horizon}, over {seeds} at {self._step_sizes(learners)}"
        return f"{opening}, {self._finding(learners)}."

    def _step_sizes(self, learners: Sequence[int]) -> str:
        users: dict[str, list[int]] = {}
        for index in learners:
            users.setdefault(str(self._plan.learners[index].alpha), []).append(index)
        if len(users) == 1:
            return f"α = {next(iter(users))}"
        return "α = " + listed((f"{alpha} for {self._listed(who)}" for alpha, who in users.items()), "and")

    def _finding(self, learners: Sequence[int]) -> str:
        judgement = self.judgement
        if self.comparison.runs == 1:
            return f"there is {NO_DIFFERENCE}: one run proves nothing"
        is_pair = len(learners) == 2
        if is_pair and (feats := self._feats(learners, are_errors=False)):
            return feats
        if harm := self._harm(learners):
            return harm
        if not any(judgement.has_learned[index] for index in learners):
            return self._nothing_learned(learners)
        if not is_pair and len(judgement.ranking) > 1:
            return self._ranking()
        # Estimates are a means to an end, so they come in only if nothing else has a winner.
        if is_pair and (feats := self._feats(learners, are_errors=True)):
            if setbacks := self._setbacks(learners):
                return f"{feats}; {setbacks}"
            return f"{feats}, with no clear winner in reward or policy"
        if is_pair and (setbacks := self._setbacks(learners)):
            return f"there is no winner: {setbacks}"
        if sign_flip_p_value(np.ones(self.comparison.runs)) > judgement.significance:
            return f"there is {NO_DIFFERENCE}: so few seeds cannot show one"
        among = f"between {self._listed(learners)}" if len(learners) == 2 else "among the learners"
        return f"there is no clear winner {among}"

    def _ranking(self) -> str:
        ranking = self.judgement.ranking
        groups = [self._listed(group) + (" (tied)" if len(group) > 1 else "") for group in ranking]
        subject, *others = (SUBJECTS[each] for each in self.judgement.ranked_on)
        if others:
            subject += f", with ties broken by {listed(others, 'and')},"
        return f"the ranking on {subject} is {', then '.join(groups)}"

    def _measures(self, are_errors: bool) -> list[Measure]:
        return [each for each in shown_measures(self.judgement) if each.is_error == are_errors]

    def _feats(self, pair: Sequence[int], are_errors: bool) -> str:
        """What each of two learners won."""
        feats: dict[int, list[str]] = {}
        for measure in self._measures(are_errors):
            for ours, theirs in permutations(pair):
                if (ours, theirs) in self.judgement.standings[measure].wins:
                    feats.setdefault(ours, []).append(FEATS[measure] + self._seeds_won(measure, ours, theirs))
        if len(feats) > 1:  # Earning more with a worse policy would read as a contradiction.
            rewards = FEATS[Measure.EARNED], FEATS[Measure.RETURN]
            for what in feats.values():
                what[:] = [f"{each} while learning" if each in rewards else each for each in what]
        return ", but ".join(f"{self._names[who]} {listed(what, 'and')}" for who, what in feats.items())

    def _seeds_won(self, measure: Measure, ours: int, theirs: int) -> str:
        """The counts behind a better policy, if they decide it or its median is no better than untrained."""
        if measure is not Measure.POLICY_VALUE:
            return ""
        gaps, comparison = self.judgement.standings[measure].gaps, self.comparison
        typical = median(measure.of(comparison, comparison.results[ours]))
        if not gaps[ours, theirs].by_rank and typical > comparison.untrained_policy_value:
            return ""
        won, lost = gaps[ours, theirs].seeds_won, gaps[theirs, ours].seeds_won
        return f" on {counted(won, 'seed')} (a worse one on {lost:,})"

    def _setbacks(self, pair: Sequence[int]) -> str:
        """The clear gaps in reward or policy between two learners, where none of those gaps is a win."""
        parts = []
        for ours, theirs in permutations(pair):
            what = [
                SETBACKS[measure]
                for measure in self._measures(are_errors=False)
                if (theirs, ours) in self.judgement.standings[measure].leads
            ]
            if what:
                behind = f"{self._names[ours]} {listed(what, 'and')} than {self._names[theirs]}"
                parts.append(f"{behind}, whose policy is no better than untrained")
        return "; ".join(parts)

    def _harm(self, learners: Sequence[int]) -> str:
        """Those that did worse than a learner that cannot learn, unless another is ranked above it."""
        judgement = self.judgement
        for idle in learners if len(learners) == 2 else judgement.ranking[0]:
            harmed: dict[str, list[int]] = {}
            for index in learners:
                measures = [
                    each for each in shown_measures(judgement) if judgement.is_harmed(index, idle, each)
                ]
                if measures:
                    harmed.setdefault(listed([SETBACKS[each] for each in measures], "and"), []).append(index)
            if harmed:
                parts = [f"{self._listed(who)} {what}" for what, who in harmed.items()]
                return f"{HARM}: {', and '.join(parts)} than {self._names[idle]}, which cannot learn"
        return ""

    def _nothing_learned(self, learners: Sequence[int]) -> str:
        text = nothing_learned(self.judgement, learners, self._names)
        return f"{text}: try {_longer_horizon(self._plan)}" if text.endswith(NOT_YET) else text

    def at_best_alpha(self) -> str:
        """The headline's wins that tuning takes away, and those in reward or policy that it adds."""
        tuning, standings = self.comparison.tuning, self.judgement.standings
        if not tuning:
            return ""
        measures = self._measures(are_errors=False)
        if not any(standings[each].wins for each in measures):
            measures = shown_measures(self.judgement)
        gone = []
        gained: dict[int, list[str]] = {}
        for measure in (each for each in measures if each in tuning):
            before, after = set(standings[measure].wins), set(tuning[measure].wins)
            if len(self._names) == 2 and after - before:
                ((winner, _),) = after
                gained[winner] = [*gained.get(winner, []), FEATS[measure]]
            elif before - after:
                gone.append(SUBJECTS[measure])
        parts = [f"{self._names[who]} {listed(what, 'and')}" for who, what in gained.items()]
        if gone:
            wins = "the win" if len(self._names) == 2 else "at least one win"
            parts.insert(0, f"{wins} in {listed(gone, 'and')} is gone")
        return f"With each at its best α, {', and '.join(parts)}." if parts else ""

    def _listed(self, learners: Sequence[int]) -> str:
        return listed((self._names[index] for index in learners), "and")


def nothing_learned(judgement: Judgement, learners: Sequence[int], names: Sequence[str]) -> str:
    """Why none of these learners improves on the untrained table."""
    if all(judgement.starts_at_q_star[index] for index in learners):
        return "there is nothing to learn: the untrained table is already Q*"
    wrong = [
        names[index]
        for index in learners
        if judgement.has_worse_policy[index] and judgement.has_worse_table[index]
    ]
    if wrong:
        return f"{listed(wrong, 'and')} learned the wrong thing"
    nobody = "neither" if len(learners) == 2 else "none"
    return f"{nobody} {NOT_YET if any(judgement.can_learn[index] for index in learners) else 'can learn'}"


def _longer_horizon(plan: Plan) -> Horizon:
    """Ten times as long, and no shorter than the level's own or than a large level needs."""
    axis, own = plan.horizon.axis, Horizon.of(plan.world)
    lengths = [10 * plan.horizon.length]
    if own.axis == axis:
        lengths.append(own.length)
    if axis == "step":
        lengths.append(int(float(f"{VISITS_TO_TRY * plan.world.entries:.0e}")))
    return Horizon(axis, max(lengths))
