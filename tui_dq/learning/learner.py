"""A learner: a rule with its settings. It is parsed once, from text such as `double:alpha=0.2`."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning import rows
from tui_dq.learning.algorithm import (
    ALTERNATE,
    ALWAYS_A,
    FAIR,
    Algorithm,
    Parameters,
    rate_table,
    with_every_argument,
)
from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.user_rules.files import load_rule
from tui_dq.learning.user_rules.guarded import Guarded, guarded
from tui_dq.support.errors import InputError
from tui_dq.support.words import CONTROL, suggestion
from tui_dq.world.level.rates import Rate, parse_rate
from tui_dq.world.level.schema import MAX_MAGNITUDE, LearningSection

MAX_LEARNERS = 64
RULE_FILE = re.compile(r"[^,]+?\.py(?=\s*(?:[:,]|$))", re.IGNORECASE)
# The colours go to the rules in this order, so that those most often compared have the most distinct ones.
COLOURED_FIRST = ("q", "double", "sarsa", "expected-sarsa")
COLOURS, RESERVED_COLOURS = 10, 2
COINS = {"fair": FAIR, "alternate": ALTERNATE, "always-a": ALWAYS_A}


@dataclass(frozen=True)
class LearnerLabel:
    """One learner as a user wrote it, split into a name and options that are not yet checked."""

    text: str  # as typed
    name: str  # of the rule, or of its file
    options: tuple[tuple[str, str], ...] = ()

    @property
    def is_file(self) -> bool:
        return bool(RULE_FILE.match(self.name))


def parse_labels(text: str) -> list[LearnerLabel]:
    """Split a list such as `q,double:alpha=0.2,coin=alternate`. A comma before `name=` adds an option."""
    texts = [each.strip() for each in re.split(r",(?!\s*[\w-]+\s*=)", text)]
    if not all(texts):
        raise InputError(f"The list of learners, {text!r}, has a gap. Write it like q,double:alpha=0.2.")
    if CONTROL.search(text):
        raise InputError(f"The list of learners, {text!r}, holds a control character. Remove it.")
    if len(texts) > MAX_LEARNERS:
        raise InputError(f"There are {len(texts)} learners, and the limit is {MAX_LEARNERS}.")
    for each in texts:
        if texts.count(each) > 1:
            raise learner_error(each, "it is listed twice, and both would do the same. Give one an option.")
    return [_parse_label(each) for each in texts]


def _parse_label(text: str) -> LearnerLabel:
    path = RULE_FILE.match(text)  # It may hold a colon, after a drive's letter.
    name, *pieces = (piece.strip() for piece in re.split(r"[:,]", text[path.end() if path else 0 :]))
    options: dict[str, str] = {}
    for piece in pieces:
        option, equals, value = (part.strip() for part in piece.partition("="))
        if not equals:
            raise learner_error(
                text, f"{piece!r} is not an option. Write name=value, as in double:alpha=0.2."
            )
        if option.lower() in options:
            raise learner_error(text, f"{option} is set twice.")
        options[option.lower()] = value
    return LearnerLabel(text, path[0] if path else name, tuple(options.items()))


def rule_files_in(text: str) -> list[str]:
    """The files that a list of learners would run."""
    return list(dict.fromkeys(label.name for label in parse_labels(text) if label.is_file))


def learner_error(label: str, problem: object) -> InputError:
    return InputError(f"Learner {label!r}: {problem}")


def table_names(count: int) -> str:
    """One letter for each table: Q alone, or A, B, C and so on."""
    return "Q" if count == 1 else "ABCDEFGHIJKLMNOP"[:count]


@dataclass(frozen=True)
class Learner:
    typed: LearnerLabel
    rule: Rule
    guarded: Guarded | None  # a user's rule, frozen as it was when the learner was made
    tables: int
    gamma: float
    alpha: Rate
    epsilon: Rate
    initial: float
    coin: str = "fair"
    options: tuple[float, ...] = ()

    @property
    def label(self) -> str:
        return self.typed.text

    @property
    def name(self) -> str:
        """The label without its options."""
        return self.typed.name

    @property
    def own_options(self) -> dict[str, str]:
        """The options in its label, as typed."""
        return dict(self.typed.options)

    @property
    def rule_options(self) -> dict[str, float]:
        """The values of the rule's own options, by name."""
        return dict(zip(self.rule.options, self.options, strict=True))

    @property
    def title(self) -> str:
        """The rule's full name, or the label where options set this learner apart."""
        return self.rule.title if self.rule.title and not self.own_options else self.label

    @property
    def table_names(self) -> str:
        return table_names(self.tables)

    @property
    def is_built_in(self) -> bool:
        return self.guarded is None

    @property
    def file(self) -> Path | None:
        return Path(self.name) if self.typed.is_file else None

    @property
    def files(self) -> list[Path]:
        """The rule's file, and the modules that it imported from beside it."""
        return [self.file, *self.rule.modules] if self.file else []

    @property
    def option_names(self) -> list[str]:
        coin = ["coin"] if self.tables > 1 else []
        tables = ["tables"] if "tables" in self.rule.at_least else []
        return ["alpha", "epsilon", "initial", *coin, *tables, *self.rule.options]

    @property
    def rule_digest(self) -> str:
        """A digest of a user's rule, with its file, helpers and constants. Empty for a built-in rule."""
        if self.guarded is None:
            return ""
        modules = [text.splitlines() for text in self.rule.modules.values()]
        texts = self.rule.source.splitlines(), modules, self.guarded.frozen.digest
        return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]

    def uses(self, attribute: str) -> bool:
        """Whether the rule's code names this attribute of the `Transition`."""
        names = self.guarded.frozen.names if self.guarded else self.rule.look_up.__code__.co_names
        return attribute in names and self.rule.takes_transition

    @property
    def is_on_policy(self) -> bool:
        """Whether its lookup depends on its exploring, so that it does not aim at Q*."""
        return self.uses("next_action") or self.uses("epsilon")

    def algorithm(self, actions: int = 0) -> Algorithm:
        return Algorithm(
            look_up=with_every_argument(self.guarded or self.rule.look_up, self.rule.takes_transition),
            acts_on=self.acting_row,
            tables=self.tables,
            actions=actions,
            uses_next_action=int(self.uses("next_action")),
            uses_epsilon=int(self.uses("epsilon")),
            uses_previous=int(self.uses("previous")),
        )

    def parameters(self) -> Parameters:
        return Parameters(
            gamma=self.gamma,
            alphas=rate_table(self.alpha),
            alpha_power=self.alpha.power,
            epsilons=rate_table(self.epsilon),
            epsilon_power=self.epsilon.power,
            coin=COINS[self.coin],
            options=self.options,
        )

    @property
    def acting_row(self) -> Callable[[rows.Tables], rows.Row]:
        """Gives the row that the learner is greedy on."""
        return rows.mean if self.rule.acts_on == "mean" else rows.minimum

    def acting_values(self, tables: NDArray[np.float64]) -> NDArray[np.float64]:
        """What the learner is greedy on, given an array whose last axis is its tables."""
        combine = np.add if self.rule.acts_on == "mean" else np.minimum
        values = tables[..., 0].copy()
        for table in range(1, self.tables):
            combine(values, tables[..., table], out=values)
        return values / self.tables if self.rule.acts_on == "mean" else values

    def with_defaults(self, defaults: LearningSection) -> "Learner":
        """A copy with these shared settings, except where its label sets its own."""
        shared = _shared_settings(defaults)
        return replace(self, **{name: shared[name] for name in shared if name not in self.own_options})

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
            changes = self._rule_option(_one_of("option", name, self.option_names), value)
        return replace(self, **changes)

    def _rule_option(self, name: str, value: str) -> dict[str, Any]:
        """The fields that change with the number of tables, or with one of the rule's own options."""
        lowest = self.rule.at_least.get(name, -MAX_MAGNITUDE)
        if name == "tables":
            tables = parse_number(name, value, max(lowest, 1), rows.MAX_TABLES)
            if not tables.is_integer():
                raise InputError(f"tables is {value!r}. Write a whole number.")
            return {"tables": int(tables)}
        number = self.rule.option_value(name, parse_number(name, value, lowest))
        return {"options": tuple((self.rule_options | {name: number}).values())}


