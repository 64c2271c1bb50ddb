"""Made-up updates to try a rule on, and a `Probe` that calls the rule with them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property, partial
from itertools import islice, permutations, product
from typing import Any

import numpy as np

from tui_dq.learning.algorithm import tables_at
from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup, Tables
from tui_dq.learning.state import LearnerState
from tui_dq.learning.transition import Transition
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.support.compilable import Flat
from tui_dq.world.draws import TIE
from tui_dq.world.dynamics import Dynamics

Rows = tuple[tuple[float, ...], ...]  # by table and action

RANDOM_ROWS, RANDOM_TIED_ROWS, MOST_ACTIONS = 300, 30, 6
DECIMALS = (1, 2, 4, 6, 9, 12, 14)
LARGE_POWERS = (1, 2, 3, 4, 5, 6, 9, 12, 20, 30, 100, 149)  # A lookup may not pass 1e150.
SMALL_POWERS, GAP_POWERS = (-3, -6, -9, -13), (-2, -4, -6, -8, -10, -11)
LONG_ROWS = (8, 12, 20, 50, 200)
ROUNDING = 1e-12  # Arithmetic in another order may move a result by this share of the largest value.
SMALL_VALUES = (0.0, 1.0, 2.0, 3.0)
HERE, NEXT = range(2)  # the two states of a case
# The fields of a `Case` that a rule reads from its `Transition`, under the same names.
TRANSITION_INPUTS = (
    "here", "counts_here", "action", "reward", "previous", "counts", "next_action", "epsilon",
)  # fmt: skip


class Kind(Enum):
    """What a case's rows try a rule on, plainest first."""

    SIMPLE = auto()  # a few small whole numbers, none negative
    NEGATIVE = auto()
    FRACTIONS = auto()
    NEAR_TIES = auto()
    LARGE = auto()
    NEAR_ZERO = auto()
    MANY_ACTIONS = auto()


@dataclass(frozen=True, eq=False)
class Case:
    """All that a rule can know in one update. Both cells have the same number of actions."""

    rows: Rows  # at the next cell
    coin: int
    here: Rows
    counts_here: Rows
    action: int
    reward: float
    previous: Rows
    counts: Rows
    next_action: int
    epsilon: float
    kind: Kind = Kind.SIMPLE

    @cached_property
    def rounding(self) -> float:
        """How far apart two numbers made from these rows can be by rounding alone."""
        return _rounding(self.rows)


class CaseError(RuleError):
    """A user's rule failed on a case."""

    def __init__(self, error: RuleError, learner: Learner, case: Case) -> None:
        super().__init__(str(error))
        self.learner, self.case = learner, case
        self.is_unwritten = isinstance(error.__context__, NotImplementedError)


class Probe:
    """Calls a learner's rule on cases. With `epsilon`, the rule gets that in place of each case's own."""

    def __init__(self, learner: Learner, epsilon: float | None = None) -> None:
        self.learner, self.epsilon, self.algorithm = learner, epsilon, learner.algorithm()
        self.reverses_coin = False
        self._answers: dict[Case, Lookup] = {}

    def align_coin(self) -> "Probe":
        """Which side of the coin means which table does not matter, so make 0 mean A if it means the last."""
        cases = list(islice(untied_cases(self.learner.tables), self.learner.tables))
        self.reverses_coin = all(self.ask(case).updated.index == len(cases) - 1 - case.coin for case in cases)
        return self

    def answer(self, case: Case) -> Lookup:
        """The rule's first answer to this case."""
        if case not in self._answers:
            self._answers[case] = self.ask(case)
        return self._answers[case]

    def ask(self, case: Case, draws: int = 0) -> Lookup:
        """Call the rule afresh."""
        if self.reverses_coin:
            case = replace(case, coin=len(case.rows) - 1 - case.coin)
        mdp = _two_states(len(case.rows[0]))
        state = _blank(LearnerState)._replace(
            values=_flat(case.here, case.rows),
            updates=_flat(case.counts_here, case.counts),
            previous=_flat(case.here, case.previous),
        )
        epsilon = case.epsilon if self.epsilon is None else self.epsilon
        tables = tables_at(self.algorithm, mdp, state, NEXT, draws, TIE)
        transition = Transition(
            case.action, case.reward, self.algorithm, mdp, state, draws, HERE, NEXT, case.next_action, epsilon
        )
        try:
            return self.look_up(case, tables, transition)
        except RuleError as error:
            raise CaseError(error, self.learner, case) from None

    def look_up(self, case: Case, tables: Tables, transition: Transition) -> Lookup:
        return self.algorithm.look_up(tables, case.coin, transition, self.learner.options)


def _blank(kind: Any) -> Any:
    """A named tuple with no field set, since a rule reads only a few."""
    return kind._make([None] * len(kind._fields))


@cache
def _two_states(actions: int) -> Dynamics:
    mdp: Dynamics = _blank(Dynamics)._replace(first_entry=(0, actions, 2 * actions))
    return mdp


def _flat(*states: Rows) -> Flat:
    """In a learner's own order: by state, action and table."""
    return np.array([value for rows in states for by_table in zip(*rows, strict=True) for value in by_table])


def untied_cases(tables: int) -> Iterator[Case]:
    """Whole numbers, smallest first. No table, mean or minimum has a tied argmax."""
    rng = random.Random(0)
    for rows, is_small in _untied_rows(tables, rng):
        if not _combine_to_a_tie(rows):
            kind = Kind.NEGATIVE if min(map(min, rows)) < 0 else Kind.SIMPLE
            yield from _with_each_coin(replace(case_around(rows, rng, is_small), kind=kind))


