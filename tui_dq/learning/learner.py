"""A learner: a rule with its settings, as written in `--learners`."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.learning import rows
from tui_dq.learning.guarding import guarded
from tui_dq.learning.rule import Rule
from tui_dq.learning.rule_files import load_rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.schedule import rate_table
from tui_dq.learning.step import ALTERNATE, ALWAYS_A, FAIR, Algorithm, Parameters
from tui_dq.level.rates import Rate, parse_rate
from tui_dq.level.schema import MAX_MAGNITUDE, LearningSection
from tui_dq.wording import nearest

COINS = {"fair": FAIR, "alternate": ALTERNATE, "always-a": ALWAYS_A}
MAX_LEARNERS = 64
RULE_FILE = re.compile(r"[^,]+?\.py(?=\s*(?:[:,]|$))", re.IGNORECASE)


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
        return self.rule.title if self.rule.title and self.label == self.name else self.label

    @property
    def is_built_in(self) -> bool:
        return self.rule in RULES.values()

    @property
    def file(self) -> Path | None:
        return Path(self.name) if self.rule.source else None

    @property
    def name(self) -> str:
        """The label without its options."""
        return options_in(self.label)[0]

    @property
    def option_names(self) -> list[str]:
        coin = ["coin"] if self.tables > 1 else []
        tables = ["tables"] if "tables" in self.rule.at_least else []
        return ["alpha", "epsilon", "initial", *coin, *tables, *self.rule.options]

    @property
    def rule_digest(self) -> str:
        """Of a user's rule: its file, helpers and constants. Empty for a built-in rule."""
        if self.is_built_in:
            return ""
        texts = self.rule.source.splitlines(), guarded(self.rule, self.options).frozen.digest
        return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]

    def algorithm(self, actions: int) -> Algorithm:
        acts_on = rows.mean if self.rule.acts_on == "mean" else rows.minimum
        look_up = self.rule.look_up if self.is_built_in else guarded(self.rule, self.options)
        return Algorithm(look_up, acts_on, self.tables, actions)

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
            lowest = self.rule.at_least.get(_one_of("option", name, self.option_names), -MAX_MAGNITUDE)
            if name != "tables":
                own = dict(zip(self.rule.options, self.options, strict=True))
                own[name] = self.rule.option_value(name, parse_number(name, value, lowest))
                changes = {"options": tuple(own.values())}
            elif (tables := parse_number(name, value, max(lowest, 1), rows.MAX_TABLES)).is_integer():
                changes = {name: int(tables)}
            else:
                raise InputError(f"tables is {value!r}. Write a whole number.")
        return replace(self, **changes)


def parse_number(
    name: str, value: str | float, low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE
) -> float:
    try:
        if low <= float(value) <= high:
            return float(value)
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f"{name} is {value!r}. Write a number from {low:g} to {high:g}.")


def split_labels(text: str) -> list[str]:
    """The learners in a list. A comma before `name=` continues the options of the learner before it."""
    return [label.strip() for label in re.split(r",(?!\s*[\w-]+\s*=)", text)]


def options_in(label: str) -> tuple[str, dict[str, str]]:
    """A label's rule, and the options that follow it."""
    path = RULE_FILE.match(label)  # It may hold a colon, after a drive's letter.
    name, *pieces = (piece.strip() for piece in re.split(r"[:,]", label[path.end() if path else 0 :]))
    name = path[0] if path else name
    options: dict[str, str] = {}
    for piece in pieces:
        option, equals, value = (part.strip() for part in piece.partition("="))
        if not equals:
            raise InputError(f"{piece!r} is not an option. Write name=value, as in double:alpha=0.2.")
        if option.lower() in options:
            raise InputError(f"{option} is set twice.")
        options[option.lower()] = value
    return name, options


def rule_files_in(text: str) -> list[str]:
    """The files that a list of learners would run."""
    names = (options_in(label)[0] for label in split_labels(text))
    return list(dict.fromkeys(name for name in names if RULE_FILE.match(name)))


def learner_of(rule: Rule, label: str = "", defaults: LearningSection | None = None) -> Learner:
    """A learner with no options of its own."""
    defaults = defaults or LearningSection()
    alpha, epsilon = parse_rate("alpha", defaults.alpha), parse_rate("epsilon", defaults.epsilon)
    options = tuple(rule.options.values())
    return Learner(
        label or rule.name,
        rule,
        rule.tables,
        defaults.gamma,
        alpha,
        epsilon,
        defaults.initial,
        options=options,
    )


def parse_learners(text: str, defaults: LearningSection, own_rules: Sequence[Rule] = ()) -> list[Learner]:
    labels = split_labels(text)
    if not all(labels):
        raise InputError(f"The list of learners, {text!r}, has a gap. Write it like q,double:alpha=0.2.")
    if not text.isprintable():
        raise InputError(f"The list of learners, {text!r}, holds a control character. Remove it.")
    if len(labels) > MAX_LEARNERS:
        raise InputError(f"There are {len(labels)} learners, and the limit is {MAX_LEARNERS}.")
    learner_of(RULES["q"], defaults=defaults)  # A bad shared setting is no one learner's fault.
    rules, learners = RULES | {rule.name.lower(): rule for rule in own_rules}, []
    for label in labels:
        try:
            if labels.count(label) > 1:
                raise InputError("it is listed twice, and both would do the same. Give one an option.")
            name, options = options_in(label)
            rule = load_rule(name) if RULE_FILE.match(name) else rules[_one_of("rule", name.lower(), rules)]
            learner = learner_of(rule, label, defaults)
            for option in sorted(
                options, key=lambda each: each != "tables"
            ):  # The coin depends on the tables.
                learner = learner.with_option(option, options[option])
            learner.algorithm(0)  # to refuse now a rule that could not be replayed
        except InputError as error:
            raise InputError(f"Learner {label!r}: {error}") from None
        learners.append(learner)
    return learners


def _one_of(kind: str, word: str, known: Iterable[str]) -> str:
    if word not in known:
        guess = f" Did you mean {near}?" if (near := nearest(word, known)) else ""
        raise InputError(f"there is no {kind} {word!r}.{guess} Choose from {', '.join(known)}.")
    return word
