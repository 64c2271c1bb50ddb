"""Readies a user's rule to run: its answers are checked, its time is limited and its errors are located."""

import dis
import pickle
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from tui_dq.learning.rows import Computed, Lookup, Row, Table, Tables
from tui_dq.learning.rule import Rule, RuleFunction
from tui_dq.learning.user_rules.digest import Summary, nested_code, summary_of
from tui_dq.learning.user_rules.frozen import FrozenFunction
from tui_dq.learning.user_rules.origin import located
from tui_dq.learning.user_rules.time_limit import call_within
from tui_dq.support.compilable import compilable, number_or_row
from tui_dq.support.errors import InputError

LARGEST_LOOKUP = 1e150  # Its square still fits in a float.
LONGEST_CALL_SECONDS = 2
CHANCE_TOLERANCE = 1e-6
# These reach memory without a check of the index, which only interpreted code then makes.
UNCHECKED = {
    "at",
    "value",
    "values",
    "argmax_cache",
    "Table",
    "Tables",
    "learner_state",
    "dynamics",
    "rows_of",
    "coefficient",
}


class RuleError(InputError):
    """A user's rule failed in the middle of a run."""

    step = 0  # the step that it failed in, where that is known

    def at(self, step: int) -> "RuleError":
        error = RuleError(f"{self} (at step {step:,})")
        error.step = step
        return error


@dataclass(frozen=True, eq=False)
class Guarded:
    """A user's rule with its checks. Python calls this object, and compiled code calls `checked`."""

    frozen: FrozenFunction  # the copy that Python runs
    to_compile: FrozenFunction  # a copy that nothing can write to, so it stays as `identity` says
    checked: RuleFunction
    identity: object  # equal for two rules only if they compile to the same code

    @property
    def functions(self) -> list[FunctionType]:
        """All that the compiler must be told of."""
        functions: list[Any] = [*self.to_compile.copies.values(), self.checked]
        return functions

    @property
    def is_cacheable(self) -> bool:
        """Whether its identity holds in other processes too."""
        return not self.frozen.unknown

    @property
    def obstacle(self) -> str:
        """Why it must not be compiled, if so."""
        codes = (each for copy in self.frozen.copies.values() for each in nested_code(copy.__code__))
        unchecked = sorted({name for code in codes for name in code.co_names} & UNCHECKED)
        return f"it uses `{unchecked[0]}`, which checks no index" if unchecked else ""

    def __deepcopy__(self, memo: object) -> "Guarded":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """With the values as they were frozen, since the user's own may have changed."""
        import cloudpickle

        return _unpickled, (cloudpickle.dumps(self.frozen.function), self.frozen.summary)

    def __call__(self, tables: Tables, coin: int, *rest: Any) -> Lookup:
        function = self.frozen.function
        try:
            answer = call_within(LONGEST_CALL_SECONDS, function, tables, coin, *rest)
            return _checked(_well_formed(answer, tables), tables)
        except (Exception, SystemExit) as error:
            code = function.__code__
            raise RuleError(located(error, code.co_filename, code.co_firstlineno + 1)) from None


def _well_formed(lookup: Any, tables: Tables) -> Lookup:
    """The checks of types, which compiled code gets from the compiler."""
    if not isinstance(lookup, Lookup):
        raise InputError(f"The rule returned {type(lookup).__name__}. It must return a Lookup(...).")
    if not isinstance(lookup.updated, Table):
        raise InputError("`updated` must be one table's row, such as tables[coin].")
    if not isinstance(lookup.value, int | float | np.number | np.bool_) and np.ndim(lookup.value):
        raise InputError("`value` must be one number, such as row[best].")
    selector, evaluator = _as_row(lookup.selector, tables), _as_row(lookup.evaluator, tables)
    if selector is None or evaluator is None:
        raise InputError(
            "`selector` and `evaluator` must be rows, such as tables[0] or tables.mean(), "
            "or arrays with a value for each action."
        )
    is_action = isinstance(lookup.selected, int | np.integer)
    if (selected := lookup.selected if is_action else _as_row(lookup.selected, tables)) is None:
        raise InputError(
            "`selected` must be the number of an action, such as row.argmax(), or a chance for each action."
        )
    return Lookup(lookup.updated, selector, selected, evaluator, lookup.value)


def _as_row(row: Any, tables: Tables) -> Row | None:
    if isinstance(row, Row):
        return row
    if isinstance(row, np.ndarray | list | tuple) and np.shape(row) == (tables.actions,):
        return Computed(tables, [float(value) for value in row])
    return None


