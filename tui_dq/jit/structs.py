"""The compiled forms of our data: bare pointers for arrays, and structs in registers for dataclasses."""

import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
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

from tui_dq.compilable import Constant, view
from tui_dq.learning.rows import value_of
from tui_dq.mdp.draws import unsigned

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


def _pointers(typing_context: Any, arrays: Any, lane: Any) -> Any:
    """`view`, compiled: a bare pointer is indexed with no test for a negative index."""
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
overload(view, jit_options=INLINED)(lambda arrays, lane: lambda arrays, lane: _open(arrays, lane))
overload(unsigned, jit_options=INLINED)(lambda number: lambda number: types.uint64(number))


@overload(value_of, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _value_of(operand: Any, action: Any) -> Any:
    if isinstance(operand, types.Number | types.Boolean):
        return lambda operand, action: float(operand)
    return lambda operand, action: operand.at(action)


def register_struct(cls: type) -> None:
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
