"""Hands the marked plain Python to Numba, with arrays as bare pointers and dataclasses as structs.

Memory safety rests on three things. The caller holds every array for as long as a kernel runs, since pointers
do not count as references. The engine's indices come from the MDP's own arrays, which are sound by
construction. A user's rule reaches memory only through `checked_at`: one that names an unchecked accessor is
not compiled, and its answer is checked before it is used.
"""

import dataclasses
import functools
import hashlib
import inspect
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir as llvm
from numba import njit, typeof, types
from numba.core import cgutils
from numba.core.typing.templates import CallableTemplate, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
)

from tui_dq.learning.jit.cache import CachedKernel
from tui_dq.support.compilable import DISPATCHERS, MARKED, Constant, view, window
from tui_dq.world.draws import unsigned

# The loop allocates nothing, so it can do without reference counts, which would cost more than the learning.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED = {**OPTIONS, "forceinline": True}
# By the name of a struct's method: the functions that it implements, and the operator and its direction.
FUNCTIONS: dict[str, list[Any]] = {
    "__len__": [len],
    "__neg__": [operator.neg],
    "checked_at": [operator.getitem],
    "max": [max, np.max, np.amax],
    "min": [min, np.min, np.amin],
}
OPERATORS = {
    f"__{prefix}{name}__": (getattr(operator, name), prefix == "r")
    for name in ("add", "sub", "mul", "truediv")
    for prefix in ("", "r")
}

_PACKAGE = Path(__file__).parents[2]
# Every file that has compilable code.
_SOURCES = [
    path
    for pattern in ("support/compilable.py", "world/*.py", "learning/**/*.py", "explaining/attribution.py")
    for path in sorted(_PACKAGE.glob(pattern))
]
# Numba notices changes only in the file of the function that it caches, so this goes into the kernel's name.
_ENGINE = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def is_disabled() -> bool:
    """Whether the user has turned Numba off, as NUMBA_DISABLE_JIT=1 does."""
    return bool(numba.config.DISABLE_JIT)


def cache_for(function: Callable[..., Any], identity: object) -> CachedKernel | None:
    """Where this variant of a function is cached, if any folder can be written to."""
    if is_disabled():
        return None
    try:
        folder = Path(njit(cache=True)(function).stats.cache_path)
    except RuntimeError:
        return None
    # These are all that would make Numba discard a cached file.
    stamp = numba.__version__, sys.version, Path(function.__code__.co_filename).stat().st_mtime_ns
    return CachedKernel(folder, _ENGINE, hashlib.sha256(repr((identity, stamp)).encode()).hexdigest()[:24])


def compile_with(
    function: Callable[..., Any],
    constants: dict[str, Any],
    example: tuple[Any, ...],
    cache: CachedKernel | None,
) -> Callable[..., Any]:
    """Compile `function` for arguments like `example`, with `constants` among its globals."""
    while DISPATCHERS:
        _register_dispatcher(*DISPATCHERS.pop())
    while MARKED:
        code = MARKED.pop()
        if isinstance(code, type):
            _register_struct(code)
        else:
            register_jitable(**INLINED)(code)
    copy = FunctionType(function.__code__, function.__globals__ | constants)
    signatures = [tuple(typeof(argument) for argument in example)]
    compiled: Callable[..., Any]
    if cache is not None:
        copy.__qualname__ = cache.name
        with suppress(OSError):  # The disk is full, or the folder has become read-only.
            if not cache.is_whole():
                cache.delete()
            compiled = njit(signatures, nogil=True, cache=True, **OPTIONS)(copy)
            cache.record_use()
            return compiled
    compiled = njit(signatures, nogil=True, **OPTIONS)(copy)
    return compiled


class _RecordPointer(types.Record):  # type: ignore[misc]
    """A record that stays in its array. Numba would copy one of its own into a tuple."""

    def __init__(self, record: Any) -> None:
        fields = [(name, {"type": each.type, "offset": each.offset}) for name, each in record.fields.items()]
        super().__init__(fields, record.size, record.aligned)
        self.name += "*"


