"""What a rule sees and returns: each table's row of action values at one state, and rows made from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.argmax_cache import FIRST_TABLE_SLOT, MEAN_SLOT, MINIMUM_SLOT, UNKNOWN, cached_argmax
from tui_dq.support.compilable import Constant, Flat, compilable, number_or_row
from tui_dq.world.draws import pick, scramble

WHOLE_NUMBER = int | np.integer  # Built once: every `row[action]` tests for it.
MAX_TABLES = 16
VALUES, VALUES_HERE, PREVIOUS, COUNTS, COUNTS_HERE = range(5)  # what a `Tables` holds: see `Transition`
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)


def _unwrapped(value: Any) -> Any:
    """Replace each `ArrayLike` in a value with a NumPy array."""
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrapped, value))
    return np.asarray(value) if isinstance(value, ArrayLike) else value


def _on_the_array(method: str) -> Callable[..., Any]:
    """A method that calls NumPy's of this name on a copy."""
    return lambda self, *arguments: getattr(np.asarray(self), method)(*map(_unwrapped, arguments))


class ArrayLike:
    """A sequence that passes any operation it lacks on to a NumPy copy of itself."""

    __slots__ = ()
    __array_priority__ = 1  # so that a NumPy number times a row is a row, as it is when compiled

    def __len__(self) -> int:
        raise NotImplementedError

    def checked_at(self, index: int) -> Any:
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, WHOLE_NUMBER):
            return self.checked_at(int(index))
        if isinstance(index, float):
            raise IndexError(
                f"{index:g} is a value, not an index. max() gives a value, and argmax() its action"
            )
        return np.asarray(self)[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array([self.checked_at(index) for index in range(len(self))], dtype)

    def __str__(self) -> str:
        return str(np.asarray(self))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return function(*_unwrapped(arguments), **{name: _unwrapped(each) for name, each in options.items()})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(np.asarray(self), name)

    __eq__, __ne__ = _on_the_array("__eq__"), _on_the_array("__ne__")
    __lt__, __le__ = _on_the_array("__lt__"), _on_the_array("__le__")
    __gt__, __ge__ = _on_the_array("__gt__"), _on_the_array("__ge__")
    __abs__, __pow__ = _on_the_array("__abs__"), _on_the_array("__pow__")
    __matmul__, __rmatmul__ = _on_the_array("__matmul__"), _on_the_array("__rmatmul__")


@compilable
@dataclass(slots=True, eq=False)
class Tables(ArrayLike):
    """A learner's tables at one state. `tables[0]` is the row of table A, and `len(tables)` counts them."""

    values: Flat  # by action * count + table
    argmax_cache: Flat | None  # only in a world with long rows
    kind: int
    count: Constant
    fixed_actions: Constant  # the same as `actions`, or 0 where that is not compiled in
    actions: int
    draws: int
    tie_purpose: int

    def __len__(self) -> int:
        return self.count

    def checked_at(self, index: int) -> "Table":
        if not 0 <= index < self.count:
            raise IndexError(
                "there is no table with that number. They count from 0, so the other of two is 1 - coin"
            )
        return Table(self, index)

    def value(self, table: int, action: int) -> float:
        value: float = self.values[action * self.count + table]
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
    """One value for each of the state's actions: `row[action]`. Each kind of row says how, in `at`."""

    tables: Tables

    def at(self, action: int) -> float:
        """Like `row[action]`, unchecked."""
        raise NotImplementedError

    def coefficient(self, table: int, action: int) -> float:
        """How much the action's value rises with one table's value of it at the next state, if known."""
        return 0.0

    def cache_slot(self) -> int:
        """Its place in the state's argmax cache, or UNKNOWN if it has none."""
        return UNKNOWN

    def __len__(self) -> int:
        return self.tables.fixed_actions or self.tables.actions

    def checked_at(self, action: int) -> float:
        if not 0 <= action < len(self):
            raise IndexError("the cell has no action with that number")
        return self.at(action)

    def max(self) -> float:
        cached = cached_argmax(self.tables.argmax_cache, self)
        if cached != UNKNOWN:
            return self.at(cached)
        # From both ends at once, so that each comparison need not wait for the last.
        last = len(self) - 1
        front, back = self.at(0), self.at(last)
        for action in range(1, last // 2 + 1):
            front, back = max(front, self.at(action)), max(back, self.at(last - action))
        return max(front, back)

    def argmax(self) -> int:
        """The action with the highest value. A tie is broken evenly at random."""
        cached = cached_argmax(self.tables.argmax_cache, self)
        if cached != UNKNOWN:
            return cached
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
            tables.argmax_cache,
            tables.kind,
            tables.count,
            tables.fixed_actions,
            tables.actions,
            scramble(tables.draws),
            tables.tie_purpose,
        )
        return Negated(redrawn, self).argmax()

    def epsilon_greedy(self, epsilon: float) -> "EpsilonGreedy":
        """π: each action's chance under the policy that is ε-greedy on this row. Ties share evenly."""
        top, tied = self.max(), 0
        for action in range(len(self)):
            tied += self.at(action) >= top
        return EpsilonGreedy(self.tables, self, top, epsilon / len(self), (1 - epsilon) / tied)

    def one_hot(self, action: int) -> "OneHot":
        """A row that is 1 at this action and 0 elsewhere, to build a mix from."""
        return OneHot(self.tables, action)

    def sqrt(self) -> "SquareRoot":
        return SquareRoot(self.tables, self)

    def expectation(self, policy: "Row") -> float:
        """Σ π(a) row[a]."""
        total = 0.0
        for action in range(len(self)):
            total += policy[action] * self.at(action)
        return total

    def blend(self, other: "Row", share: float) -> "Blend":
        """`share` of this row, and the rest of the other."""
        return Blend(self.tables, self, other, float(share))

    def __neg__(self) -> "Row":
        return Negated(self.tables, self)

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

    def at(self, action: int) -> float:
        return self.tables.value(self.index, action)

    def cache_slot(self) -> int:
        return FIRST_TABLE_SLOT + self.index

    def coefficient(self, table: int, action: int) -> float:
        return 1.0 if table == self.index and self.tables.kind == VALUES else 0.0


@compilable
@dataclass(slots=True, eq=False)
class Mean(Row):
    def at(self, action: int) -> float:
        total = self.tables.value(0, action)
        for table in range(1, self.tables.count):
            total += self.tables.value(table, action)
        return total / self.tables.count

    def cache_slot(self) -> int:
        return MEAN_SLOT

    def coefficient(self, table: int, action: int) -> float:
        return 1 / self.tables.count if self.tables.kind == VALUES else 0.0


@compilable
@dataclass(slots=True, eq=False)
class Minimum(Row):
    def at(self, action: int) -> float:
        lowest = self.tables.value(0, action)
        for table in range(1, self.tables.count):
            lowest = min(lowest, self.tables.value(table, action))
        return lowest

    def cache_slot(self) -> int:
        return MINIMUM_SLOT

    def coefficient(self, table: int, action: int) -> float:
        lowest = 0
        for other in range(1, self.tables.count):
            if self.tables.value(other, action) < self.tables.value(lowest, action):
                lowest = other
        return 1.0 if table == lowest and self.tables.kind == VALUES else 0.0


@compilable
@dataclass(slots=True, eq=False)
class Others(Row):
    """The mean of all the tables but one."""

    without: int

    def at(self, action: int) -> float:
        total = 0.0
        for table in range(self.tables.count):
            total += 0.0 if table == self.without else self.tables.value(table, action)
        return total / (self.tables.count - 1)

    def coefficient(self, table: int, action: int) -> float:
        return 1 / (self.tables.count - 1) if table != self.without and self.tables.kind == VALUES else 0.0


@compilable
@dataclass(slots=True, eq=False)
class Blend(Row):
    first: Row
    second: Row
    share: float

    def at(self, action: int) -> float:
        second: float = self.second[action]  # checked, since it may be the row of another state
        return self.share * self.first.at(action) + (1 - self.share) * second

    def coefficient(self, table: int, action: int) -> float:
        first, second = self.first.coefficient(table, action), self.second.coefficient(table, action)
        return self.share * first + (1 - self.share) * second


@compilable
@dataclass(slots=True, eq=False)
class Negated(Row):
    row: Row

    def at(self, action: int) -> float:
        return -self.row.at(action)

    def coefficient(self, table: int, action: int) -> float:
        return -self.row.coefficient(table, action)


@compilable
@dataclass(slots=True, eq=False)
class SquareRoot(Row):
    row: Row

    def at(self, action: int) -> float:
        value = self.row.at(action)
        return math.sqrt(value) if value >= 0 else math.nan


@compilable
@dataclass(slots=True, eq=False)
class OneHot(Row):
    action: int

    def at(self, action: int) -> float:
        return 1.0 if action == self.action else 0.0


@compilable
@dataclass(slots=True, eq=False)
class EpsilonGreedy(Row):
    row: Row
    top: float
    exploring_share: float  # of every action
    greedy_share: float  # of each of the highest, on top of that

    def at(self, action: int) -> float:
        return self.exploring_share + (self.greedy_share if self.row.at(action) >= self.top else 0.0)


@compilable
@dataclass(slots=True, eq=False)
class Arithmetic(Row):
    """Such as `tables[0] + tables[1]` or `row / 2`, action by action."""

    left: Any
    operation: Constant
    right: Any

    def __post_init__(self) -> None:
        """In Python an operand may also be an array, which is made a row."""
        self.left, self.right = (
            each if isinstance(each, Row) or not np.ndim(each) else Computed(self.tables, [*map(float, each)])
            for each in (self.left, self.right)
        )

    def at(self, action: int) -> float:
        left, right = value_of(self.left, action), value_of(self.right, action)
        if self.operation == ADD:
            return left + right
        if self.operation == SUBTRACT:
            return left - right
        if self.operation == MULTIPLY:
            return left * right
        return left / right if right else left * math.copysign(math.inf, right)  # as NumPy divides

    def coefficient(self, table: int, action: int) -> float:
        left, right = coefficient_of(self.left, table, action), coefficient_of(self.right, table, action)
        if self.operation == ADD:
            return left + right
        if self.operation == SUBTRACT:
            return left - right
        factor = value_of(self.right, action)
        if self.operation == MULTIPLY:
            return left * factor + value_of(self.left, action) * right
        return left / factor if factor else 0.0


@dataclass(slots=True, eq=False)
class Computed(Row):
    """Values that a rule has worked out by itself, in an array or a list."""

    numbers: list[float]

    def at(self, action: int) -> float:
        return self.numbers[action]


class Lookup(NamedTuple):
    """A rule's answer: which table learns, who selected what, and the value looked up."""

    updated: Table
    selector: Row
    selected: int | Row  # an action, or a chance for each action
    evaluator: Row
    value: float


def _number(number: Any, action: int) -> float:
    return float(number)


def _item(row: Any, action: int) -> float:
    return float(row[action])


def _at_action(action: Any, values: Flat, first: int) -> float:
    value: float = values[first + action]
    return value


def _over_policy(policy: Row, values: Flat, first: int) -> float:
    total = 0.0
    for action in range(len(policy)):
        total += policy.at(action) * values[first + action]
    return total


def _no_coefficient(number: Any, table: int, action: int) -> float:
    return 0.0


def _coefficient(row: Any, table: int, action: int) -> float:
    return float(row.coefficient(table, action))


coefficient_of = number_or_row(_no_coefficient, _coefficient)
# A number itself, or an action's value in a row.
value_of = number_or_row(_number, _item)
# Of the values from `first` on: that of a selected action, or their mean under selected chances.
mean_over = number_or_row(_at_action, _over_policy)


@compilable
def mean(tables: Tables) -> Row:
    return tables.mean()


@compilable
def minimum(tables: Tables) -> Row:
    return tables.minimum()
