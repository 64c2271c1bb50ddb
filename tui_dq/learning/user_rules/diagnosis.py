"""Finds out which known rule, or which classic mistake, a rule behaves as, by trying updates on it."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations, product

from tui_dq.learning.learner import Learner, learner_of, table_names
from tui_dq.learning.rows import VALUES, Lookup, Tables
from tui_dq.learning.rule import Rule, rule
from tui_dq.learning.rules import RULES, inverse
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.mdp.draws import TIE, draws_at

RANDOM_CASES, TIE_DRAWS = 300, 40


@rule(tables=2)
def max_of_the_other(tables: Tables, coin: int) -> Lookup:
    """It looks up the other table's max. That table then selects and evaluates, so the bias is back."""
    other = tables[1 - coin]
    return Lookup(tables[coin], other, other.argmax(), other, other.max())


@rule(tables=2)
def own_max(tables: Tables, coin: int) -> Lookup:
    """Each table looks up its own max. That is two Q-learners, each with half the steps and all the bias."""
    mine = tables[coin]
    return Lookup(mine, mine, mine.argmax(), mine, mine.max())


MISTAKES = {
    max_of_the_other: "max of the other table",
    inverse: "roles swapped",
    own_max: "its own max",
}


@dataclass(frozen=True)
class Case:
    """The tables' rows at the next cell, and the coin."""

    rows: tuple[tuple[float, ...], ...]
    coin: int

    def put_to(self, learner: Learner, draws: int = 0) -> Lookup:
        values = [value for by_table in zip(*self.rows, strict=True) for value in by_table]
        tables = Tables(values, VALUES, len(self.rows), 0, len(self.rows[0]), draws, TIE)
        try:
            return learner.algorithm().look_up(tables, self.coin, None, learner.options)
        except RuleError as error:
            raise RuleError(
                f"{error} (given {', '.join(self.rows_in_words())} and coin {self.coin})"
            ) from None

    def rows_in_words(self) -> list[str]:
        rows = zip(table_names(len(self.rows)), self.rows, strict=True)
        return [f"{name} = [{', '.join(f'{value:g}' for value in row)}]" for name, row in rows]


@cache
def cases(tables: int) -> list[Case]:
    """Smallest first: few actions and small whole numbers. No argmax in them has a tie."""
    return [Case(rows, coin) for rows in _rows(tables) if not _has_tie(rows) for coin in range(tables)]


def _rows(tables: int) -> Iterator[tuple[tuple[float, ...], ...]]:
    for actions in (1, 2) if tables <= 2 else ():
        yield from sorted(
            product(permutations((0.0, 1.0, 2.0, 3.0), actions), repeat=tables),
            key=lambda rows: sum(map(sum, rows)),
        )
    draws = random.Random(0)
    for number in range(RANDOM_CASES):
        actions, size = 1 + 6 * number // RANDOM_CASES, (1, 1, 0.001, 1000)[number % 4 if number > 100 else 0]
        yield tuple(
            tuple(size * value for value in draws.sample(range(-9, 10), actions)) for _ in range(tables)
        )


def _has_tie(rows: tuple[tuple[float, ...], ...]) -> bool:
    columns = list(zip(*rows, strict=True))
    combined = [round(math.fsum(each), 9) for each in columns], [min(each) for each in columns]
    return any(row.count(max(row)) > 1 for row in combined)


def first_difference(learner: Learner, other: Learner) -> Case | None:
    """The smallest case in which two learners update different tables or look up different values.

    Which side of the coin means which table does not matter.
    """

    def differs(case: Case, coin: int) -> bool:
        ours, theirs = case.put_to(learner), replace(case, coin=coin).put_to(other)
        return ours.updated.index != theirs.updated.index or not math.isclose(
            ours.value, theirs.value, abs_tol=1e-12
        )

    everything, last = cases(learner.tables), learner.tables - 1
    if not any(differs(case, last - case.coin) for case in everything):
        return None
    return next((case for case in everything if differs(case, case.coin)), None)


def idle_tables(learner: Learner) -> str:
    """The letters of the tables that never learn, whatever the coin says."""
    idle = dict(enumerate(learner.table_names))
    for case in cases(learner.tables):
        idle.pop(case.put_to(learner).updated.index, None)
        if not idle:
            break
    return "".join(idle.values())


def has_fixed_ties(learner: Learner) -> bool:
    """Whether a tie in the argmax always goes to the same action."""
    tied = Case(((1.0, 1.0, 1.0),) * learner.tables, 0)
    return len({tied.put_to(learner, draws_at(0, step)).selected for step in range(TIE_DRAWS)}) == 1


def likeness(learner: Learner) -> Rule | None:
    """The first known rule or mistake that the learner cannot be told from."""
    for known in (*RULES.values(), *MISTAKES):
        if known.takes_transition:
            continue
        if known.tables == learner.tables or known.at_least.get("tables", math.inf) <= learner.tables:
            twin = replace(learner_of(known), tables=learner.tables)
            shared = dict(zip(learner.rule.options, learner.options, strict=True))
            twin = replace(
                twin, options=tuple(shared.get(name, default) for name, default in known.options.items())
            )
            if first_difference(learner, twin) is None:
                return known
    return None
