"""The classic mistakes, for practice, worksheets and `check-rule`, and the valid readings of a rule.

To add a mistake, put it in `MISTAKES`. A worksheet's key lists them in that order, and `check-rule` names
the first that fits. Adding one that is offered by hand may change the numbers of seeded worksheets.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from statistics import fmean
from typing import NamedTuple

from tui_dq.learning.rows import EpsilonGreedy, Lookup, Row, Table, Tables
from tui_dq.learning.rule import Rule, rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.transition import Transition


class Terms(NamedTuple):
    """One update, old + α (reward + γ lookup − old), and the rows that it is made from."""

    rule: str  # the name of a built-in one
    right: Lookup  # the rule's own answer, from the rows at the next state
    here: Tables  # the rows at the state just left
    action: int | None  # the one just taken, as the next state numbers it, if it has that action
    reward: float
    old: float
    gamma: float
    alpha: float
    terminated: bool = False
    truncated: bool = False

    @property
    def lookup(self) -> float:
        return 0.0 if self.terminated else self.right.value

    @property
    def target(self) -> float:
        return self.reward + self.gamma * self.lookup

    @property
    def mine(self) -> Table:
        """The next state's row in the table that learns."""
        return self.right.updated

    @property
    def there(self) -> Tables:
        return self.mine.tables

    @property
    def other(self) -> Table:
        """The next state's row in the other of two tables, or in the only one."""
        return self.there.checked_at((self.mine.index + 1) % len(self.there))

    def new(self, target: float) -> float:
        return self.old + self.alpha * (target - self.old)

    def evaluated_in(self, row: Row) -> float:
        """A row's value of what the rule selected."""
        selected = self.right.selected
        if isinstance(selected, Row):
            return math.fsum(selected.at(action) * row.at(action) for action in range(len(row)))
        return row.at(selected)

    def greedy(self, selector: Row, evaluator: Row) -> Lookup:
        best = selector.argmax()
        return Lookup(self.mine, selector, best, evaluator, evaluator[best])

    def expected(self, selector: Row, evaluator: Row) -> float:
        """The expectation at the ε of the rule, which must be an expected one."""
        policy = self.right.selected
        assert isinstance(policy, EpsilonGreedy)
        return evaluator.expectation(selector.epsilon_greedy(policy.exploring_share * len(policy)))


class Part(Enum):
    """What a mistake's formula replaces. A rule returns only a lookup, so it can make only the first two."""

    LOOKUP = auto()  # the lookup, with another of the tables' values
    VALUE = auto()  # the lookup, with arithmetic on it that is the learner's to do
    ENDING = auto()  # the lookup, in the last step of an episode
    TARGET = auto()
    NEW = auto()


class Outcome(NamedTuple):
    lookup: float
    target: float
    new: float


@dataclass(frozen=True)
class Mistake:
    name: str
    formula: Callable[[Terms], float | Lookup]  # It returns `Terms.greedy` where a tie changes the result.
    rules: Collection[str] = tuple(RULES)  # those that it is a mistake in
    sentence: str = ""  # what `check-rule` says of it, where the name is not enough
    replaces: Part = Part.LOOKUP
    phrase: str = ""  # for "Yours comes from ...", if not the name. {selector} is the selecting row's name.
    by_hand: Callable[[Terms], bool] = lambda t: True  # whether an exercise on this update offers it

    def outcomes(self, terms: Terms) -> list[Outcome]:
        """What it would have looked up and written, once for each way that a tie could fall."""
        if terms.terminated and self.replaces in (Part.LOOKUP, Part.VALUE):
            return []
        made = self.formula(terms)
        if isinstance(made, Lookup):
            top, actions = made.selector.max(), range(len(made.selector))
            values = [made.evaluator.at(each) for each in actions if made.selector.at(each) == top]
        else:
            values = [made]
        if self.replaces is Part.NEW:
            return [Outcome(terms.lookup, terms.target, new) for new in values]
        if self.replaces is Part.TARGET:
            return [Outcome(terms.lookup, target, terms.new(target)) for target in values]
        targets = {lookup: terms.reward + terms.gamma * lookup for lookup in values}
        return [Outcome(lookup, target, terms.new(target)) for lookup, target in targets.items()]


def _maxes(t: Terms) -> list[float]:
    return [t.there[table].max() for table in range(len(t.there))]


