"""What a rule sees: each table's row of action values at one cell, and rows made from them."""

from dataclasses import dataclass
from typing import NamedTuple

from tui_dq.compilable import Constant, compilable
from tui_dq.world.draws import pick
from tui_dq.world.dynamics import Flat

MAX_TABLES = 16


def table_names(count: int) -> str:
    """One letter for each table: Q alone, or A, B, C and so on."""
    return "Q" if count == 1 else "ABCDEFGHIJKLMNOP"[:count]


def _combined(how: str, names: str) -> str:
    return names if len(names) == 1 else f"{how}({','.join(names) if len(names) == 2 else names})"


@compilable
@dataclass(slots=True)
class Tables:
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

    def __getitem__(self, index: int) -> "Table":
        if not 0 <= index < self.count:
            raise IndexError("there is no table with that number")
        return Table(self, index)

    def value(self, table: int, action: int) -> float:
        value: float = self.values[(self.first_entry + action) * self.count + table]
        return value

    def mean(self) -> "Mean":
        return Mean(self)

    def minimum(self) -> "Minimum":
        """The lowest of the tables' values, action by action."""
        return Minimum(self)


@dataclass(slots=True)
class Row:
    """One value for each of the cell's actions: `row[action]`."""

    tables: Tables

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def sources(self) -> str:
        """The letters of the tables that the values come from."""
        return table_names(self.tables.count)

    def at(self, action: int) -> float:
        """Like `row[action]`, unchecked."""
        raise NotImplementedError

    def __len__(self) -> int:
        return self.tables.fixed_actions or self.tables.actions

    def __getitem__(self, action: int) -> float:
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


@compilable
@dataclass(slots=True)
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
@dataclass(slots=True)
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
@dataclass(slots=True)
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
