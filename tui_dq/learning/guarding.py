"""Readies a user's rule to run: its answers are checked, its time is limited and its errors are located."""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from tui_dq.errors import InputError
from tui_dq.learning.frozen import FrozenFunction
from tui_dq.learning.rows import Computed, Lookup, Row, Table, Tables
from tui_dq.learning.rule import LookUp, Rule
from tui_dq.learning.rule_files import located
from tui_dq.learning.time_limit import call_within

LARGEST_LOOKUP = 1e150  # Its square still fits in a float.
LONGEST_CALL_SECONDS = 2
# These reach memory without a check of the index, which only interpreted code then makes.
UNCHECKED = {"at", "value", "values", "Table", "Tables"}


class RuleError(InputError):
    """A user's rule failed in the middle of a run."""

    step = 0  # the step that it failed in, where that is known

    def at(self, step: int) -> "RuleError":
        error = RuleError(f"{self} (at step {step:,})")
        error.step = step
        return error


@dataclass(frozen=True, eq=False)
class Guarded:
    """Call it as the rule. `checked` is the same for the compiler, which needs all of `functions`."""

    frozen: FrozenFunction
    checked: LookUp
    identity: object  # equal for two rules only if they compile to the same code

    @property
    def functions(self) -> list[FunctionType]:
        functions: list[Any] = [*self.frozen.copies.values(), _checked, self.checked]
        return functions

    @property
    def is_cacheable(self) -> bool:
        """Whether its identity holds in other processes too."""
        return not self.frozen.unknown

    @property
    def obstacle(self) -> str:
        """Why it must not be compiled, if so."""
        unchecked = sorted(self.frozen.names & UNCHECKED)
        return f"it uses `{unchecked[0]}`, which checks no index" if unchecked else ""

    def __call__(self, tables: Tables, coin: int, *options: float) -> Lookup:
        function = self.frozen.function
        try:
            return _checked(_well_formed(call_within(LONGEST_CALL_SECONDS, function, tables, coin, *options)))
        except (Exception, SystemExit) as error:
            code = function.__code__
            raise RuleError(located(error, code.co_filename, code.co_firstlineno + 1)) from None


def _well_formed(lookup: Any) -> Lookup:
    if not isinstance(lookup, Lookup):
        raise InputError(f"The rule returned {type(lookup).__name__}. It must return a Lookup(...).")
    if not isinstance(lookup.updated, Table):
        raise InputError("`updated` must be one table's row, such as tables[coin].")
    if not isinstance(lookup.selected, int | np.integer):
        raise InputError("`selected` must be the number of an action, such as row.argmax().")
    if not isinstance(lookup.value, int | float | np.number | np.bool_) and np.ndim(lookup.value):
        raise InputError("`value` must be one number, such as row[best].")
    selector, evaluator = (_as_row(row, lookup.updated) for row in (lookup.selector, lookup.evaluator))
    return Lookup(lookup.updated, selector, lookup.selected, evaluator, lookup.value)


def _as_row(row: Any, like: Row) -> Row:
    if isinstance(row, Row):
        return row
    if isinstance(row, np.ndarray | list | tuple) and np.shape(row) == (len(like),):
        return Computed(like.tables, [float(value) for value in row])
    raise InputError(
        "`selector` and `evaluator` must be rows, such as tables[0] or tables.mean(), "
        "or arrays with a value for each action."
    )


def _checked(lookup: Lookup) -> Lookup:
    # Compiled, this also makes sure that all three are rows.
    if not 0 <= lookup.selected < min(lookup.selector.tables.actions, lookup.evaluator.tables.actions):
        raise IndexError("`selected` is no action of the cell")
    if not abs(lookup.value) <= LARGEST_LOOKUP:
        raise OverflowError("`value` has overflowed, or is not a number")
    selected = int(lookup.selected >> 0)  # A shift does not compile for a fraction, which int would round.
    return Lookup(lookup.updated, lookup.selector, selected, lookup.evaluator, float(lookup.value))


_guarded: dict[object, Guarded] = {}


def guarded(rule: Rule, options: tuple[float, ...]) -> Guarded:
    """The same object for as long as the rule's code, what it reads and its options' types are the same."""
    frozen = FrozenFunction(rule.look_up)
    if "random" in frozen.names:
        raise InputError("A rule cannot draw random numbers, or its run could not be replayed. Use the coin.")
    # The table below keeps the unknown objects alive, so their ids are never used again.
    identity = frozen.digest, *map(id, frozen.unknown), *(type(option).__name__ for option in options)
    # Where the code stands matters to messages, though not to compiled code.
    key = (
        identity,
        *((copy.__code__.co_filename, copy.__code__.co_firstlineno) for copy in frozen.copies.values()),
    )
    if key not in _guarded:
        look_up = frozen.function

        def checked(tables: Tables, coin: int, *options: float) -> Lookup:
            return _checked(look_up(tables, coin, *options))

        _guarded[key] = Guarded(frozen, checked, identity)
    return _guarded[key]