def _checked_action(action: Any, actions: int) -> Any:
    if not 0 <= action < actions:
        raise IndexError("`selected` is no action of the cell")
    return int(action >> 0)  # A shift does not compile for a fraction, which int would round.


def _checked_chances(chances: Row, actions: int) -> Row:
    total, lowest = 0.0, 0.0
    for action in range(len(chances)):
        total, lowest = total + chances.at(action), min(lowest, chances.at(action))
    if len(chances) != actions or lowest < 0 or not abs(total - 1) < CHANCE_TOLERANCE:
        raise ValueError("the chances in `selected` must add up to 1 over the next cell's actions")
    return chances


_checked_selection = number_or_row(_checked_action, _checked_chances)


@compilable
def _checked(lookup: Lookup, tables: Tables) -> Lookup:
    """The checks of values, which compiled code makes too."""
    if lookup.selector.tables.actions != tables.actions or lookup.evaluator.tables.actions != tables.actions:
        raise IndexError("`selector` and `evaluator` must have a value for each action of the next cell")
    selected = _checked_selection(lookup.selected, tables.actions)
    if not abs(float(lookup.value)) <= LARGEST_LOOKUP:
        raise OverflowError("`value` has overflowed, or is not a number")
    updated = tables[lookup.updated.index]
    return Lookup(updated, lookup.selector, selected, lookup.evaluator, float(lookup.value))


def _in_place_of_draws(rule: Rule, frozen: FrozenFunction) -> str:
    """Advice for each purpose that the code shows signs of drawing for, or for all if it shows none."""
    codes = [copy.__code__ for copy in frozen.copies.values()]
    names = frozen.names.union(*(code.co_varnames for code in codes))
    has_epsilon = any("eps" in name.lower() for name in names) or any(
        isinstance(each, float) and 0.001 <= each < 0.5 for code in codes for each in code.co_consts
    )
    signs = {
        "To break a tie, use row.argmax(), which does so at random.": bool(names & {"max", "amax"}),
        "For a′, use transition.next_action: the action that the learner will really take.": has_epsilon,
    }
    if rule.tables > 1:
        signs["To choose a table, use the coin that the rule is given."] = _ignores_coin(frozen.function)
    return " ".join([advice for advice, is_shown in signs.items() if is_shown] or signs)


def _ignores_coin(function: FunctionType) -> bool:
    """Whether it never reads its second parameter, or assigns to it."""
    coin = function.__code__.co_varnames[1:2]
    uses = [
        each.opname
        for each in dis.get_instructions(function)
        if each.opname.startswith(("LOAD_FAST", "LOAD_DEREF", "STORE_FAST", "STORE_DEREF"))
        # From Python 3.13 on, one instruction may name two variables.
        and set(coin) & set(each.argval if isinstance(each.argval, tuple) else [each.argval])
    ]
    return not uses or "STORE_FAST" in uses or "STORE_DEREF" in uses


_guarded: dict[object, Guarded] = {}


def guarded(rule: Rule) -> Guarded:
    """The same object for as long as the rule's code, and all that it reads, stay the same."""
    summary = summary_of(rule.look_up)
    if "random" in summary.names:
        advice = _in_place_of_draws(rule, FrozenFunction(rule.look_up, summary))
        raise InputError(f"A rule cannot draw random numbers, or its run could not be replayed. {advice}")
    return _guard(rule.look_up, summary)


def _unpickled(function: bytes, summary: Summary) -> Guarded:
    return _guard(pickle.loads(function), summary)


def _guard(function: RuleFunction, summary: Summary) -> Guarded:
    frozen = FrozenFunction(function, summary)
    # The table below keeps the unknown objects alive, so the ids in a fingerprint are never used again.
    identity = frozen.fingerprint, summary.digest
    # Where the code stands matters to messages, though not to compiled code.
    key = (
        identity,
        *((copy.__code__.co_filename, copy.__code__.co_firstlineno) for copy in frozen.copies.values()),
    )
    if key not in _guarded:
        to_compile = FrozenFunction(frozen.function, summary, is_read_only=True)
        look_up = to_compile.function

        def checked(tables: Tables, coin: int, *rest: Any) -> Lookup:
            return _checked(look_up(tables, coin, *rest), tables)

        _guarded[key] = Guarded(frozen, to_compile, checked, identity)
    return _guarded[key]
