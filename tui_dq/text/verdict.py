"""The judgement in words: one sentence, the notes under the scoreboard, and the intervals."""

from collections.abc import Sequence

import numpy as np

from tui_dq.comparing import baseline
from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.results import ComparisonResults
from tui_dq.formatting import counted, number, signed
from tui_dq.text.comparison import Table
from tui_dq.text.finding import NO_DIFFERENCE, Finding
from tui_dq.text.intervals import with_margin
from tui_dq.text.names import full_names
from tui_dq.text.scoreboard import NOT_JUDGED, shown_measures, typical_values
from tui_dq.text.titles import measure_title
from tui_dq.wording import listed

QUESTIONS = {
    "Estimates": (Measure.START_ERROR, Measure.TABLE_ERROR),
    "Reward": (Measure.EARNED, Measure.RETURN),
    "Final policy": (Measure.POLICY_VALUE,),
}
ONE_LEARNER = "With one learner there is no verdict. Add another to compare it with."
ON_POLICY = "not judged, since an on-policy rule does not aim at Q*"
ROUNDING = 1e-9  # of a mean over seeds
MEDIANS = "So medians are shown: a few bad runs can pull a mean far lower."


class Verdict:
    """The words for a comparison's judgement."""

    def __init__(self, comparison: ComparisonResults) -> None:
        self.comparison, self.judgement = comparison, judge(comparison)
        self._plan, self._names = comparison.plan, full_names(comparison.plan.learners)
        self._finding = Finding(comparison, self.judgement)

    @property
    def headline(self) -> str:
        """The finding; and then, if tuning changes it, how."""
        if len(self._names) == 1:
            return ONE_LEARNER
        return f"{self._finding.sentence(range(len(self._names)))} {self._finding.at_best_alpha()}".rstrip()

    @property
    def notes(self) -> list[str]:
        """What the scoreboard cannot show."""
        comparison = self.comparison
        notes = [self._bias(range(len(self._names)))] if any(self.judgement.has_learned) else []
        notes.append(self._worse_policies())
        if comparison.solution is None:
            notes.append("Estimates cannot be judged, since there is no finite Q*.")
        elif on_policy := [index for index, each in enumerate(self._plan.learners) if each.is_on_policy]:
            notes.append(f"On-policy, so not judged against Q*: {self._listed(on_policy)}.")
        if self._plan.settings.experience == "shared":
            notes.append("Reward cannot differ: experience is shared, so only the first learner acts.")
        typical, are_medians = typical_values([each.final("policy_value") for each in comparison.results])
        if are_medians and (endless := self._endless(range(len(self._names)))):
            notes.append(f"{endless} {MEDIANS}" if np.isfinite(typical).all() else endless)
        notes.append(self._valued())
        return [note for note in notes if note]

    @property
    def sentences(self) -> list[str]:
        """Four for each later learner: a headline, at first the whole verdict's, and three answers."""
        sentences = []
        for later in range(1, len(self._names)):
            sentences.append(self.headline if later == 1 else self._finding.sentence([0, later]))
            sentences += [f"{question}: {text}" for question, text in self._answers(later)]
        return sentences

    def gaps(self, later: int, names: Sequence[str]) -> Table:
        """A row for each measure: a later learner's gap from the first, its interval, and the outcome."""
        table = [["", "Gap", "Outcome"]]
        for measure in shown_measures(self.judgement):
            standing, title = self.judgement.standings[measure], measure_title(measure, self._plan)
            if not {0, later} <= set(standing.judged):
                table.append([title, NOT_JUDGED, ON_POLICY])
                continue
            gap, outcome = standing.gaps[later, 0], self._outcome(later, measure, names)
            if gap.by_rank:
                outcome += " (the gap is the share of seeds won less lost)"
            table.append([title, with_margin(gap.difference), outcome])
        return table

    def _answers(self, later: int) -> list[tuple[str, str]]:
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

    def _worse_policies(self) -> str:
        runs = []
        for index, results in enumerate(self.comparison.results):
            if self.judgement.has_worse_policy[index]:
                count = int(baseline.is_worse(self.comparison, results, Measure.POLICY_VALUE).sum())
                runs.append(f"{counted(count, 'run')} of {self._names[index]}")
        return f"Learning left the policy worse than untrained in {listed(runs, 'and')}." if runs else ""

    def _gap(self, later: int, measure: Measure) -> str:
        standing, labels = self.judgement.standings[measure], self.judgement.labels
        title = measure_title(measure, self._plan)
        if not {0, later} <= set(standing.judged):
            return f"{title}: {ON_POLICY}."
        gap, what = standing.gaps[later, 0], f"{labels[later]} less {labels[0]}"
        if gap.by_rank:
            what = f"share of seeds that {labels[later]} won less lost"
        return f"{title}: {self._outcome(later, measure, labels)} ({what}: {with_margin(gap.difference)})."

    def _outcome(self, later: int, measure: Measure, names: Sequence[str]) -> str:
        standing = self.judgement.standings[measure]
        gap, winner = standing.gaps[later, 0], standing.winner(0, later)
        if winner is not None:
            return f"{names[winner]} is ahead"
        if gap.p_value > self.judgement.significance:
            return NO_DIFFERENCE
        if gap.is_mixed:
            return "mixed, as the one ahead on more seeds does worse in its median or its worst runs"
        if gap.lead == 0:
            return "too small to matter"
        return f"no win, as {names[later if gap.lead > 0 else 0]} does not improve on the untrained table"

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
        if not parts:
            return ""
        sentence = f"The start, worth {number(truth)}, is {' and '.join(parts)}."
        # An error that the first values already had must not read as the work of learning.
        # The distance is the scoreboard's, in which runs that are too high and too low do not cancel.
        distances = [Measure.START_ERROR.of(self.comparison, each).mean() for each in self.comparison.results]
        signs = self.judgement.bias_signs
        biased = [index for index in learners if signs[index]]
        inherited = [
            index
            for index in biased
            if signs[index] * (self._plan.learners[index].initial - truth) >= distances[index] - ROUNDING
        ]
        if not inherited:
            return sentence
        opening = "It was" if inherited == biased else f"For {self._listed(inherited)} it was"
        return f"{sentence} {opening} at least as far off before any learning."

    def _endless(self, learners: Sequence[int]) -> str:
        counts = {index: int(self.comparison.results[index].final("never_ends").sum()) for index in learners}
        runs = [
            f"{counted(count, 'run')} of {self._names[index]}" for index, count in counts.items() if count
        ]
        if not runs or not self._plan.world.has_endings:
            return ""
        return f"In {listed(runs, 'and')}, the final policy can loop for ever."

    def _valued(self) -> str:
        if self._plan.valued_runs >= self.comparison.runs:
            return ""
        return f"Final policies are those of the first {self._plan.valued_runs:,} seeds."

    def _listed(self, learners: Sequence[int]) -> str:
        return listed((self._names[index] for index in learners), "and")