def parse_number(
    name: str, value: str | float, low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE
) -> float:
    try:
        if low <= float(value) <= high:
            return float(value)
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f"{name} is {value!r}. Write a number from {low:g} to {high:g}.")


def _shared_settings(defaults: LearningSection) -> dict[str, Any]:
    alpha, epsilon = parse_rate("alpha", defaults.alpha), parse_rate("epsilon", defaults.epsilon)
    return {"gamma": defaults.gamma, "alpha": alpha, "epsilon": epsilon, "initial": defaults.initial}


def learner_of(
    rule: Rule, label: LearnerLabel | None = None, defaults: LearningSection | None = None
) -> Learner:
    label = label or LearnerLabel(rule.name, rule.name)
    learner = Learner(
        typed=label,
        rule=rule,
        guarded=None if rule in RULES.values() else guarded(rule),
        tables=rule.tables,
        options=tuple(rule.options.values()),
        **_shared_settings(defaults or LearningSection()),
    )
    # The tables come first, since they decide whether there is a coin.
    for name, value in sorted(label.options, key=lambda option: option[0] != "tables"):
        learner = learner.with_option(name, value)
    return learner


def parse_learners(text: str, defaults: LearningSection, own_rules: Sequence[Rule] = ()) -> list[Learner]:
    """The learners in a list such as `q,double:alpha=0.2`. This runs any rule files that it names."""
    _shared_settings(defaults)  # A bad shared setting is no one learner's fault.
    rules, learners = RULES | {rule.name.lower(): rule for rule in own_rules}, []
    for label in parse_labels(text):
        try:
            rule = (
                load_rule(label.name) if label.is_file else rules[_one_of("rule", label.name.lower(), rules)]
            )
            learners.append(learner_of(rule, label, defaults))
        except InputError as error:
            raise learner_error(label.text, error) from None
    return learners