def _swapped(t: Terms) -> Lookup:
    others = t.there.mean_without(t.mine.index)
    return t.greedy(t.mine, others) if t.rule == "inverse" else t.greedy(others, t.mine)


def _fixed_roles(selector: int | None, evaluator: int | None, t: Terms) -> Lookup:
    selects = t.mine if selector is None else t.there[selector]
    return t.greedy(selects, t.other if evaluator is None else t.there[evaluator])


def _clips(t: Terms) -> bool:
    """Whether Clipped Double Q takes the value of the table that learns, whose own max is then right."""
    return t.rule == "clipped" and t.evaluated_in(t.mine) <= t.evaluated_in(t.other)


DOUBLES = ("double", "inverse", "clipped", "weighted", "ensemble")
GREEDY = ("q", *DOUBLES)
SARSAS, EXPECTED_SARSAS = ("sarsa", "double-sarsa"), ("expected-sarsa", "double-expected-sarsa")
USE_THE_NEXT_CELL = "transition.here is the cell that it leaves. The next cell's rows are in `tables`."
RETURN_THE_LOOKUP = "Return only the value at the next cell: the learner does the rest of the update."
FOLLOW_THE_COIN = "The roles must follow the coin: the table that learns selects, and the other evaluates."

# An exercise shows neither the rows at s nor a series of coins, and has no `value` to return.
_only_in_code = partial(Mistake, by_hand=lambda t: False)
_in_value = partial(_only_in_code, replaces=Part.VALUE)
_max_here = partial(_only_in_code, "the max taken at the current cell", sentence=USE_THE_NEXT_CELL)
_lookup_here = partial(_only_in_code, "the lookup made at the current cell", sentence=USE_THE_NEXT_CELL)
_past_ending = partial(Mistake, "a lookup at an ending", replaces=Part.ENDING, by_hand=lambda t: t.terminated)

