"""Readies a user's rule to run: its answers are checked, its errors located and its code fingerprinted."""

import hashlib
import secrets
from dataclasses import dataclass
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tui_dq.errors import InputError
from tui_dq.learning.rows import Lookup, Row, Table, Tables
from tui_dq.learning.rule import LookUp, Rule
from tui_dq.learning.rule_files import located

LARGEST_LOOKUP = 1e150  # Its square still fits in a float.
STEADY_MODULES = ("math", "numpy", "tui_dq", "builtins")
# These reach memory without a check of the index, which only interpreted code then makes.
UNCHECKED = {"at", "value", "values", "Table", "Tables"}
THIS_PROCESS = secrets.token_hex(8)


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

    rule: Rule
    checked: LookUp
    functions: list[FunctionType]
    fingerprint: str
    is_lasting: (
        bool  # whether the fingerprint covers all that the rule reads, and so holds in other processes
    )
    obstacle: str  # why it must not be compiled, if so

    def __call__(self, tables: Tables, coin: int, *options: float) -> Lookup:
        code = self.functions[0].__code__
        try:
            return _checked(_well_formed(self.functions[0](tables, coin, *options)))
        except (Exception, SystemExit) as error:
            raise RuleError(located(error, code.co_filename, code.co_firstlineno + 1)) from None


def _well_formed(lookup: Any) -> Lookup:
    if not isinstance(lookup, Lookup):
        raise InputError(f"The rule returned {type(lookup).__name__}. It must return a Lookup(...).")
    if not isinstance(lookup.updated, Table):
        raise InputError("`updated` must be one table's row, such as tables[coin].")
    if not isinstance(lookup.selector, Row) or not isinstance(lookup.evaluator, Row):
        raise InputError("`selector` and `evaluator` must be rows, such as tables[0] or tables.mean().")
    if not isinstance(lookup.selected, int | np.integer):
        raise InputError("`selected` must be the number of an action, such as row.argmax().")
    return lookup


def _checked(lookup: Lookup) -> Lookup:
    if not 0 <= lookup.selected < len(lookup.updated):
        raise IndexError("`selected` is no action of the cell")
    if not abs(lookup.value) <= LARGEST_LOOKUP:
        raise OverflowError("`value` has overflowed, or is not a number")
    selected = int(lookup.selected >> 0)  # A shift does not compile for a fraction, which int would round.
    return Lookup(lookup.updated, lookup.selector, selected, lookup.evaluator, float(lookup.value))


_guarded: dict[tuple[object, ...], Guarded] = {}


def guarded(rule: Rule) -> Guarded:
    """The same object for as long as the rule's code, and all that it reads, stay the same."""
    snapshot = _Snapshot()
    look_up = snapshot.copy(rule.look_up)
    if "random" in snapshot.names:
        raise InputError("A rule cannot draw random numbers, or its run could not be replayed. Use the coin.")
    fingerprint = hashlib.sha256(repr(snapshot.parts).encode()).hexdigest()
    key = fingerprint, *snapshot.places
    if key not in _guarded:

        def checked(tables: Tables, coin: int, *options: float) -> Lookup:
            return _checked(look_up(tables, coin, *options))

        unchecked = sorted(snapshot.names & UNCHECKED)
        obstacle = f"it uses `{unchecked[0]}`, which checks no index" if unchecked else ""
        functions: list[Any] = [*snapshot.copies.values(), _checked, checked]
        _guarded[key] = Guarded(rule, checked, functions, fingerprint, snapshot.is_lasting, obstacle)
    return _guarded[key]


def _is_steady(module: str) -> bool:
    return module.partition(".")[0] in STEADY_MODULES


class _Snapshot:
    """Copies of a function and its helpers, with their globals frozen as Numba would freeze them."""

    def __init__(self) -> None:
        self.copies: dict[Any, FunctionType] = {}
        self.parts: list[object] = []
        self.places: list[object] = []  # They matter to messages, but not to compiled code.
        self.names: set[str] = set()
        self.is_lasting = True

    def copy(self, function: Any) -> FunctionType:
        if function not in self.copies:
            space = {"__name__": __name__, "__builtins__": function.__builtins__}
            copy = FunctionType(function.__code__, space, None, function.__defaults__, function.__closure__)
            copy.__kwdefaults__, self.copies[function] = function.__kwdefaults__, copy
            for name in (names := self._read(function.__code__)):
                if name in function.__globals__:
                    space[name] = value = self._note(function.__globals__[name])
                    if isinstance(value, ModuleType) and not _is_steady(value.__name__):
                        self._note(tuple(vars(value).get(each) for each in names))  # as in config.SHARE
            self._note((function.__defaults__, *(function.__kwdefaults__ or {}).items()))
            self._note(tuple(cell.cell_contents for cell in function.__closure__ or ()))
        return self.copies[function]

    def _read(self, code: CodeType) -> list[str]:
        """Note some code, and give the names in it."""
        self.parts += [code.co_code, code.co_names, code.co_varnames]
        self.places += [code.co_filename, *code.co_lines()]
        self.parts += [repr(each) for each in code.co_consts if not isinstance(each, CodeType)]
        names = [
            *code.co_names,
            *(name for each in code.co_consts if isinstance(each, CodeType) for name in self._read(each)),
        ]
        self.names.update(names)
        return names

    def _note(self, value: Any) -> Any:
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""
        owner = type(getattr(value, "__self__", value))
        if {"random", "_random"} & {*home.split("."), *owner.__module__.split(".")}:
            self.names.add("random")  # whatever name it goes by
        if isinstance(
            value, ModuleType | type | FunctionType | BuiltinFunctionType | np.ufunc
        ) and _is_steady(home):
            self.parts.append((home, value.__name__))
        elif isinstance(value, FunctionType):
            return self.copy(value)
        elif value is None or isinstance(value, int | float | str | np.generic):
            self.parts.append(repr(value))
        elif isinstance(value, np.ndarray) and value.dtype != object:
            self.parts += [value.dtype, value.shape, value.tobytes()]
            return value.copy()
        elif isinstance(value, tuple):
            for each in value:
                self._note(each)
        else:
            self.parts.append((THIS_PROCESS, id(value)))
            self.is_lasting = False
        return value
