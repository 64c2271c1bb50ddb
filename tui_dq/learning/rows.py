"""What a rule sees: each table's row of action values at one cell, and rows made from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tui_dq.compilable import Constant, Flat, compilable
from tui_dq.learning.array_like import ArrayLike
from tui_dq.mdp.draws import pick, scramble

MAX_TABLES = 16
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)


def table_names(count: int) -> str:
    """One letter for each table: Q alone, or A, B, C and so on."""
    return "Q" if count == 1 else "ABCDEFGHIJKLMNOP"[:count]


def _combined(how: str, names: str) -> str:
    """Such as B, min(A,B), mean(ABDE), or with many tables mean(12)."""
    if len(names) == 1:
        return names
    return f"{how}({','.join(names) if len(names) == 2 else names if len(names) <= 5 else len(names)})"


def _function_of(names: str) -> str:
    return f"f({names})" if len(names) == 1 else _combined("f", names)


@compilable
@dataclass(slots=True, eq=False)
class Tables(ArrayLike):
    """A learner's tables at one cell. `tables[0]` is the row of table A, and `len(tables)` counts them."""

    values: Flat  # by entry * count + table
    count: Constant
    fixed_actions: Constant  # the same as `actions`, or 0 in a world whose cells differ
    first_entry: int
    actions: int
    draws: int
    tie_purpose: int

    def __len__(self) -> int:
        return self.count

    def checked_at(self, index: int) -> "Table":
        if not 0 <= index < self.count:
            raise IndexError("there is no table with that number")
        return Table(self, index)

    def value(self, table: int, action: int) -> float:
        value: float = self.values[(self.first_entry + action) * self.count + table]
        return value

    def mean(self) -> "Mean":
        return Mean(self)

    def mean_without(self, table: int) -> "Others":
        """The mean of all the tables but one."""
        return Others(self, self[table].index)

    def minimum(self) -> "Minimum":
        """The lowest of the tables' values, action by action."""
        return Minimum(self)


@dataclass(slots=True, eq=False)
class Row(ArrayLike):
    """One value for each of the cell's actions: `row[action]`."""

    tables: Tables

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def sources(self) -> str:
        """The letters of the tables that the values come from."""
        return table_names(self.tables.count)

    def working(self, action: int, as_text: Callable[[float], str]) -> str:
        """How a value comes from the tables' own, if it is not simply one of them."""
        names = table_names(self.tables.count)
        values = [as_text(self.tables.value(names.index(name), action)) for name in self.sources]
        return f"{self.name.partition('(')[0]}({', '.join(values)})" if len(values) > 1 else ""

    def at(self, action: int) -> float:
        """Like `row[action]`, unchecked."""
        raise NotImplementedError

    def __len__(self) -> int:
        return self.tables.fixed_actions or self.tables.actions

    def checked_at(self, action: int) -> float:
        if not 0 <= action < len(self):
            raise IndexError("the cell has no action with that number")
        return self.at(action)

    def max(self) -> float:
        # From both ends at once, so that each comparison need not wait for the last.
        last = len(self) - 1
        front, back = self.at(0), self.at(last)
        for action in range(1, last // 2 + 1):
            front, back = max(front, self.at(action)), max(back, self.at(last - action))
        return max(front, back)

    def argmax(self) -> int:
        """The action with the highest value. A tie is broken evenly at random."""
        top, best, tied = self.max(), 0, 0
        for action in range(len(self)):
            is_top = self.at(action) >= top
            best = action if is_top else best
            tied += is_top
        if tied > 1:
            best, skip = 0, pick(self.tables.draws, self.tables.tie_purpose, tied)
            for action in range(len(self)):
                skip -= self.at(action) >= top
                best += skip >= 0
        return best

    def min(self) -> float:
        return -Negated(self.tables, self).max()

    def argmin(self) -> int:
        """The action with the lowest value. Its ties have a draw of their own."""
        tables = self.tables
        redrawn = Tables(
            tables.values,
            tables.count,
            tables.fixed_actions,
            tables.first_entry,
            tables.actions,
            scramble(tables.draws),
            tables.tie_purpose,
        )
        return Negated(redrawn, self).argmax()

    def blend(self, other: "Row", share: float) -> "Blend":
        """`share` of this row, and the rest of the other."""
        return Blend(self.tables, self, other, float(share))

    def __neg__(self) -> "Row":
        return Arithmetic(self.tables, 0.0, SUBTRACT, self)

    def __add__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, self, ADD, other)

    def __radd__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, other, ADD, self)

    def __sub__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, self, SUBTRACT, other)

    def __rsub__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, other, SUBTRACT, self)

    def __mul__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, self, MULTIPLY, other)

    def __rmul__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, other, MULTIPLY, self)

    def __truediv__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, self, DIVIDE, other)

    def __rtruediv__(self, other: Any) -> "Row":
        return Arithmetic(self.tables, other, DIVIDE, self)


