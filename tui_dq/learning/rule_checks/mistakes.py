"""The classic mistakes in writing a rule, and the valid readings of a rule that differ from ours."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tui_dq.learning.rows import Lookup, Row, Table, Tables
from tui_dq.learning.rule import Rule, rule
from tui_dq.learning.rules import double_expected_sarsa, inverse
from tui_dq.learning.transition import Transition


class Terms(NamedTuple):
    """The numbers in old + α (reward + γ lookup − old)."""

    lookup: float
    reward: float
    old: float
    gamma: float
    alpha: float

    @property
    def target(self) -> float:
        return self.reward + self.gamma * self.lookup


Formula = Callable[[Terms], float]


@dataclass(frozen=True)
class Mistake:
    """A wrong rule, or a formula that any rule might return in place of its lookup."""

    made_by: Rule | Formula
    name: str
    sentence: str


@dataclass(frozen=True)
class Reading:
    """A rule that is as right as the built-in one, whose source leaves a choice open."""

    rule: Rule
    built_in: Rule
    name: str
    sentence: str


def _greedy(updated: Table, selector: Row, evaluator: Row) -> Lookup:
    best = selector.argmax()
    return Lookup(updated, selector, best, evaluator, evaluator[best])


def _expected(updated: Table, selector: Row, evaluator: Row, epsilon: float) -> Lookup:
    policy = selector.epsilon_greedy(epsilon)
    return Lookup(updated, selector, policy, evaluator, evaluator.expectation(policy))


def _other(tables: Tables, coin: int) -> Row:
    """The other of two tables, or the only one."""
    return tables.checked_at(len(tables) - 1 - coin)


one_or_two_tables = rule(tables=2, at_least={"tables": 1})


@rule(tables=2)
def max_of_the_other(tables: Tables, coin: int) -> Lookup:
    return _greedy(tables[coin], tables[1 - coin], tables[1 - coin])


@rule(tables=2)
def own_max(tables: Tables, coin: int) -> Lookup:
    return _greedy(tables[coin], tables[coin], tables[coin])


def with_fixed_roles(selector: int | None = None, evaluator: int | None = None) -> Rule:
    """Double Q-learning, but for the roles that are given to one table whatever the coin says."""

    @rule(tables=2)
    def fixed_roles(tables: Tables, coin: int) -> Lookup:
        return _greedy(
            tables[coin],
            tables[coin if selector is None else selector],
            tables[1 - coin if evaluator is None else evaluator],
        )

    return fixed_roles


@one_or_two_tables
def argmax_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], transition.here[coin], _other(tables, coin))


@one_or_two_tables
def action_just_taken(tables: Tables, coin: int, transition: Transition) -> Lookup:
    evaluator = _other(tables, coin)
    return Lookup(tables[coin], tables[coin], transition.action, evaluator, evaluator[transition.action])


@one_or_two_tables
def own_max_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], transition.here[coin], transition.here[coin])


@rule(tables=2)
def other_max_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], transition.here[1 - coin], transition.here[1 - coin])


@rule(tables=2)
def mean_max_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], transition.here.mean(), transition.here.mean())


@one_or_two_tables
def evaluated_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], tables[coin], _other(transition.here, coin))


@one_or_two_tables
def old_value(tables: Tables, coin: int, transition: Transition) -> Lookup:
    mine = transition.here[coin]
    return Lookup(tables[coin], mine, transition.action, mine, mine[transition.action])


@rule(tables=2)
def double_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _greedy(tables[coin], transition.here[coin], transition.here[1 - coin])


@one_or_two_tables
def sarsa_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    evaluator, taken = _other(transition.here, coin), transition.next_action
    return Lookup(tables[coin], tables[coin], taken, evaluator, evaluator[taken])


@one_or_two_tables
def expected_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _expected(tables[coin], transition.here[coin], _other(transition.here, coin), transition.epsilon)


@rule(tables=2)
def own_expectation(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _expected(tables[coin], tables[coin], tables[coin], transition.epsilon)


@rule(tables=2)
def expectation_of_the_other(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _expected(tables[coin], tables[1 - coin], tables[1 - coin], transition.epsilon)


@rule(tables=2)
def own_next_action(tables: Tables, coin: int, transition: Transition) -> Lookup:
    mine, taken = tables[coin], transition.next_action
    return Lookup(mine, mine, taken, mine, mine[taken])


@rule(tables=2)
def policy_from_the_mean(tables: Tables, coin: int, transition: Transition) -> Lookup:
    return _expected(tables[coin], tables.mean(), tables[1 - coin], transition.epsilon)


USE_THE_NEXT_CELL = "transition.here is the cell that it leaves. The next cell's rows are in `tables`."
RETURN_THE_LOOKUP = "Return only the value at the next cell: the learner does the rest of the update."

MISTAKES = (
    Mistake(
        max_of_the_other,
        "max of the other table",
        "It looks up the other table's max. That table then selects and evaluates, so the bias is back.",
    ),
    Mistake(inverse, "roles swapped", inverse.summary),
    Mistake(
        own_max,
        "its own max",
        "Each table looks up its own max. That is two Q-learners, each with half the steps and all the bias.",
    ),
    *(
        Mistake(
            with_fixed_roles(selector, evaluator),
            name,
            "The roles must follow the coin: the table that learns selects, and the other evaluates.",
        )
        for selector, evaluator, name in (
            (0, None, "A always selects"),
            (1, None, "B always selects"),
            (None, 0, "A always evaluates"),
            (None, 1, "B always evaluates"),
            (0, 1, "A always selects, and B always evaluates"),
            (1, 0, "B always selects, and A always evaluates"),
        )
    ),
    Mistake(
        argmax_here,
        "the argmax taken at the current cell",
        "It finds the best action of the cell that it leaves, and looks that up at the next cell.",
    ),
    Mistake(
        action_just_taken,
        "the action just taken, looked up at the next cell",
        "It looks up a, the action that led to the next cell, and not an action chosen there.",
    ),
    *(
        Mistake(each, "the max taken at the current cell", USE_THE_NEXT_CELL)
        for each in (own_max_here, other_max_here, mean_max_here)
    ),
    *(
        Mistake(each, "the lookup made at the current cell", USE_THE_NEXT_CELL)
        for each in (double_here, evaluated_here, old_value, sarsa_here, expected_here)
    ),
    Mistake(
        own_expectation,
        "its own expectation",
        "The table that learns both weights the actions and evaluates them. The other should evaluate.",
    ),
    Mistake(
        expectation_of_the_other,
        "expectation of the other table",
        "The other table both weights the actions and evaluates them, so the bias is back.",
    ),
    Mistake(
        own_next_action,
        "a′ in the table that learns",
        "Each table looks up its own value of a′. The other table should evaluate it.",
    ),
    Mistake(
        lambda terms: terms.target,
        "the target in place of the lookup",
        f"Its `value` is reward + γ × lookup, so the reward counts twice. {RETURN_THE_LOOKUP}",
    ),
    Mistake(
        lambda terms: terms.gamma * terms.lookup,
        "the lookup discounted twice",
        f"Its `value` is γ × lookup. {RETURN_THE_LOOKUP}",
    ),
    Mistake(
        lambda terms: terms.target - terms.old,
        "the TD error in place of the lookup",
        f"Its `value` is reward + γ × lookup − the old value. {RETURN_THE_LOOKUP}",
    ),
    Mistake(
        lambda terms: terms.old + terms.alpha * (terms.target - terms.old),
        "the new value in place of the lookup",
        f"Its `value` is the result of the whole update. {RETURN_THE_LOOKUP}",
    ),
)

READINGS = (
    Reading(
        policy_from_the_mean,
        double_expected_sarsa,
        "π from the tables' mean",
        "Sutton and Barto's Exercise 6.13 does not say which values π is ε-greedy on. "
        "Ours is one reading, the table that learns. The tables' mean is another valid reading.",
    ),
)