def demanding_cases(tables: int) -> Iterator[Case]:
    """Untied too, with many digits, magnitudes and actions. The plainest of each kind come first."""
    rng = random.Random(2)
    for kind, rows in _demanding_rows(tables, rng):
        if not _combine_to_a_tie(rows):
            yield from _with_each_coin(replace(case_around(rows, rng), kind=kind))


def tied_cases(tables: int) -> Iterator[Case]:
    """Smallest first. In each, some table or their mean has several best actions."""
    rng = random.Random(1)
    for number in range(RANDOM_TIED_ROWS):
        actions = 2 + (MOST_ACTIONS - 1) * number // RANDOM_TIED_ROWS
        rows = [rng.choices(SMALL_VALUES, k=actions) for _ in range(tables)]
        tied = rng.choice(rows)
        for action in rng.sample(range(actions), 2):
            tied[action] = max(tied)
        yield from _with_each_coin(case_around(tuple(map(tuple, rows)), rng, is_small=True))
        if tables > 1:  # The tables' mean ties too, though they differ on which of the two is better.
            rows = [[4.0, 4.0, *row[2:]] for row in rows]
            rows[0][0] = rows[1][1] = 5.0
            yield from _with_each_coin(case_around(tuple(map(tuple, rows)), rng, is_small=True))


def case_around(rows: Rows, rng: random.Random, is_small: bool = False) -> Case:
    """A case with these rows at the next cell, a coin of 0, and all else drawn at random."""
    actions = len(rows[0])
    size = actions + 2 if is_small else 100
    values = range(size) if is_small else range(-size, size)

    def other_rows() -> Rows:
        return tuple(tuple(map(float, rng.sample(values, actions))) for _ in rows)

    def counts() -> Rows:
        most = rng.choice((3, size))
        return tuple(tuple(rng.choices(range(most), k=actions)) for _ in rows)

    return Case(
        rows=rows,
        coin=0,
        here=other_rows(),
        counts_here=counts(),
        action=rng.randrange(actions),
        reward=float(rng.choice(values)),
        previous=other_rows(),
        counts=counts(),
        next_action=rng.randrange(actions),
        epsilon=rng.choice((0.5, 0.2) if is_small else (0.0, 0.01, 0.1, 0.3, 0.75, 1.0)),
    )


def _with_each_coin(case: Case) -> Iterator[Case]:
    return (replace(case, coin=coin) for coin in range(len(case.rows)))


def _untied_rows(tables: int, rng: random.Random) -> Iterator[tuple[Rows, bool]]:
    """Rows for the next cell, and whether they are among the small ones."""
    for actions in (1, 2) if tables <= 2 else ():
        every = product(permutations(SMALL_VALUES, actions), repeat=tables)
        for rows in sorted(every, key=lambda rows: sum(map(sum, rows))):
            yield rows, True
    for number in range(RANDOM_ROWS):
        actions = 1 + MOST_ACTIONS * number // RANDOM_ROWS
        values = range(-9, 10) if number % 2 else range(10)
        yield tuple(tuple(map(float, rng.sample(values, actions))) for _ in range(tables)), False


def _demanding_rows(tables: int, rng: random.Random) -> Iterator[tuple[Kind, Rows]]:
    def rows_of(kind: Kind, value: Callable[[int], float]) -> Iterator[tuple[Kind, Rows]]:
        """Rows of one sign, with the best action first and last, and then rows of both signs."""
        shapes = [[[sign * (table % 9 + 1)] for table in range(tables)] for sign in (1, -1)]
        for digits, is_falling in product((range(1, 10), range(-9, 0)), (False, True)):
            shapes.append([sorted(rng.sample(digits, 2), reverse=is_falling) for _ in range(tables)])
        shapes.append([rng.sample(range(-9, 10), 4) for _ in range(tables)])
        for shape in shapes:
            yield kind, tuple(tuple(map(value, row)) for row in shape)

    for decimals in DECIMALS:
        yield from rows_of(Kind.FRACTIONS, partial(_sevenths, decimals))
    for power in GAP_POWERS:
        yield from rows_of(Kind.NEAR_TIES, partial(_scaled, 1, power))
    for power in LARGE_POWERS:
        yield from rows_of(Kind.LARGE, partial(_scaled, 0, power))
    for power in SMALL_POWERS:
        yield from rows_of(Kind.NEAR_ZERO, partial(_scaled, 0, power))
    for actions in LONG_ROWS:
        rising = tuple(tuple(float(table + action) for action in range(actions)) for table in range(tables))
        yield Kind.MANY_ACTIONS, rising
        yield Kind.MANY_ACTIONS, tuple(tuple(rng.sample(row, actions)) for row in rising)


def _sevenths(decimals: int, digit: int) -> float:
    return round(digit / 7, decimals)


def _scaled(offset: float, power: int, digit: int) -> float:
    return offset + float(f"{digit}e{power}")


def _rounding(rows: Rows) -> float:
    return ROUNDING * max(abs(value) for row in rows for value in row)


def has_tie(values: Sequence[float], rounding: float) -> bool:
    """Whether several are the highest, to within rounding."""
    lowest = max(values) - rounding
    return sum(value >= lowest for value in values) > 1


def _combine_to_a_tie(rows: Rows) -> bool:
    columns = list(zip(*rows, strict=True))
    return any(has_tie([combine(each) for each in columns], _rounding(rows)) for combine in (math.fsum, min))
