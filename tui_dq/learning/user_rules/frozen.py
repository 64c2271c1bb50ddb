"""Copies a user's function with its helpers, and freezes the variables that they read, as Numba would."""

import hashlib
import inspect
import linecache
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tui_dq.learning.user_rules.origin import is_library

STEADY_PACKAGES = ("math", "numpy", "tui_dq", "builtins")  # Nothing in these changes between two runs.


def left_to_right_sum(values: Iterable[Any], start: Any = 0) -> Any:
    """`sum` for rules. From Python 3.12 on the built-in one corrects its rounding, and Numba's does not."""
    total = start
    for value in values:
        total = total + value
    return total


class FrozenFunction:
    def __init__(self, function: Any) -> None:
        self.copies: dict[Any, FunctionType] = {}  # of the function and its helpers
        self.names: set[str] = set()  # the globals and attributes that they use
        self.unknown: list[Any] = []  # what they read that the digest does not cover
        self._texts: list[object] = []
        # By the id of the original, so that the copies share whatever the originals do.
        self._globals: dict[int, dict[str, Any]] = {}
        self._cells: dict[int, CellType] = {}
        self._modules: dict[int, ModuleType] = {}
        self.function = self._copy(function)
        # Of their source and of the values that they read.
        self.digest = hashlib.sha256(repr(self._texts).encode()).hexdigest()

    def _copy(self, function: Any) -> FunctionType:
        if function in self.copies:
            return self.copies[function]
        code, closure = function.__code__, function.__closure__ or ()
        space = self._globals.setdefault(
            id(function.__globals__), {"__name__": __name__, "__builtins__": function.__builtins__}
        )
        cells = tuple(self._cells.setdefault(id(cell), CellType()) for cell in closure)
        copy = self.copies[function] = FunctionType(code, space, None, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        if source := _source_of(code, code.co_filename):
            self._texts.append(source)
        else:
            self.unknown.append(code)
        names = [name for each in _nested(code) for name in each.co_names]
        self.names.update(names)
        for name in names:
            if name in function.__globals__:
                space[name] = self._freeze(function.__globals__[name], names)
            elif name == "sum":
                space[name] = self.copies[sum] = left_to_right_sum  # type: ignore[assignment]
        self._freeze((function.__defaults__, *(function.__kwdefaults__ or {}).items()), names)
        self._texts.append((len(closure), ()))  # as for a tuple; saved runs hold the digest
        for original, cell in zip(closure, cells, strict=True):
            if original != CellType():  # A variable that has not been set has an empty cell.
                cell.cell_contents = self._freeze(original.cell_contents, names)
        return copy

    def _freeze(self, value: Any, names: list[str]) -> Any:
        """Add a value to the digest, and return what the copy should see in its place."""
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""
        owner = type(getattr(value, "__self__", value))
        if {"random", "_random"} & {*home.split("."), *owner.__module__.split(".")}:
            self.names.add("random")  # whatever name it goes by
        package = home.partition(".")[0]
        if package in STEADY_PACKAGES and (isinstance(value, ModuleType) or _is_code(value)):
            self._texts.append((package, value.__name__))
        elif isinstance(value, ModuleType):
            return self._freeze_module(value, names)
        elif isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            return self._copy(value)
        elif value is None or isinstance(value, int | float | str | np.generic):
            self._texts.append(repr(value))
        elif isinstance(value, np.ndarray) and value.dtype != object:
            self._texts.append((value.dtype.str, value.shape, value.tobytes()))
            return value.copy()
        elif isinstance(value, tuple):
            self._texts.append((len(value), getattr(value, "_fields", ())))
            for each in value:
                self._freeze(each, names)
        else:
            self.unknown.append(value)
        return value

    def _freeze_module(self, module: ModuleType, names: list[str]) -> ModuleType:
        """For `config.SHARE` and `helpers.mix(...)`."""
        if id(module) not in self._modules:
            self._modules[id(module)] = ModuleType(module.__name__)
            vars(self._modules[id(module)]).update(vars(module))
        frozen = self._modules[id(module)]
        for name in dict.fromkeys(names):
            if name in vars(module):
                # Without its own name, so that modules which import each other come to an end.
                others = [each for each in names if each != name]
                vars(frozen)[name] = self._freeze(vars(module)[name], others)
        return frozen


def _is_code(value: Any) -> bool:
    """Not a function of the user's that `functools.partial` or `np.vectorize` wraps."""
    kinds = type | FunctionType | BuiltinFunctionType | np.ufunc | type(np.max)
    return isinstance(value, kinds)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


@lru_cache(maxsize=256)
def _source_of(code: CodeType, file: str) -> str:
    """A function's text, if it is certain to be the text that the function was made from."""
    if code.co_name == "<lambda>":  # One line may hold several.
        return ""
    try:
        source = inspect.getsource(code)
        with warnings.catch_warnings(action="ignore"):
            module = compile("".join(linecache.getlines(file)), file, "exec", dont_inherit=True)
    except (OSError, SyntaxError):
        return ""
    return source if code in _nested(module) else ""  # The file may have been edited since it was run.