@compilable
@dataclass(slots=True, eq=False)
class Table(Row):
    """The row of one table."""

    index: int

    @property
    def name(self) -> str:
        return table_names(self.tables.count)[self.index]

    @property
    def sources(self) -> str:
        return self.name

    def at(self, action: int) -> float:
        return self.tables.value(self.index, action)


@compilable
@dataclass(slots=True, eq=False)
class Mean(Row):
    @property
    def name(self) -> str:
        return _combined("mean", self.sources)

    def at(self, action: int) -> float:
        total = self.tables.value(0, action)
        for table in range(1, self.tables.count):
            total += self.tables.value(table, action)
        return total / self.tables.count


@compilable
@dataclass(slots=True, eq=False)
class Minimum(Row):
    @property
    def name(self) -> str:
        return _combined("min", self.sources)

    def at(self, action: int) -> float:
        lowest = self.tables.value(0, action)
        for table in range(1, self.tables.count):
            lowest = min(lowest, self.tables.value(table, action))
        return lowest


@compilable
@dataclass(slots=True, eq=False)
class Others(Row):
    without: int

    @property
    def name(self) -> str:
        return _combined("mean", self.sources)

    @property
    def sources(self) -> str:
        names = table_names(self.tables.count)
        return names.replace(names[self.without], "")

    def at(self, action: int) -> float:
        total = 0.0
        for table in range(self.tables.count):
            total += 0.0 if table == self.without else self.tables.value(table, action)
        return total / (self.tables.count - 1)


@compilable
@dataclass(slots=True, eq=False)
class Blend(Row):
    first: Row
    second: Row
    share: float

    @property
    def name(self) -> str:
        return _combined("mix", self.sources)

    @property
    def sources(self) -> str:
        return "".join(dict.fromkeys(self.first.sources + self.second.sources))

    def working(self, action: int, as_text: Callable[[float], str]) -> str:
        first, second = as_text(self.first.at(action)), as_text(self.second.at(action))
        return f"{self.share:.2f} × {first} + {1 - self.share:.2f} × {second}"

    def at(self, action: int) -> float:
        return self.share * self.first.at(action) + (1 - self.share) * self.second.at(action)


@compilable
@dataclass(slots=True, eq=False)
class Negated(Row):
    row: Row

    def at(self, action: int) -> float:
        return -self.row.at(action)


def value_of(operand: Any, action: int) -> float:
    """A number, or an action's value in a row or an array."""
    return float(operand[action] if hasattr(operand, "__len__") else operand)


@compilable
@dataclass(slots=True, eq=False)
class Arithmetic(Row):
    """Such as `tables[0] + tables[1]` or `row / 2`, action by action."""

    left: Any
    operation: Constant
    right: Any

    @property
    def name(self) -> str:
        left, right = self.left, self.right
        if isinstance(left, Table) and isinstance(right, Table):
            return f"{left.name}{'+−×/'[self.operation]}{right.name}"
        return _function_of(self.sources)

    @property
    def sources(self) -> str:
        rows = [each for each in (self.left, self.right) if isinstance(each, Row)]
        return "".join(sorted({name for row in rows for name in row.sources}))

    def working(self, action: int, as_text: Callable[[float], str]) -> str:
        left, right = (as_text(value_of(each, action)) for each in (self.left, self.right))
        return f"{left} {'+−×/'[self.operation]} {right}"

    def at(self, action: int) -> float:
        left, right = value_of(self.left, action), value_of(self.right, action)
        if self.operation == ADD:
            return left + right
        if self.operation == SUBTRACT:
            return left - right
        if self.operation == MULTIPLY:
            return left * right
        return left / right if right else left * math.copysign(math.inf, right)  # as NumPy divides


@dataclass(slots=True, eq=False)
class Computed(Row):
    """Values that a rule has worked out by itself, in an array or a list."""

    numbers: list[float]

    @property
    def name(self) -> str:
        return _function_of(self.sources)

    def working(self, action: int, as_text: Callable[[float], str]) -> str:
        return ""

    def at(self, action: int) -> float:
        return self.numbers[action]


@compilable
def mean(tables: Tables) -> Row:
    return tables.mean()


@compilable
def minimum(tables: Tables) -> Row:
    return tables.minimum()


class Lookup(NamedTuple):
    """A rule's answer: which table learns, who selected what, and the value looked up."""

    updated: Table
    selector: Row
    selected: int
    evaluator: Row
    value: float
