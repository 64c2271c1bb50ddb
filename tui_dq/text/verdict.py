"""The judgement in words: one sentence, the notes under the scoreboard, and the intervals."""

from collections.abc import Sequence

import numpy as np

from tui_dq.comparing import baseline
from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import sign_flip_p_value
from tui_dq.formatting import counted, number, signed
from tui_dq.text.intervals import with_margin
from tui_dq.text.scoreboard import shown_measures
from tui_dq.text.titles import full_names, measure_title
from tui_dq.wording import listed

QUESTIONS = {
    "Estimates": (Measure.START_ERROR, Measure.TABLE_ERROR),
    "Reward": (Measure.EARNED, Measure.RETURN),
    "Final policy": (Measure.POLICY_VALUE,),
}
NO_DIFFERENCE = "no clear difference"
ONE_LEARNER = "With one learner there is no verdict. Add another to compare it with."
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
VISITS_TO_TRY = 100  # of each entry, on average


class Verdict:
    """The words for a comparison's judgement."""

    def __init__(self, comparison: ComparisonResults) -> None:
        self.comparison, self.judgement = comparison, judge(comparison)
        self._plan, self._names = comparison.plan, full_names(comparison.plan.learners)

    @property
    def headline(self) -> str:
        return self._sentence(range(len(self._names))) if len(self._names) > 1 else ONE_LEARNER

    @property
    def notes(self) -> list[str]:
        """What the scoreboard cannot show."""
        comparison, standings = self.comparison, self.judgement.standings
        notes = [self._bias(range(len(self._names)))] if any(self.judgement.has_learned) else []
        unimproved = [
            SUBJECTS[measure]
            for measure in shown_measures(self.judgement)
            if len(standings[measure].judged) > 1 and not standings[measure].improved
        ]
        if unimproved and any(self.judgement.has_learned):
            notes.append(f"None improves on the untrained table in {listed(unimproved)}.")
        idle = [index for index, has in enumerate(self.judgement.has_learned) if not has]
        if 0 < len(idle) < len(self._names):
            notes.append(f"On average no better than the untrained table: {self._listed(idle)}.")
        if comparison.solution is None:
            notes.append("Estimates cannot be judged, since there is no finite Q*.")
        elif on_policy := [index for index, each in enumerate(self._plan.learners) if each.is_on_policy]:
            notes.append(f"On-policy, so not judged against Q*: {self._listed(on_policy)}.")
        if self._plan.settings.experience == "shared":
            notes.append("Reward cannot differ: experience is shared, so only the first learner acts.")
        if not all(np.isfinite(each.final("policy_value")).all() for each in comparison.results):
            notes.append(self._endless(range(len(self._names))))
        notes.append(self._valued())
        return [note for note in notes if note]

    @property
    def sentences(self) -> list[str]:
        """Four for each later learner: a headline, at first the whole verdict's, and three answers."""
        sentences = []
        for later in range(1, len(self._names)):
            sentences.append(self.headline if later == 1 else self._sentence([0, later]))
            sentences += [f"{question}: {text}" for question, text in self.answers(later)]
        return sentences

    def answers(self, later: int) -> list[tuple[str, str]]:
        """Each question, with a later learner's gap from the first and its 95% interval."""
        answers = []
        for question, measures in QUESTIONS.items():
            parts = [self._gap(later, each) for each in measures if each in self.judgement.standings]
            if question == "Estimates":
                parts = parts or ["They cannot be judged, since there is no finite Q*."]
                parts.append(self._bias([0, later]))
            elif question == "Final policy":
                parts += [self._endless([0, later]), self._valued()]
            elif self._plan.settings.experience == "shared":
                parts.append("Experience is shared, so only the first learner acts.")
            answers.append((question, " ".join(part for part in parts if part)))
        return answers

    def _sentence(self, learners: Sequence[int]) -> str:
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
        if len(learners) > 2 and len(ranking := judgement.ranking) > 1:
            groups = [self._listed(group) + (" (tied)" if len(group) > 1 else "") for group in ranking]
            subject, *others = (SUBJECTS[each] for each in judgement.ranked_on)
            if others:
                subject += f", with ties broken by {listed(others, 'and')},"
            return f"the ranking on {subject} is {', then '.join(groups)}"
        if len(learners) == 2 and (feats := self._feats(*learners)):
            return feats
        if not any(judgement.has_learned[index] for index in learners):
            return self._nothing_learned(learners)
        if sign_flip_p_value(np.ones(self.comparison.runs)) > judgement.significance:
            return f"there is {NO_DIFFERENCE}: so few seeds cannot show one"
        among = f"between {self._listed(learners)}" if len(learners) == 2 else "among the learners"
        return f"there is no clear winner {among}"

    def _feats(self, first: int, second: int) -> str:
        """What each won. Estimates are a means to an end, so they come in only if nothing else differs."""
        standings = self.judgement.standings
        for are_errors in (False, True):
            feats: dict[int, list[str]] = {}
            for measure in shown_measures(self.judgement):
                for pair in ((first, second), (second, first)):
                    if measure.is_error == are_errors and pair in standings[measure].wins:
                        how = " on more seeds" if standings[measure].gaps[pair].by_rank else ""
                        feats.setdefault(pair[0], []).append(FEATS[measure] + how)
            if feats:
                text = ", but ".join(
                    f"{self._names[who]} {listed(what, 'and')}" for who, what in feats.items()
                )
                return f"{text}, with no clear winner in reward or policy" if are_errors else text
        return ""

    def _nothing_learned(self, learners: Sequence[int]) -> str:
        chosen = [self._plan.learners[index] for index in learners]
        if all(baseline.untrained(self.comparison, each, Measure.TABLE_ERROR) == 0 for each in chosen):
            return "there is nothing to learn: the untrained table is already Q*"
        nobody = "neither" if len(learners) == 2 else "none"
        if all(each.alpha.first == 0 for each in chosen):
            return f"{nobody} can learn"
        return f"{nobody} has learned yet: try {_longer_horizon(self._plan)}"

    def _gap(self, later: int, measure: Measure) -> str:
        standing, labels = self.judgement.standings[measure], self.judgement.labels
        title = measure_title(measure, self._plan)
        if not {0, later} <= set(standing.judged):
            return f"{title}: not judged, since an on-policy rule does not aim at Q*."
        gap, winner = standing.gaps[later, 0], self.judgement.paired(later)[measure].winner
        if winner:
            outcome = f"{winner} is ahead"
        elif gap.p_value > self.judgement.significance:
            outcome = NO_DIFFERENCE
        elif gap.is_mixed:
            outcome = "mixed, as the one ahead on more seeds does worse in its median or its worst runs"
        elif gap.lead == 0:
            outcome = "too small to matter"
        else:
            leader = labels[later if gap.lead > 0 else 0]
            outcome = f"no win, as {leader} does not improve on the untrained table"
        what = f"{labels[later]} less {labels[0]}"
        if gap.by_rank:
            what = f"share of seeds that {labels[later]} won less lost"
        return f"{title}: {outcome} ({what}: {with_margin(gap.difference)})."

    def _bias(self, learners: Sequence[int]) -> str:
        truth = self.comparison.true_start_value
        if truth is None:
            return ""
        biases = [each.final("start_value").mean() - truth for each in self.comparison.results]
        parts = []
        for sign, verb in ((1, "overestimated"), (-1, "underestimated")):
            who = [
                f"{self._names[index]} ({signed(biases[index])})"
                for index in learners
                if self.judgement.bias_signs[index] == sign
            ]
            if who:
                parts.append(f"{verb} by {listed(who, 'and')}")
        return f"The start, worth {number(truth)}, is {' and '.join(parts)}." if parts else ""

    def _endless(self, learners: Sequence[int]) -> str:
        counts = {index: int(self.comparison.results[index].final("never_ends").sum()) for index in learners}
        runs = [
            f"{counted(count, 'run')} of {self._names[index]}" for index, count in counts.items() if count
        ]
        if not runs or not self._plan.world.has_endings:
            return ""
        return f"The final policy may never end in {listed(runs, 'and')}."

    def _valued(self) -> str:
        if self._plan.valued_runs >= self.comparison.runs:
            return ""
        return f"Final policies are those of the first {self._plan.valued_runs:,} seeds."

    def _listed(self, learners: Sequence[int]) -> str:
        return listed((self._names[index] for index in learners), "and")


def _longer_horizon(plan: Plan) -> Horizon:
    """Ten times as long, and no shorter than the level's own or than a large level needs."""
    axis, own = plan.horizon.axis, Horizon.of(plan.world)
    lengths = [10 * plan.horizon.length]
    if own.axis == axis:
        lengths.append(own.length)
    if axis == "step":
        lengths.append(int(float(f"{VISITS_TO_TRY * plan.world.entries:.0e}")))
    return Horizon(axis, max(lengths))