ROLES_SWAPPED = Mistake("roles swapped", _swapped, DOUBLES, RULES["inverse"].summary, phrase="swapped roles")
MISTAKES = (
    Mistake(
        "its own max",
        lambda t: t.mine.max(),
        [*DOUBLES, "maxmin", "averaged", "self-correcting"],
        "Each table looks up its own max. Each is a Q-learner, with a share of the steps and all the bias.",
        phrase="the table's own max",
        by_hand=lambda t: t.rule == "self-correcting" or (len(t.there) > 1 and not _clips(t)),
    ),
    Mistake("leaving out the min", lambda t: t.evaluated_in(t.other), ["clipped"], by_hand=_clips),
    Mistake(
        "max of the other table",
        lambda t: t.other.max(),
        DOUBLES,
        "It looks up the other table's max. That table then selects and evaluates, so the bias is back.",
        phrase="the other table's max",
        by_hand=lambda t: len(t.there) == 2,
    ),
    *(
        Mistake(name, formula, ["ensemble"], by_hand=lambda t: len(t.there) > 2)
        for name, formula in (
            ("the max of the other tables' mean", lambda t: t.there.mean_without(t.mine.index).max()),
            ("a mean that includes the table that learns", lambda t: t.evaluated_in(t.there.mean())),
        )
    ),
    ROLES_SWAPPED,
    Mistake("the other table's value, unblended", lambda t: t.evaluated_in(t.other), ["weighted"]),
    Mistake(
        "the max before the min", lambda t: min(_maxes(t)), ["maxmin"], by_hand=lambda t: len(t.there) > 1
    ),
    Mistake("the max before the mean", lambda t: fmean(_maxes(t)), ["averaged"]),
    Mistake(
        "looking up the corrected value",
        lambda t: t.evaluated_in(t.right.selector),
        ["self-correcting"],
        phrase="looking up in {selector}",
    ),
    Mistake("the max in place of a′", lambda t: t.other.max(), SARSAS),
    Mistake(
        "a′ in the table that learns",
        lambda t: t.evaluated_in(t.mine),
        ["double-sarsa"],
        "Each table looks up its own value of a′. The other table should evaluate it.",
    ),
    Mistake("the max in place of the expectation", lambda t: t.other.max(), EXPECTED_SARSAS),
    Mistake("weighting all actions equally", lambda t: fmean(t.other), EXPECTED_SARSAS),
    Mistake(
        "its own expectation",
        lambda t: t.evaluated_in(t.mine),
        ["double-expected-sarsa"],
        "The table that learns both weights the actions and evaluates them. The other should evaluate.",
        phrase="the expectation of the table that learns",
    ),
    _only_in_code(
        "expectation of the other table",
        lambda t: t.expected(t.other, t.other),
        ["double-expected-sarsa"],
        "The other table both weights the actions and evaluates them, so the bias is back.",
    ),
    *(
        _only_in_code(name, partial(_fixed_roles, selector, evaluator), ["double"], FOLLOW_THE_COIN)
        for selector, evaluator, name in (
            (0, None, "A always selects"),
            (1, None, "B always selects"),
            (None, 0, "A always evaluates"),
            (None, 1, "B always evaluates"),
            (0, 1, "A always selects, and B always evaluates"),
            (1, 0, "B always selects, and A always evaluates"),
        )
    ),
    _only_in_code(
        "the argmax taken at the current cell",
        lambda t: t.greedy(t.here[t.mine.index], t.other),
        GREEDY,
        "It finds the best action of the cell that it leaves, and looks that up at the next cell.",
    ),
    Mistake(
        "the action just taken, looked up at the next cell",
        lambda t: t.lookup if t.action is None else t.other.at(t.action),
        sentence="It looks up a, the action that led to the next cell, and not an action chosen there.",
        phrase="looking up the action just taken",
        by_hand=lambda t: len(t.there) == 1 and t.action is not None,
    ),
    _max_here(lambda t: t.here[t.mine.index].max()),
    _max_here(lambda t: t.here[t.other.index].max()),
    _max_here(lambda t: t.here.mean().max()),
    _lookup_here(lambda t: t.greedy(t.here[t.mine.index], t.here[t.other.index]), DOUBLES),
    _lookup_here(lambda t: t.evaluated_in(t.here[t.other.index]), [*GREEDY, *SARSAS]),
    _lookup_here(lambda t: t.old, GREEDY),
    _lookup_here(lambda t: t.expected(t.here[t.mine.index], t.here[t.other.index]), EXPECTED_SARSAS),
    _in_value(
        "the target in place of the lookup",
        lambda t: t.target,
        sentence=f"Its `value` is reward + γ × lookup, so the reward counts twice. {RETURN_THE_LOOKUP}",
    ),
    _in_value(
        "the lookup discounted twice",
        lambda t: t.gamma * t.lookup,
        sentence=f"Its `value` is γ × lookup. {RETURN_THE_LOOKUP}",
    ),
    _in_value(
        "the TD error in place of the lookup",
        lambda t: t.target - t.old,
        sentence=f"Its `value` is reward + γ × lookup − the old value. {RETURN_THE_LOOKUP}",
    ),
    _in_value(
        "the new value in place of the lookup",
        lambda t: t.new(t.target),
        sentence=f"Its `value` is the result of the whole update. {RETURN_THE_LOOKUP}",
    ),
    _past_ending(lambda t: t.mine.max() if t.terminated else t.lookup),
    _past_ending(lambda t: t.right.value, [*GREEDY, "maxmin", "averaged"]),
    Mistake(
        "taking the step limit for an ending",
        lambda t: 0.0 if t.truncated else t.lookup,
        replaces=Part.ENDING,
        by_hand=lambda t: t.truncated,
    ),
    Mistake(
        "leaving out γ",
        lambda t: t.reward + t.lookup,
        replaces=Part.TARGET,
        by_hand=lambda t: not t.terminated and t.gamma < 1,
    ),
    Mistake(
        "giving the target in place of the new value",
        lambda t: t.target,
        replaces=Part.NEW,
        by_hand=lambda t: t.alpha < 1,
    ),
    Mistake("not subtracting the old value", lambda t: t.old + t.alpha * t.target, replaces=Part.NEW),
)


@dataclass(frozen=True)
class Reading:
    """A rule that is as right as the built-in one, whose source leaves a choice open."""

    rule: Rule
    built_in: Rule
    name: str
    sentence: str


@rule(tables=2)
def policy_from_the_mean(tables: Tables, coin: int, transition: Transition) -> Lookup:
    policy, other = tables.mean().epsilon_greedy(transition.epsilon), tables[1 - coin]
    return Lookup(tables[coin], tables.mean(), policy, other, other.expectation(policy))


READINGS = (
    Reading(
        policy_from_the_mean,
        RULES["double-expected-sarsa"],
        "π from the tables' mean",
        "Sutton and Barto's Exercise 6.13 does not say which values π is ε-greedy on. "
        "Ours is one reading, the table that learns. The tables' mean is another valid reading.",
    ),
)
