"""The digest of a rule that saved runs hold. It is part of their format, so it must never change."""

import hashlib
import inspect
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from tui_dq.learning.user_rules.origin import is_library

STEADY_PACKAGES = ("math", "numpy", "tui_dq", "builtins")  # Nothing in these changes between two runs.


class Summary(NamedTuple):
    digest: str  # of the source of a function and its helpers, and of the constants that they read
    names: frozenset[str]  # the globals and attributes that they use


def summary_of(function: Any) -> Summary:
    texts: list[object] = []
    used: set[str] = set()
    seen = set()

    def add_function(function: Any) -> None:
        if function in seen:
            return
        seen.add(function)
        code, closure = function.__code__, function.__closure__ or ()
        if source := source_of(code, code.co_filename):
            texts.append(source)
        names = [name for each in nested_code(code) for name in each.co_names]
        used.update(names)
        for name in names:
            if name in function.__globals__:
                add(function.__globals__[name], names)
        add((function.__defaults__, *(function.__kwdefaults__ or {}).items()), names)
        texts.append((len(closure), ()))
        for cell in closure:
            if is_filled(cell):
                add(cell.cell_contents, names)

    def add(value: Any, names: list[str]) -> None:
        owner = type(getattr(value, "__self__", value))
        if {"random", "_random"} & {*home_of(value).split("."), *owner.__module__.split(".")}:
            used.add("random")  # whatever name it goes by
        if is_steady(value):
            texts.append((home_of(value).partition(".")[0], value.__name__))
        elif isinstance(value, ModuleType):
            for name in dict.fromkeys(names):
                if name in vars(value):
                    # Without its own name, so that modules which import each other come to an end.
                    add(vars(value)[name], [each for each in names if each != name])
        elif isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            add_function(value)
        elif value is None or isinstance(value, int | float | str | np.generic):
            texts.append(repr(value))
        elif isinstance(value, np.ndarray) and value.dtype != object:
            texts.append((value.dtype.str, value.shape, value.tobytes()))
        elif isinstance(value, tuple):
            texts.append((len(value), getattr(value, "_fields", ())))
            for each in value:
                add(each, names)

    add_function(function)
    return Summary(hashlib.sha256(repr(texts).encode()).hexdigest(), frozenset(used))


def home_of(value: Any) -> str:
    """The name of the module that it is, or comes from."""
    return value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""


def is_steady(value: Any) -> bool:
    """Whether it is code of a steady package, and not a user's function that `np.vectorize` wraps."""
    kinds = ModuleType | type | FunctionType | BuiltinFunctionType | np.ufunc | type(np.max)
    return isinstance(value, kinds) and home_of(value).partition(".")[0] in STEADY_PACKAGES


def is_filled(cell: CellType) -> bool:
    """A variable that has not been set has an empty cell."""
    return cell != CellType()


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@lru_cache(maxsize=256)
def source_of(code: CodeType, file: str) -> str:
    """A function's text, if it is certain to be the text that the function was made from."""
    if code.co_name == "<lambda>":  # One line may hold several.
        return ""
    try:
        source = inspect.getsource(code)
        with warnings.catch_warnings(action="ignore"):
            module = compile("".join(linecache.getlines(file)), file, "exec", dont_inherit=True)
    except (OSError, SyntaxError):
        return ""
    return source if code in nested_code(module) else ""  # The file may have been edited since it was run.
