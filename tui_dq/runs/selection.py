"""How an update's lookup came about, read from its record alone, since a user's rule may return anything."""

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from tui_dq.learning.rows import (
    VALUES,
    Arithmetic,
    Blend,
    Mean,
    Minimum,
    Negated,
    Others,
    Row,
    Table,
    value_of,
)
from tui_dq.runs.record import Record, ties
from tui_dq.runs.row_names import SIGNS, name_of, sources_of


class Kind(Enum):
    """What a rule selected."""

    HIGHEST = auto()  # an action with the selecting row's highest value
    NEXT_ACTION = auto()  # the learner's a′
    MIX = auto()  # a weight for each action
    OTHER = auto()


class Reasons(NamedTuple):
    """What an update in words says beyond its fields. At an ending, only `choice` counts."""

    choice: str  # as `Record.choice`
    kind: Kind = Kind.OTHER
    tied: int = 1  # how many actions tie with the selected one, counting itself
    is_evaluated: bool = True  # The lookup is the evaluating row's value of what was selected.


class Selection:
    """What the rule selected and looked up, in an update that did not end in a terminal state."""

    def __init__(self, record: Record) -> None:
        self.record, lookup = record, record.update.lookup
        self.selector, self.evaluator, self.value = lookup.selector, lookup.evaluator, lookup.value
        self.names = record.world.action_names(record.update.next)
        # `weights` has the actions that count in the lookup, and `action` is the heaviest of them.
        if isinstance(lookup.selected, Row):
            chances = map(lookup.selected.at, range(len(self.names)))
            self.weights = {action: chance for action, chance in enumerate(chances) if chance > 0}
        else:
            self.weights = {lookup.selected: 1.0}
        self.action = max(self.weights, key=self.weights.__getitem__)
        if isinstance(lookup.selected, Row):
            self.kind = Kind.MIX
        elif record.selected_explored is not None:
            self.kind = Kind.NEXT_ACTION
        else:
            self.kind = Kind.HIGHEST if self.selector.at(self.action) == self.selector.max() else Kind.OTHER

    @property
    def name(self) -> str:
        return self.names[self.action]

    @cached_property
    def tied(self) -> int:
        """How many actions tie with `action`, counting itself."""
        if self.kind is Kind.MIX:
            return list(self.weights.values()).count(self.weights[self.action])
        if self.kind is Kind.NEXT_ACTION and not self.record.selected_explored:
            return ties(self.record.learner.acting_row(self.record.update.there), self.action)
        return ties(self.selector, self.action) if self.kind is Kind.HIGHEST else 1

    @property
    def draws_ties(self) -> bool:
        """Whether a tie is known to be broken at random. A user's rule may take the first, as NumPy does."""
        return self.kind is Kind.NEXT_ACTION or self.record.learner.is_built_in

    @property
    def is_evaluated(self) -> bool:
        """Whether the value looked up is the evaluating row's value of what was selected, up to rounding."""
        terms = [weight * self.evaluator.at(action) for action, weight in self.weights.items()]
        size = sum(map(abs, terms))
        return math.isfinite(size) and abs(self.value - sum(terms)) <= 1e-12 * size

    @property
    def looked_up(self) -> list[int]:
        """The actions whose values in the evaluating row make up the lookup, heaviest first."""
        if self.is_evaluated:
            return sorted(self.weights, key=lambda action: -self.weights[action])
        action = self.record.looked_up_action
        return [] if action is None else [action]

    @property
    def epsilon(self) -> float | None:
        """The ε at which the weights are ε-greedy on the selecting row, if there is exactly one."""
        top, weights = self.selector.max(), {True: set[float](), False: set[float]()}
        for action in range(len(self.names)):
            weights[self.selector.at(action) == top].add(self.weights.get(action, 0.0))
        greedy, others = weights[True], weights[False]
        if len(greedy) != 1 or len(others) != 1 or min(greedy) < min(others):
            return None
        return round(min(others) * len(self.names), 12)

    @property
    def has_one_row(self) -> bool:
        """Whether the same row selects and evaluates."""
        return name_of(self.selector) == name_of(self.evaluator) and all(
            self.selector.at(action) == self.evaluator.at(action) for action in range(len(self.names))
        )

    @property
    def is_own_max(self) -> bool:
        """Whether one row both selected its highest value and had it looked up."""
        return self.kind is Kind.HIGHEST and self.is_evaluated and self.has_one_row

    @property
    def is_second_opinion(self) -> bool:
        """Whether some tables selected their highest action, and only other tables evaluated it."""
        rows = self.selector, self.evaluator
        if self.kind is not Kind.HIGHEST or not self.is_evaluated:
            return False
        are_plain = all(isinstance(row, Table | Mean | Minimum | Others) and sources_of(row) for row in rows)
        return are_plain and set(sources_of(self.selector)).isdisjoint(sources_of(self.evaluator))

    @property
    def inputs(self) -> list[Row]:
        """The rows in the selector's formula, if any holds other than the next state's values."""
        rows = {name_of(row): row for row in _operands(self.selector) if row is not self.selector}
        return list(rows.values()) if any(row.tables.kind != VALUES for row in rows.values()) else []

    @property
    def passed_over(self) -> int | None:
        """The evaluating row's highest action, where it is higher there than the one selected."""
        best = max(range(len(self.names)), key=self.evaluator.at)
        return best if self.evaluator.at(best) > self.evaluator.at(self.action) else None


def _operands(row: object) -> list[Row]:
    if isinstance(row, Arithmetic):
        return _operands(row.left) + _operands(row.right)
    if isinstance(row, Negated):
        return _operands(row.row)
    return [row] if isinstance(row, Row) else []


# Several panels ask for the same one, and making it searches a row that may have hundreds of actions.
selection_of = lru_cache(maxsize=16)(Selection)


def reasons_of(record: Record) -> Reasons:
    if record.terminated:
        return Reasons(record.choice)
    selection = Selection(record)
    return Reasons(record.choice, selection.kind, selection.tied, selection.is_evaluated)


def working(row: Row, action: int, as_text: Callable[[float], str]) -> str:
    """How a row's value is calculated, such as `min(1.50, 2.40)`. Empty if it is simply one table's."""
    match row:
        case Blend():
            first, second = as_text(row.first.at(action)), as_text(row.second.at(action))
            return f"{row.share:.2f} × {first} + {1 - row.share:.2f} × {second}"
        case Arithmetic():
            left, right = (as_text(value_of(each, action)) for each in (row.left, row.right))
            return f"{left} {SIGNS[row.operation]} {right}"
        case Mean() | Minimum() | Others():
            left_out = row.without if isinstance(row, Others) else None
            tables = [table for table in range(row.tables.count) if table != left_out]
            values = ", ".join(as_text(row.tables.value(table, action)) for table in tables)
            return f"{'min' if isinstance(row, Minimum) else 'mean'}({values})" if len(tables) > 1 else ""
    return ""
