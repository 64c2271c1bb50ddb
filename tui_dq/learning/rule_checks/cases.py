"""Made-up updates to try a rule on, and a `Probe` that calls the rule with them."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np

from tui_dq.compilable import Flat
from tui_dq.learning.algorithm import tables_at
from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup
from tui_dq.learning.state import LearnerState
from tui_dq.learning.transition import Transition
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.mdp.draws import TIE
from tui_dq.mdp.dynamics import Dynamics

Rows = tuple[tuple[float, ...], ...]  # by table and action

RANDOM_ROWS, RANDOM_TIED_ROWS, MOST_ACTIONS = 300, 30, 6
SMALL_VALUES = (0.0, 1.0, 2.0, 3.0)
HERE, NEXT = range(2)  # the two states of a case
# The fields of a `Case` that a rule reads from its `Transition`, under the same names.
TRANSITION_INPUTS = (
    "here", "counts_here", "action", "reward", "previous", "counts", "next_action", "epsilon",
)  # fmt: skip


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
        self._answers: dict[Case, Lookup] = {}

    def answer(self, case: Case) -> Lookup:
        """The rule's first answer to this case."""
        if case not in self._answers:
            self._answers[case] = self.ask(case)
        return self._answers[case]

    def ask(self, case: Case, draws: int = 0) -> Lookup:
        """Call the rule afresh."""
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
            return self.algorithm.look_up(tables, case.coin, transition, self.learner.options)
        except RuleError as error:
            raise CaseError(error, self.learner, case) from None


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
    """Smallest first: few actions and small whole numbers. No table, mean or minimum has a tied argmax."""
    rng = random.Random(0)
    for rows, is_small in _untied_rows(tables, rng):
        if not _combine_to_a_tie(rows):
            yield from _with_each_coin(case_around(rows, rng, is_small))


def tied_cases(tables: int) -> Iterator[Case]:
    """Smallest first. In each, some table has several best actions."""
    rng = random.Random(1)
    for number in range(RANDOM_TIED_ROWS):
        actions = 2 + (MOST_ACTIONS - 1) * number // RANDOM_TIED_ROWS
        rows = [rng.choices(SMALL_VALUES, k=actions) for _ in range(tables)]
        tied = rng.choice(rows)
        for action in rng.sample(range(actions), 2):
            tied[action] = max(tied)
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
        scale = (1.0, 1.0, 0.001, 1000.0)[number % 4 if number > 100 else 0]
        samples = (rng.sample(range(-9, 10), actions) for _ in range(tables))
        yield tuple(tuple(scale * value for value in sample) for sample in samples), False


def _combine_to_a_tie(rows: Rows) -> bool:
    columns = list(zip(*rows, strict=True))
    combined = [round(math.fsum(each), 9) for each in columns], [min(each) for each in columns]
    return any(row.count(max(row)) > 1 for row in combined)
