"""The placeholders in a lesson's text, such as {2.lookup}, and the values that the engine gives them."""

import re
from collections.abc import Callable

import numpy as np

from tui_dq.comparing.measures import EARNED, POLICY_VALUE, START_ERROR
from tui_dq.comparing.results import Results
from tui_dq.comparing.statistics import finite
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.verdict import Verdict
from tui_dq.explaining.account import Account
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.words import Figures
from tui_dq.learning.learner import full_names
from tui_dq.runs.curves import Floats
from tui_dq.runs.greedy_path import PathEnd, greedy_path
from tui_dq.runs.narration import A_MIX
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import Run
from tui_dq.runs.selection import Selection
from tui_dq.support.errors import InputError
from tui_dq.support.words import (
    did_you_mean,
    factor,
    nearest,
    number,
    percent,
    place,
    printable,
    quoted,
    signed,
)

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?:(\d{1,2})\.)?([^{}]*)\}")
NONE = "none"


def _mean(values: Floats) -> str:
    return number(float(finite(values).mean())) if len(finite(values)) else NONE


def _true_value(run: Run, learner: int) -> str:
    """Q* of the action selected at s′, or its expectation if a mix was selected."""
    record = run.records[learner]
    if run.solution is None or record.lookup is None:
        return NONE
    true_q = run.solution.q[run.world.row(record.update.next)]
    return number(sum(weight * true_q[action] for action, weight in Selection(record).weights.items()))


def _wrong_action_share(results: Results, pick: Callable[[Floats], float]) -> str:
    curve = results.curves.get("wrong_first_action")
    return percent(float(pick(finite(curve.mean)))) if curve and curve.count.any() else NONE


def _path_length(run: Run, learner: int) -> str:
    """The number of steps in the greedy path, if it ends the episode."""
    values = run.learners[learner].acting_values(run.tables(learner))
    path = greedy_path(run.world, lambda state: values[run.world.row(state)].tolist())
    return str(len(path.steps)) if path.end is PathEnd.ENDING else NONE


def _optimal_share(comparison: Comparison, results: Results) -> str:
    """The share of runs whose final greedy policy has the optimal value at the start."""
    if comparison.solution is None:
        return NONE
    values = POLICY_VALUE.of(comparison, results)
    return percent(float(np.isclose(values, comparison.solution.start_value).mean()))


OF_THE_RUN: dict[str, Callable[[Run], str]] = {
    "step": lambda run: f"{run.step:,}",
    "gamma": lambda run: factor(run.gamma),
    "true_start": lambda run: number(run.solution.start_value) if run.solution else NONE,
}
OF_A_LEARNER: dict[str, Callable[[Run, int], str]] = {
    "name": lambda run, learner: full_names(run.learners)[learner],
    "episodes": lambda run, learner: f"{run.episodes(learner):,}",
    "path": _path_length,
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
    "td_error": lambda record: signed(record.target - record.old),
    "alpha": lambda record: factor(record.update.alpha),
    "old": lambda record: number(record.old, 3),
    "new": lambda record: number(record.new, 3),
    "own_max": lambda record: number(record.own_max_new, 3),
}
OF_AN_ENTRY: dict[str, Callable[[Run, Entry], str]] = {
    "value": lambda run, entry: number(entry.value(run)),
    "true": lambda run, entry: number(run.solution.q[entry.index(run.world)]) if run.solution else NONE,
}
OF_AN_ACCOUNT = ("luck",)
OF_A_COMPARISON: dict[str, Callable[[Comparison], str]] = {
    "runs": lambda comparison: f"{comparison.plan.runs:,}",
    "horizon": lambda comparison: str(comparison.plan.horizon),
    "verdict": lambda comparison: Verdict(comparison).headline,
}
OF_MANY_SEEDS: dict[str, Callable[[Comparison, Results], str]] = {
    "mean_start": lambda _, results: _mean(results.final("start_value")),
    "mean_error": lambda _, results: _mean(results.final("error")),
    "mean_earned": lambda comparison, results: _mean(EARNED.of(comparison, results)),
    "mean_worth": lambda comparison, results: _mean(POLICY_VALUE.of(comparison, results)),
    "optimal": _optimal_share,
    "wrong": lambda _, results: _wrong_action_share(results, lambda shares: shares[-1]),
    "most_wrong": lambda _, results: _wrong_action_share(results, np.max),
}
# Of a sweep: the mean error at the start, at its first and its last value.
OF_A_SWEEP = {"first_error": 0, "last_error": -1}


def check_text(text: str, learners: int, has_update: bool, has_entry: bool, study: Study | None) -> None:
    """Refuse a placeholder that would have no value on this page."""
    shared, own = [*OF_THE_RUN], [*OF_A_LEARNER]
    if has_update:
        own += [*OF_AN_UPDATE, "true_lookup"]
    if has_entry:
        own += [*OF_AN_ENTRY, *OF_AN_ACCOUNT]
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


def needs_account(text: str) -> bool:
    return any(match[2] in OF_AN_ACCOUNT for match in PLACEHOLDER.finditer(text))


class Facts:
    """The values of a page's placeholders at its step. `add_results` adds those that a worker computes."""

    def __init__(self, run: Run, entries: list[Entry], words: str) -> None:
        """`entries` has the page's entry in each learner, or is empty."""
        self._known = {"{{": "{", "}}": "}"}
        self._waiting: dict[str, tuple[str, int]] = {}
        for match in PLACEHOLDER.finditer(words):
            name, learner = match[2], int(match[1] or 0) - 1
            if name in OF_THE_RUN:
                self._known[match[0]] = OF_THE_RUN[name](run)
            elif name in OF_A_LEARNER:
                self._known[match[0]] = OF_A_LEARNER[name](run, learner)
            elif name in OF_AN_UPDATE:
                self._known[match[0]] = OF_AN_UPDATE[name](run.records[learner])
            elif name == "true_lookup":
                self._known[match[0]] = _true_value(run, learner)
            elif name in OF_AN_ENTRY:
                entry = next(each for each in entries if each.learner == learner)
                self._known[match[0]] = OF_AN_ENTRY[name](run, entry)
            elif name is not None:
                self._waiting[match[0]] = name, learner

    def add_results(self, study: Study | None, accounts: list[Account]) -> None:
        for placeholder, (name, learner) in self._waiting.items():
            if name in OF_AN_ACCOUNT:
                # With the digits that the account itself shows.
                account = next(each for each in accounts if each.entry.learner == learner)
                figures = Figures.of(account, Figures.of(accounts[0]).decimals)
                self._known[placeholder] = figures.signed(figures.parts[name])
            elif study is not None:
                self._known[placeholder] = _of_study(study, name, learner)

    @property
    def is_complete(self) -> bool:
        return self._waiting.keys() <= self._known.keys()

    def line(self, text: str) -> str:
        filled = PLACEHOLDER.sub(lambda match: self._known[match[0]], text)
        return printable(" ".join(filled.split()))

    def paragraphs(self, text: str) -> str:
        """Each on one line, with a blank line between them."""
        return "\n\n".join(filter(None, map(self.line, re.split(r"\n\s*\n", text))))


def _of_study(study: Study, name: str, learner: int) -> str:
    if name in OF_A_COMPARISON:
        return OF_A_COMPARISON[name](study.comparison)
    if study.sweep is None:
        return OF_MANY_SEEDS[name](study.comparison, study.comparison.results[learner])
    standing = study.sweep.points[OF_A_SWEEP[name]].judgement.standings.get(START_ERROR)
    return number(standing.means[learner].mean) if standing else NONE
