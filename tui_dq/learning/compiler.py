"""Compiles the marked plain Python with Numba. No other module imports it, and none imports this at once.

Nothing here knows about learning. It gives Numba the two helpers whose compiled form differs from the
interpreted one, and makes each marked dataclass a struct that lives in registers.
"""

import dataclasses
import functools
import inspect
import operator
import re
import sys
import textwrap
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import njit, typeof, types
from numba.core import cgutils
from numba.core.typing.templates import CallableTemplate, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
)

from tui_dq.compilable import MARKED, Constant
from tui_dq.level.wording import printable
from tui_dq.world.draws import unsigned
from tui_dq.world.dynamics import opened

# The loop allocates nothing, so it can do without reference counts, which would cost more than the learning.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED = {**OPTIONS, "forceinline": True}
OPERATORS: dict[str, Any] = {"__len__": len, "__getitem__": operator.getitem, "max": max, "min": min}
_admitted: set[Callable[..., Any]] = set()


def compile_with(
    function: Callable[..., Any],
    constants: dict[str, Any],
    name: str,
    example: tuple[Any, ...],
    cache: bool = True,
) -> Callable[..., Any]:
    """Compile `function` for arguments like `example`, with `constants` among its globals.

    Numba's disk cache notices changes only in the function's own file, so `name`, which names the cached
    file, must change whenever anything that the function calls does.
    """
    while MARKED:
        code = MARKED.pop()
        if isinstance(code, type):
            _register_struct(code)
        else:
            register_jitable(**INLINED)(code)
    copy = _renamed(function, constants, name)
    signature = tuple(typeof(argument) for argument in example)
    try:
        compiled: Callable[..., Any] = njit([signature], nogil=True, cache=cache, **OPTIONS)(copy)
    except (RuntimeError, OSError):  # There is no folder that the cache may be written to.
        compiled = njit([signature], nogil=True, **OPTIONS)(copy)
    return compiled


def is_cached(function: Callable[..., Any], name: str) -> bool:
    """Whether `compile_with` would find this name on disk, and so be quick."""
    copy = _renamed(function, {}, name)
    try:
        return any(Path(njit(cache=True)(copy).stats.cache_path).glob(f"*.{copy.__qualname__}-*.nbc"))
    except RuntimeError:
        return False


def _renamed(function: Callable[..., Any], constants: dict[str, Any], name: str) -> FunctionType:
    """The name also takes in all else that would make Numba throw a cached file away."""
    copy = FunctionType(function.__code__, function.__globals__ | constants)
    stamp = numba.__version__, sys.version, Path(function.__code__.co_filename).stat().st_mtime_ns
    copy.__qualname__ = f"{name}_{zlib.crc32(repr(stamp).encode()):08x}"
    return copy


def admit(functions: Iterable[Callable[..., Any]]) -> None:
    """Let compiled code call a user's functions. They may make arrays, and fail where Python would."""
    for function in set(functions) - _admitted:
        register_jitable(**INLINED | {"_nrt": True, "error_model": "python", "boundscheck": True})(function)
        _admitted.add(function)


def in_brief(error: Exception, path: str) -> str:
    """What Numba could not compile, from its pages of explanation."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(Path(path).name)}", line (\d+)', text)
    causes = re.findall(r"Failed in nopython mode pipeline.*\n\s*(.+)", text) or text.splitlines()[:1]
    cause = textwrap.shorten(causes[-1] if causes else type(error).__name__, 100, placeholder="…")
    return printable(f"Numba cannot compile {f'line {lines[0]}' if lines else 'it'} ({cause})")


def _pointers(typing_context: Any, arrays: Any, lane: Any) -> Any:
    """`opened`, compiled: a bare pointer is indexed with no test for a negative index."""
    fields = [types.CPointer(field.dtype) if isinstance(field, types.Array) else field for field in arrays]
    result = types.BaseTuple.from_types(fields, arrays.instance_class)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = []
        for kind, value in zip(arrays, cgutils.unpack_tuple(builder, arguments[0]), strict=True):
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                value = array.data
                if kind.ndim == 2:
                    row_length = builder.extract_value(array.shape, 1)
                    value = builder.gep(value, [builder.mul(arguments[1], row_length)])
            values.append(value)
        return context.make_tuple(builder, result, values)

    return result(arrays, types.intp), generate


_open = intrinsic(_pointers)
overload(opened, jit_options=INLINED)(lambda arrays, lane: lambda arrays, lane: _open(arrays, lane))
overload(unsigned, jit_options=INLINED)(lambda number: lambda number: types.uint64(number))


def _register_struct(cls: type) -> None:
    fields = dataclasses.fields(cls)

    class Struct(types.Type):  # type: ignore[misc]
        def __init__(self, kinds: tuple[Any, ...]) -> None:
            self.members = [
                (field.name, _stored_as(field, kind)) for field, kind in zip(fields, kinds, strict=True)
            ]
            super().__init__(f"{cls.__name__}{self.members}")

    class Constructor(CallableTemplate):  # type: ignore[misc]
        prefer_literal = True

        def generic(self) -> Any:
            typer: Any = lambda *kinds: Struct(kinds)  # noqa: E731
            typer.pysig = inspect.signature(cls)
            return typer

    def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        struct = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        for (name, stored), given, value in zip(
            signature.return_type.members, signature.args, values, strict=True
        ):
            setattr(struct, name, context.cast(builder, value, given, stored))
        return struct._getvalue()

    def implementation(method: Callable[..., Any]) -> Any:
        return functools.wraps(method)(lambda self, *_, **__: method if isinstance(self, Struct) else None)

    register_model(Struct)(lambda manager, struct: models.StructModel(manager, struct, struct.members))
    infer_global(cls)(Constructor)
    lower_builtin(cls, types.VarArg(types.Any))(construct)
    for field in fields:
        make_attribute_wrapper(Struct, field.name, field.name)
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if name in OPERATORS:
            overload(OPERATORS[name], jit_options=INLINED, strict=False)(implementation(method))
        if not name.startswith("_"):
            overload_method(Struct, name, jit_options=INLINED, strict=False)(implementation(method))


def _stored_as(field: dataclasses.Field[Any], kind: Any) -> Any:
    if field.type is Constant:
        return kind
    if field.type is int and isinstance(kind, types.Float):  # Plain Python would not round it either.
        raise TypeError(f"{field.name} must be a whole number")
    return types.intp if field.type is int and kind != types.uint64 else types.unliteral(kind)
