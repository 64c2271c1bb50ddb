"""The placeholders of a lesson's text, such as {2.lookup}. Each is filled in by the engine."""

import re
from collections.abc import Callable

import numpy as np

from tui_dq.comparing.measures import Measure, finite
from tui_dq.comparing.results import Results
from tui_dq.errors import InputError
from tui_dq.formatting import factor, number, percent, place, signed
from tui_dq.runs.curves import Floats
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import Run
from tui_dq.runs.selection import Selection
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.study import Study
from tui_dq.text.lookups import A_MIX
from tui_dq.text.verdict import Verdict
from tui_dq.wording import did_you_mean, nearest, printable, quoted

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?:(\d{1,2})\.)?([^{}]*)\}")
NONE, WAITING = "none", "…"


def _mean(values: Floats) -> str:
    return number(float(finite(values).mean())) if len(finite(values)) else NONE


def _true_value(run: Run, learner: int) -> str:
    """Of the action that was selected, or the weighted sum over a mix."""
    record = run.records[learner]
    if run.solution is None or record.lookup is None:
        return NONE
    true_q = run.solution.q[run.world.row(record.update.next)]
    return number(sum(weight * true_q[action] for action, weight in Selection(record).weights.items()))


def _wrong(results: Results, pick: Callable[[Floats], float]) -> str:
    curve = results.curves.get("wrong_first_action")
    return percent(float(pick(finite(curve.mean)))) if curve and curve.count.any() else NONE


OF_THE_RUN: dict[str, Callable[[Run], str]] = {
    "step": lambda run: f"{run.step:,}",
    "gamma": lambda run: factor(run.gamma),
    "true_start": lambda run: number(run.solution.start_value) if run.solution else NONE,
}
OF_A_LEARNER: dict[str, Callable[[Run, int], str]] = {
    "start": lambda run, learner: number(run.start_value(learner)),
    "error": lambda run, learner: NONE if (error := run.error(learner)) is None else number(error),
    "entries": lambda run, learner: f"{run.tables(learner).size:,}",
    "heads": lambda run, learner: f"{run.tosses(learner)[0]:,}",
    "tails": lambda run, learner: f"{sum(run.tosses(learner)[1:]):,}",
    "mean_selection": lambda run, learner: (
        signed(run.mean_split(learner).selection) if run.solution else NONE
    ),
    "mean_lookup": lambda run, learner: signed(run.mean_split(learner).lookup) if run.solution else NONE,
}
OF_AN_UPDATE: dict[str, Callable[[Record], str]] = {
    "cell": lambda record: place(record.state),
    "action": lambda record: record.action,
    "reward": lambda record: signed(record.reward),
    "next": lambda record: NONE if record.next is None else place(record.next),
    "updated": lambda record: record.updated,
    "selector": lambda record: name_of(record.lookup.selector) if record.lookup else NONE,
    "selected": lambda record: (record.selected or A_MIX) if record.lookup else NONE,
    "highest": lambda record: number(record.lookup.selector.max()) if record.lookup else NONE,
    "evaluator": lambda record: name_of(record.lookup.evaluator) if record.lookup else NONE,
    "lookup": lambda record: number(record.looked_up),
    "target": lambda record: number(record.target),
    "alpha": lambda record: factor(record.update.alpha),
    "old": lambda record: number(record.old, 3),
    "new": lambda record: number(record.new, 3),
    "own_max": lambda record: number(record.own_max_new, 3),
}
OF_A_COMPARISON: dict[str, Callable[[Comparison], str]] = {
    "runs": lambda comparison: f"{comparison.plan.runs:,}",
    "horizon": lambda comparison: str(comparison.plan.horizon),
    "verdict": lambda comparison: Verdict(comparison).headline,
}
OF_MANY_SEEDS: dict[str, Callable[[Comparison, Results], str]] = {
    "mean_start": lambda _, results: _mean(results.final("start_value")),
    "mean_error": lambda _, results: _mean(results.final("error")),
    "mean_earned": lambda comparison, results: _mean(Measure.EARNED.of(comparison, results)),
    "mean_worth": lambda comparison, results: _mean(Measure.POLICY_VALUE.of(comparison, results)),
    "wrong": lambda _, results: _wrong(results, lambda shares: shares[-1]),
    "most_wrong": lambda _, results: _wrong(results, np.max),
}
# Of a sweep: the mean error at the start, at its first and its last value.
OF_A_SWEEP = {"first_error": 0, "last_error": -1}


def check_text(text: str, learners: int, has_update: bool, study: Study | None) -> None:
    shared, own = [*OF_THE_RUN], [*OF_A_LEARNER]
    if has_update:
        own += [*OF_AN_UPDATE, "true_lookup"]
    if study is not None:
        shared += ["runs", "horizon"] if study.sweep else OF_A_COMPARISON
        own += OF_A_SWEEP if study.sweep else OF_MANY_SEEDS
    for match in PLACEHOLDER.finditer(text):
        learner, name = match.groups()
        if name is not None and name not in (shared if learner is None else own):
            near = nearest(name, shared if learner is None else own)
            fix = did_you_mean(near) if near else "See docs/lessons.md, or write {{ and }} for braces."
            raise InputError(f"{quoted(match[0])} stands for nothing on this page. {fix}")
        if learner is not None and not 1 <= int(learner) <= learners:
            raise InputError(
                f"{quoted(match[0])} names a learner, but they are numbered from 1 to {learners}."
            )


def facts_of(run: Run, text: str) -> dict[str, str]:
    """What the text's placeholders stand for at this step, but for those that need many seeds."""
    facts = {"{{": "{", "}}": "}"}
    for match in PLACEHOLDER.finditer(text):
        name, learner = match[2], int(match[1] or 0) - 1
        if name in OF_THE_RUN:
            facts[match[0]] = OF_THE_RUN[name](run)
        elif name in OF_A_LEARNER:
            facts[match[0]] = OF_A_LEARNER[name](run, learner)
        elif name in OF_AN_UPDATE:
            facts[match[0]] = OF_AN_UPDATE[name](run.records[learner])
        elif name == "true_lookup":
            facts[match[0]] = _true_value(run, learner)
    return facts


def filled(text: str, facts: dict[str, str], finished: Study | None) -> str:
    """The text with its numbers. Those of many seeds wait until there is a `finished` study."""

    def fact(match: re.Match[str]) -> str:
        if match[0] in facts:
            return facts[match[0]]
        return WAITING if finished is None else _of_study(finished, match[2], int(match[1] or 0) - 1)

    return printable(" ".join(PLACEHOLDER.sub(fact, text).split()))


def _of_study(study: Study, name: str, learner: int) -> str:
    if name in OF_A_COMPARISON:
        return OF_A_COMPARISON[name](study.comparison)
    if study.sweep is None:
        return OF_MANY_SEEDS[name](study.comparison, study.comparison.results[learner])
    means = study.sweep.points[OF_A_SWEEP[name]].means.get(Measure.START_ERROR)
    return number(means[learner].mean) if means else NONE
