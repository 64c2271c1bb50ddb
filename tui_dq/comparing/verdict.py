"""The verdict, in plain sentences. It keeps three questions apart: estimates, reward and the final policy."""

import math
from dataclasses import dataclass

import numpy as np

from tui_dq.comparing.measures import ROUNDING, Duel, Measure, measures_of
from tui_dq.comparing.results import Comparison, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.formatting import counted, number, percent, signed
from tui_dq.wording import listed

QUESTIONS = {
    "Estimates": (Measure.START_ERROR, Measure.TABLE_ERROR),
    "Reward": (Measure.EARNED,),
    "Final policy": (Measure.WORTH,),
}
NO_DIFFERENCE = "no clear difference"


@dataclass(frozen=True)
class Answer:
    question: str
    outcome: int  # for the challenger: 1 better, -1 worse, 0 unclear or mixed
    text: str


@dataclass(frozen=True)
class Verdict:
    """On one learner against the first."""

    challenger: Results
    headline: str
    answers: list[Answer]
    duels: dict[Measure, Duel]

    @property
    def sentences(self) -> list[str]:
        return [self.headline, *(f"{answer.question}: {answer.text}" for answer in self.answers)]


def verdicts(comparison: Comparison) -> list[Verdict]:
    return [_verdict(comparison, challenger) for challenger in comparison.results[1:]]


def to_margin(value: float, margin: float) -> str:
    """With as many decimals as show the margin's first two digits."""
    if not 1e-6 < margin < 1e4 or abs(value) >= 1e7:
        return number(value)
    decimals = max(0, 1 - math.floor(math.log10(margin)))
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def with_margin(estimate: Estimate) -> str:
    margin = estimate.margin if estimate.margin > ROUNDING * abs(estimate.mean) else 0.0
    mean = to_margin(estimate.mean, margin)
    return f"{mean}±{to_margin(margin, margin)}" if margin > 0 else mean


def _verdict(comparison: Comparison, challenger: Results) -> Verdict:
    duels = {measure: Duel.of(comparison, challenger, measure) for measure in measures_of(comparison)}
    texts = (
        _estimates(comparison, duels),
        _reward(comparison, duels[Measure.EARNED]),
        _policy(comparison, duels[Measure.WORTH]),
    )
    answers, mixed = [], []
    for (question, measures), text in zip(QUESTIONS.items(), texts, strict=True):
        outcomes = {duels[measure].outcome for measure in measures if measure in duels} - {0}
        answers.append(Answer(question, sum(outcomes), text))
        if len(outcomes) > 1:
            mixed.append(question.lower())
    return Verdict(challenger, _headline(comparison, challenger, answers, mixed), answers, duels)


def _headline(comparison: Comparison, challenger: Results, answers: list[Answer], mixed: list[str]) -> str:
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


def _figures(duel: Duel) -> str:
    """The winner's mean against the loser's, and the paired difference."""
    labels = [duel.challenger.learner.label, duel.baseline.learner.label]
    means = [
        percent(mean) if duel.by_rank else to_margin(mean, duel.difference.margin)
        for mean in (duel.challenger_mean, duel.baseline_mean)
    ]
    size = Estimate(abs(duel.difference.mean), duel.difference.margin)
    gap = "" if duel.by_rank else f", gap {with_margin(size)}"
    if duel.outcome == 0:
        return f"{means[0]} for {labels[0]} and {means[1]} for {labels[1]}{gap}"
    return " against ".join(means[:: duel.outcome]) + gap


def _estimates(comparison: Comparison, duels: dict[Measure, Duel]) -> str:
    if (truth := comparison.true_start_value) is None:
        return "they cannot be judged, since there is no finite Q*."
    start, table = duels[Measure.START_ERROR], duels[Measure.TABLE_ERROR]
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


def _reward(comparison: Comparison, duel: Duel) -> str:
    if comparison.plan.settings.experience == "shared":
        return f"{NO_DIFFERENCE}, nor can there be: experience is shared, so only the first learner acts."
    opening = (
        f"{duel.winner} earned more while learning" if duel.winner else f"{NO_DIFFERENCE} while learning"
    )
    return f"{opening} (per {comparison.plan.horizon.axis}, {_figures(duel)})."


def _policy(comparison: Comparison, duel: Duel) -> str:
    opening = f"that of {duel.winner} is better" if duel.winner else NO_DIFFERENCE
    figures = f"ahead on seeds: {_figures(duel)}" if duel.by_rank else f"worth {_figures(duel)}"
    valued = len(duel.baseline.final("worth"))
    notes = []
    if valued < comparison.runs:
        notes.append(f"first {valued:,} seeds")
    if comparison.true_start_value is not None:
        notes.append(f"the best is {number(comparison.true_start_value)}")
    text = f"{opening} ({'; '.join([figures, *notes])})."
    endless = [
        f"{counted(int(np.sum(each.final('never_ends'))), 'run')} of {each.learner.label}"
        for each in (duel.baseline, duel.challenger)
    ]
    if (
        any(each.final("never_ends").any() for each in (duel.baseline, duel.challenger))
        and comparison.plan.world.has_endings
    ):
        text += f" It may never end in {' and '.join(endless)}."
    return text
