"""The verdict, in plain sentences. It keeps three questions apart: estimates, reward and the final policy."""

from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.paired import ROUNDING, PairedComparison, paired_comparisons
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.formatting import counted, number, percent, signed
from tui_dq.text.intervals import to_margin, with_margin
from tui_dq.wording import listed

QUESTIONS = {
    "Estimates": (Measure.START_ERROR, Measure.TABLE_ERROR),
    "Reward": (Measure.EARNED,),
    "Final policy": (Measure.POLICY_VALUE,),
}
NO_DIFFERENCE = "no clear difference"


@dataclass(frozen=True)
class Answer:
    question: str
    outcome: int  # for the challenger: 1 better, -1 worse, 0 unclear or mixed
    text: str


@dataclass(frozen=True)
class Verdict:
    """The sentences that judge one learner against the first."""

    challenger: Results
    headline: str
    answers: list[Answer]
    paired: dict[Measure, PairedComparison]

    @property
    def sentences(self) -> list[str]:
        return [self.headline, *(f"{answer.question}: {answer.text}" for answer in self.answers)]


def verdicts(comparison: ComparisonResults) -> list[Verdict]:
    return [_verdict(comparison, challenger) for challenger in comparison.results[1:]]


def _verdict(comparison: ComparisonResults, challenger: Results) -> Verdict:
    paired = paired_comparisons(comparison, challenger)
    texts = (
        _estimates(comparison, paired),
        _reward(comparison, paired[Measure.EARNED]),
        _policy(comparison, paired[Measure.POLICY_VALUE]),
    )
    answers, mixed = [], []
    for (question, measures), text in zip(QUESTIONS.items(), texts, strict=True):
        outcomes = {paired[measure].outcome for measure in measures if measure in paired} - {0}
        answers.append(Answer(question, sum(outcomes), text))
        if len(outcomes) > 1:
            mixed.append(question.lower())
    return Verdict(challenger, _headline(comparison, challenger, answers, mixed), answers, paired)


def _headline(
    comparison: ComparisonResults, challenger: Results, answers: list[Answer], mixed: list[str]
) -> str:
    ours, theirs = challenger.learner, comparison.results[0].learner
    won = [each.question.lower() for each in answers if each.outcome == 1]
    lost = [each.question.lower() for each in answers if each.outcome == -1]
    if (theirs.label, ours.label) == ("q", "double"):
        subject, wins, loses = "the second table", "paid off", "lost"
    else:
        subject, wins, loses = ours.label, f"beat {theirs.label}", f"lost to {theirs.label}"
    parts = [f"{verb} on {listed(which, 'and')}" for verb, which in ((wins, won), (loses, lost)) if which]
    opening = f"After {comparison.plan.horizon}, over {counted(comparison.runs, 'seed')}"
    if comparison.runs == 1:
        return f"{opening}, there is {NO_DIFFERENCE}: one run proves nothing."
    aside = "".join(f" On {question} it is mixed." for question in mixed)
    if not parts:
        return f"{opening}, there is {NO_DIFFERENCE} between {ours.label} and {theirs.label}.{aside}"
    return f"{opening}, {subject} {', but '.join(parts)}.{aside}"


def _figures(pair: PairedComparison) -> str:
    """The winner's mean against the loser's, and the paired difference."""
    labels = [pair.challenger.learner.label, pair.baseline.learner.label]
    means = [
        percent(mean) if pair.by_rank else to_margin(mean, pair.difference.margin)
        for mean in (pair.challenger_mean, pair.baseline_mean)
    ]
    size = Estimate(abs(pair.difference.mean), pair.difference.margin)
    gap = "" if pair.by_rank else f", gap {with_margin(size)}"
    if pair.outcome == 0:
        return f"{means[0]} for {labels[0]} and {means[1]} for {labels[1]}{gap}"
    return " against ".join(means[:: pair.outcome]) + gap


def _estimates(comparison: ComparisonResults, paired: dict[Measure, PairedComparison]) -> str:
    if (truth := comparison.true_start_value) is None:
        return "they cannot be judged, since there is no finite Q*."
    start, table = paired[Measure.START_ERROR], paired[Measure.TABLE_ERROR]
    at_start = f"{start.winner} is closer at the start" if start.winner else f"{NO_DIFFERENCE} at the start"
    overall = f"{table.winner} is closer" if table.winner else f"there is {NO_DIFFERENCE}"
    biases = []
    for each in (start.baseline, start.challenger):
        bias = float(each.final("start_value").mean() - truth)
        biases.append(
            f"{signed(bias if abs(bias) > ROUNDING * abs(truth) else 0.0)} for {each.learner.label}"
        )
    return (
        f"{at_start} (off by {_figures(start)}); the bias there is {' and '.join(biases)}. "
        f"Over the whole table {overall} ({_figures(table)})."
    )


def _reward(comparison: ComparisonResults, pair: PairedComparison) -> str:
    if comparison.plan.settings.experience == "shared":
        return f"{NO_DIFFERENCE}, nor can there be: experience is shared, so only the first learner acts."
    opening = (
        f"{pair.winner} earned more while learning" if pair.winner else f"{NO_DIFFERENCE} while learning"
    )
    return f"{opening} (per {comparison.plan.horizon.axis}, {_figures(pair)})."


def _policy(comparison: ComparisonResults, pair: PairedComparison) -> str:
    opening = f"that of {pair.winner} is better" if pair.winner else NO_DIFFERENCE
    figures = f"ahead on seeds: {_figures(pair)}" if pair.by_rank else f"worth {_figures(pair)}"
    valued = len(pair.baseline.final("policy_value"))
    notes = []
    if valued < comparison.runs:
        notes.append(f"first {valued:,} seeds")
    if comparison.true_start_value is not None:
        notes.append(f"the best is {number(comparison.true_start_value)}")
    text = f"{opening} ({'; '.join([figures, *notes])})."
    endless = [
        f"{counted(int(np.sum(each.final('never_ends'))), 'run')} of {each.learner.label}"
        for each in (pair.baseline, pair.challenger)
    ]
    if (
        any(each.final("never_ends").any() for each in (pair.baseline, pair.challenger))
        and comparison.plan.world.has_endings
    ):
        text += f" It may never end in {' and '.join(endless)}."
    return text
