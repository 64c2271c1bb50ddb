"""Copies a user's function with its helpers and the values that they read, so later changes miss the copy."""

import array
import copy
import dis
import hashlib
import inspect
import sys
from collections.abc import Iterable
from functools import partial
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from tui_dq.learning.user_rules.digest import Summary, home_of, is_filled, is_steady, nested_code, source_of
from tui_dq.learning.user_rules.origin import is_library, is_users

SCALARS = (type(None), bool, int, float, str)
# The methods and instructions by which code fills a list, a set or a dict.
WRITES = {"append", "extend", "insert", "add", "update", "setdefault", "STORE_SUBSCR", "STORE_ATTR"}


def left_to_right_sum(values: Iterable[Any], start: Any = 0) -> Any:
    """`sum` for rules. From Python 3.12 on the built-in one corrects its rounding, and Numba's does not."""
    total = start
    for value in values:
        total = total + value
    return total


class FrozenFunction:
    def __init__(self, function: Any, summary: Summary, is_read_only: bool = False) -> None:
        """`summary` is that of the user's own function. `is_read_only` is for the copy's arrays."""
        self.summary, self._is_read_only = summary, is_read_only
        self.digest, self.names = summary
        self._words: set[str] = set()  # the names, strings and instructions in all the code
        known = -1
        # A helper that is found late may read more of a module that was copied early.
        while known < len(self._words):
            known = len(self._words)
            self.copies: dict[Any, FunctionType] = {}  # of the function and its helpers
            self.unknown: list[Any] = []  # what they read that another process could not recognise
            self._texts: list[object] = []
            # By the id of the original, so that the copies share whatever the originals do.
            self._globals: dict[int, dict[str, Any]] = {}
            self._cells: dict[int, CellType] = {}
            self._objects: dict[int, Any] = {}
            self._originals: list[Any] = []  # Held, so that no id is used again.
            self.function = self._copy(function)
        # Equal for two copies only if their code and values are. Unlike the digest, it is never saved.
        self.fingerprint = hashlib.sha256(repr(self._texts).encode()).hexdigest()

    def _copy(self, function: Any) -> FunctionType:
        code, closure = function.__code__, function.__closure__ or ()
        space = self._globals.setdefault(
            id(function.__globals__), {"__name__": __name__, "__builtins__": function.__builtins__}
        )
        cells = tuple(self._cells.setdefault(id(cell), CellType()) for cell in closure)
        frozen = FunctionType(code, space, None, None, cells)
        self.copies[function] = self._objects[id(function)] = frozen
        if source := source_of(code, code.co_filename):
            self._texts.append(source)
        else:
            self._note_unknown(code)
        for each in nested_code(code):
            self._words.update(each.co_names, (text for text in each.co_consts if isinstance(text, str)))
            self._words.update(instruction.opname for instruction in dis.get_instructions(each))
        visible = {"sum": left_to_right_sum} | function.__globals__
        names = (name for each in nested_code(code) for name in each.co_names)
        space.update(self._freeze_each({name: visible[name] for name in names if name in visible}))
        frozen.__defaults__ = self._freeze(function.__defaults__)
        frozen.__kwdefaults__ = self._freeze_each(function.__kwdefaults__ or {})
        for original, cell in zip(closure, cells, strict=True):
            self._texts.append(is_filled(original))
            if is_filled(original):
                cell.cell_contents = self._freeze(original.cell_contents)
        return frozen

    def _freeze_each(self, named: dict[str, Any]) -> dict[str, Any]:
        self._texts.append(list(named))
        return {name: self._freeze(value) for name, value in named.items()}

    def _freeze(self, value: Any) -> Any:
        """Add a value to the fingerprint, and return what the copy should see in its place."""
        if type(value) in SCALARS:
            self._texts.append(repr(value))
            if isinstance(value, str):
                self._words.add(value)  # It may be given to getattr.
        elif isinstance(value, np.number | np.bool_):
            self._texts.append((value.dtype.str, value.tobytes()))
        elif value is left_to_right_sum:
            self._texts.append(value.__name__)
            self.copies[value] = value  # type: ignore[assignment]
        elif is_steady(value) and home_of(value) != __name__:  # Copies have this module as their home.
            self._texts.append((home_of(value), value.__name__))
        elif type(value) is tuple or (isinstance(value, tuple) and hasattr(value, "_fields")):
            self._texts.append((len(value), getattr(value, "_fields", ())))
            if _has_own_methods(type(value)):
                self._note_unknown(type(value))
            return tuple.__new__(type(value), [self._freeze(each) for each in value])
        elif id(value) in self._objects:
            self._texts.append(("again", list(self._objects).index(id(value))))
            return self._objects[id(value)]
        else:
            self._originals.append(value)
            self._objects[id(value)] = value  # for one that holds itself
            frozen = self._objects[id(value)] = self._freeze_object(value)
            return frozen
        return value

    def _freeze_object(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            return self._copy(value)
        if isinstance(value, ModuleType):
            return self._freeze_module(value)
        if isinstance(value, np.ndarray | np.void) and not value.dtype.hasobject:
            self._texts.append((type(value).__name__, value.dtype.descr, value.shape, value.tobytes()))
            if isinstance(value, np.ma.MaskedArray):
                self._texts.append(np.ma.getmaskarray(value).tobytes())
            frozen = value.copy()
            if self._is_read_only and isinstance(frozen, np.ndarray):
                frozen.flags.writeable = False
            return frozen
        # Numba compiles few of the rest, and none is cached.
        kind = type(value)
        self._note_unknown(kind)
        if kind is partial:
            function, arguments = self._freeze((value.func, value.args))
            return partial(function, *arguments, **self._freeze_each(value.keywords))
        if kind in (bytearray, array.array):
            self._texts.append(repr(value))
            return copy.copy(value)
        # What the code may write to stays shared, so that a user who logs to a list finds it filled.
        if not self._words & WRITES:
            if kind in (list, set):
                return kind(self._freeze(tuple(value)))
            if kind is dict:
                return dict(self._freeze(tuple(value.items())))
            if kind is SimpleNamespace or (_is_plain_class(kind) and hasattr(value, "__dict__")):
                instance = copy.copy(value)
                vars(instance).update(self._freeze_each(_class_data(kind) | vars(value)))
                return instance
            if _is_plain_class(value) and _class_data(value) and "isinstance" not in self._words:
                self._note_unknown(value)
                data = self._freeze_each(_class_data(value))
                return type(value.__name__, (value,), data | {"__module__": value.__module__})
        self._note_unknown(value)
        return value

    def _freeze_module(self, module: ModuleType) -> ModuleType:
        """For `config.SHARE` and `helpers.mix(...)`. Its own name would make pickle import the original."""
        frozen = self._objects[id(module)] = ModuleType(f"<{module.__name__.strip('<>')}>")
        names = vars(module) if self._words & {"getattr", "vars"} else sorted(self._words)
        read = [name for name in names if not name.startswith("__") and hasattr(module, name)]
        vars(frozen).update(self._freeze_each({name: getattr(module, name) for name in read}))
        return frozen

    def _note_unknown(self, value: Any) -> None:
        self.unknown.append(value)
        self._texts.append(("object", id(value)))


def _has_own_methods(kind: type) -> bool:
    """Whether a user has added code to a named tuple's class."""
    members = (inspect.getattr_static(kind, name) for name in dir(kind) if not name.startswith("_"))
    return any(isinstance(each, FunctionType | property | staticmethod | classmethod) for each in members)


def _is_plain_class(value: Any) -> bool:
    """A class of the user's, with no metaclass and no base from elsewhere."""
    if type(value) is not type or value is object:
        return False
    homes = [each.__module__ for each in value.__mro__[:-1]]
    files = [getattr(sys.modules.get(home), "__file__", None) or "" for home in homes]
    return all(is_users(file) for file in files) and not set(homes) & set(sys.stdlib_module_names)


def _class_data(kind: type) -> dict[str, Any]:
    """A class's attributes, apart from its methods and properties."""
    members = {name: inspect.getattr_static(kind, name) for name in dir(kind) if not name.startswith("__")}
    return {name: each for name, each in members.items() if not hasattr(type(each), "__get__")}
