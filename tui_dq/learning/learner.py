"""A learner: a rule with its settings, as written in `--learners`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.learning import rows
from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.schedule import rate_table
from tui_dq.learning.step import ALTERNATE, ALWAYS_A, FAIR, Algorithm, Parameters
from tui_dq.level.rates import Rate, parse_rate
from tui_dq.level.schema import MAX_MAGNITUDE, LearningSection
from tui_dq.level.wording import nearest

COINS = {"fair": FAIR, "alternate": ALTERNATE, "always-a": ALWAYS_A}
MAX_LEARNERS = 64


@dataclass(frozen=True)
class Learner:
    label: str
    rule: Rule
    tables: int
    gamma: float
    alpha: Rate
    epsilon: Rate
    initial: float
    coin: str = "fair"
    options: tuple[float, ...] = ()

    @property
    def table_names(self) -> str:
        return rows.table_names(self.tables)

    @property
    def title(self) -> str:
        """The rule's full name, or the label where options set this learner apart."""
        return self.rule.title if self.label == self.rule.name else self.label

    def algorithm(self, actions: int) -> Algorithm:
        acts_on = rows.mean if self.rule.acts_on == "mean" else rows.minimum
        return Algorithm(self.rule.look_up, acts_on, self.tables, actions)

    def parameters(self) -> Parameters:
        alpha, epsilon = self.alpha, self.epsilon
        return Parameters(
            self.gamma,
            rate_table(alpha),
            alpha.power,
            rate_table(epsilon),
            epsilon.power,
            COINS[self.coin],
            self.options,
        )

    def acting_values(self, tables: NDArray[np.float64]) -> NDArray[np.float64]:
        """What the learner is greedy on, given an array whose last axis is its tables."""
        combine = np.add if self.rule.acts_on == "mean" else np.minimum
        values = tables[..., 0].copy()
        for table in range(1, self.tables):
            combine(values, tables[..., table], out=values)
        return values / self.tables if self.rule.acts_on == "mean" else values

    def with_option(self, name: str, value: str) -> "Learner":
        changes: dict[str, Any]
        if name in ("alpha", "epsilon"):
            changes = {name: parse_rate(name, value)}
        elif name == "initial":
            changes = {name: parse_number(name, value)}
        elif name == "coin":
            if self.tables == 1:
                raise InputError(f"{self.rule.name} has one table, and so no coin.")
            changes = {name: _one_of("coin", value.lower(), COINS)}
        elif name == "gamma":
            raise InputError(
                "γ defines Q*, against which all learners are measured. Set it for all with --gamma."
            )
        else:
            own = dict(zip(self.rule.options, self.options, strict=True))
            _one_of("option", name, ["alpha", "epsilon", "initial", *["coin"] * (self.tables > 1), *own])
            changes = {"options": tuple((own | {name: parse_number(name, value)}).values())}
        return replace(self, **changes)


def parse_number(
    name: str, value: str | float, low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE
) -> float:
    try:
        if low <= float(value) <= high:
            return float(value)
    except ValueError:
        pass
    raise InputError(f"{name} is {value!r}. Write a number from {low:g} to {high:g}.")


def split_labels(text: str) -> list[str]:
    """The learners in a list. A comma before `name=` continues the options of the learner before it."""
    return [label.strip() for label in re.split(r",(?!\s*[\w-]+\s*=)", text)]


def options_in(label: str) -> tuple[str, dict[str, str]]:
    """A label's rule, and the options that follow it."""
    name, *pieces = (piece.strip() for piece in re.split(r"[:,]", label))
    options: dict[str, str] = {}
    for piece in pieces:
        option, equals, value = (part.strip() for part in piece.partition("="))
        if not equals:
            raise InputError(f"{piece!r} is not an option. Write name=value, as in double:alpha=0.2.")
        if option.lower() in options:
            raise InputError(f"{option} is set twice.")
        options[option.lower()] = value
    return name, options


def parse_learners(text: str, defaults: LearningSection) -> list[Learner]:
    labels = split_labels(text)
    if not all(labels):
        raise InputError(f"The list of learners, {text!r}, has a gap. Write it like q,double:alpha=0.2.")
    if not text.isprintable():
        raise InputError(f"The list of learners, {text!r}, holds a control character. Remove it.")
    if len(labels) > MAX_LEARNERS:
        raise InputError(f"There are {len(labels)} learners, and the limit is {MAX_LEARNERS}.")
    alpha, epsilon = parse_rate("alpha", defaults.alpha), parse_rate("epsilon", defaults.epsilon)
    learners = []
    for label in labels:
        try:
            if labels.count(label) > 1:
                raise InputError("it is listed twice, and both would do the same. Give one an option.")
            name, options = options_in(label)
            rule = RULES[_one_of("rule", name.lower(), RULES)]
            learner = Learner(label, rule, rule.tables, defaults.gamma, alpha, epsilon, defaults.initial)
            learner = replace(learner, options=tuple(rule.options.values()))
            for option, value in options.items():
                learner = learner.with_option(option, value)
        except InputError as error:
            raise InputError(f"Learner {label!r}: {error}") from None
        learners.append(learner)
    return learners


def _one_of(kind: str, word: str, known: Iterable[str]) -> str:
    if word not in known:
        guess = f" Did you mean {near}?" if (near := nearest(word, known)) else ""
        raise InputError(f"there is no {kind} {word!r}.{guess} Choose from {', '.join(known)}.")
    return word