def _one_of(kind: str, word: str, known: Iterable[str]) -> str:
    if word not in known:
        guess = suggestion(word, known)
        raise InputError(f"there is no {kind} {word!r}.{guess} Choose from {', '.join(known)}.")
    return word


def full_names(learners: Sequence[Learner]) -> list[str]:
    """Each learner's title, or its label if another has the same title."""
    return _told_apart([each.title for each in learners], learners)


def short_names(learners: Sequence[Learner]) -> list[str]:
    """Like `full_names`, with `Double Q` for `Double Q-learning`."""
    return _told_apart([name.replace(" Q-learning", " Q") for name in full_names(learners)], learners)


def _told_apart(names: list[str], learners: Sequence[Learner]) -> list[str]:
    return [
        name if names.count(name) == 1 else each.label for name, each in zip(names, learners, strict=True)
    ]


def colours_of(learners: Sequence[Learner]) -> tuple[int, ...]:
    """Each learner's colour, by number. A rule keeps its own, unless an earlier learner has that.

    Only Q-learning is ever 0, which is orange, and only Double Q-learning is 1, which is blue.
    """
    spare = range(RESERVED_COLOURS, COLOURS)
    names = dict.fromkeys([*COLOURED_FIRST, *RULES])
    own = dict(zip(names, chain(range(RESERVED_COLOURS), cycle(spare)), strict=False))
    owners: dict[int, int] = {}
    for index, learner in enumerate(learners):
        if learner.is_built_in:
            owners.setdefault(own[learner.rule.name], index)
    colours = {index: colour for colour, index in owners.items()}
    others = chain((colour for colour in spare if colour not in owners), cycle(spare))
    return tuple(colours[index] if index in colours else next(others) for index in range(len(learners)))