@register_model(_RecordPointer)
class _RecordPointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, record: Any) -> None:
        super().__init__(manager, record, llvm.ArrayType(llvm.IntType(8), record.size).as_pointer())


def _viewed(kind: Any) -> Any:
    if not isinstance(kind, types.Array):
        return kind
    return _RecordPointer(kind.dtype) if isinstance(kind.dtype, types.Record) else types.CPointer(kind.dtype)


@intrinsic  # type: ignore[untyped-decorator]
def _view(typing_context: Any, arrays: Any, run: Any) -> Any:
    """A bare pointer is indexed with no test for a negative index."""
    result = types.BaseTuple.from_types([_viewed(kind) for kind in arrays], arrays.instance_class)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = []
        for kind, value in zip(arrays, cgutils.unpack_tuple(builder, arguments[0]), strict=True):
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                value = array.data
                if isinstance(kind.dtype, types.Record):
                    value = builder.gep(value, [arguments[1]])
                elif kind.ndim == 2:
                    row_length = builder.extract_value(array.shape, 1)
                    value = builder.gep(value, [builder.mul(arguments[1], row_length)])
            values.append(value)
        return context.make_tuple(builder, result, values)

    return result(arrays, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _offset(typing_context: Any, pointer: Any, first: Any) -> Any:
    return pointer(pointer, types.intp), lambda context, builder, _, values: builder.gep(
        values[0], values[1:]
    )


overload(view, jit_options=INLINED)(lambda arrays, run: lambda arrays, run: _view(arrays, run))
overload(window, jit_options=INLINED)(
    lambda values, first, length: lambda values, first, length: _offset(values, first)
)
overload(unsigned, jit_options=INLINED)(lambda number: lambda number: types.uint64(number))


def _register_dispatcher(dispatch: Any, if_number: Callable[..., Any], if_row: Callable[..., Any]) -> None:
    def implementation(first: Any, *rest: Any) -> Any:
        call = number if isinstance(first, types.Number | types.Boolean) else row
        return lambda first, *rest: call(first, *rest)

    number, row = (register_jitable(**INLINED)(each) for each in (if_number, if_row))
    overload(dispatch, jit_options=INLINED, strict=False)(implementation)


def _register_struct(cls: type) -> None:
    """Let compiled code build a dataclass, and use its fields, properties, methods and operators."""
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
    for name, attribute in inspect.getmembers(cls, lambda member: isinstance(member, property)):
        overload_attribute(Struct, name, jit_options=INLINED, strict=False)(implementation(attribute.fget))
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        for function in FUNCTIONS.get(name, ()):
            overload(function, jit_options=INLINED, strict=False)(implementation(method))
        if name in OPERATORS:
            _register_operator(Struct, method, *OPERATORS[name])
        if not name.startswith("_"):
            overload_method(Struct, name, jit_options=INLINED, strict=False)(implementation(method))


def _register_operator(struct: type, method: Callable[..., Any], function: Any, is_reflected: bool) -> None:
    call = register_jitable(**INLINED)(method)

    def implementation(left: Any, right: Any) -> Any:
        if is_reflected and isinstance(left, types.Number) and isinstance(right, struct):
            return lambda left, right: call(right, left)
        if not is_reflected and isinstance(left, struct):
            return lambda left, right: call(left, right)
        return None

    overload(function, jit_options=INLINED, strict=False)(implementation)


def _stored_as(field: dataclasses.Field[Any], kind: Any) -> Any:
    if field.type is Constant:
        return kind
    if field.type is int and isinstance(kind, types.Float):  # Plain Python would not round it either.
        raise TypeError(f"{field.name} must be a whole number")
    return types.intp if field.type is int and kind != types.uint64 else types.unliteral(kind)
