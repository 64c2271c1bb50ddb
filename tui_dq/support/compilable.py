"""Marks the plain Python that also runs compiled, without importing the compiler.

`view`, `window` and `number_or_row` work differently when compiled: `tui_dq.learning.jit` defines that form.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np

Code = TypeVar("Code", bound=Callable[..., Any])
Arrays = TypeVar("Arrays", bound=tuple[Any, ...])

# In a marked dataclass, a number that is compiled in, so that loops over it unroll.
Constant: TypeAlias = Annotated[int, "constant"]
# A NumPy array while it is stored, and a memoryview or a bare pointer while it is stepped: see `view`.
Flat: TypeAlias = Any

MARKED: list[Callable[..., Any]] = []
DISPATCHERS: list[tuple[Callable[..., Any], Callable[..., Any], Callable[..., Any]]] = []


def compilable(code: Code) -> Code:
    """Let compiled code call this function, or build this dataclass. It is returned unchanged."""
    MARKED.append(code)
    return code


def number_or_row(if_number: Code, if_row: Callable[..., Any]) -> Code:
    """A function that calls one of these two, by what its first argument is."""

    def dispatch(first: Any, *rest: Any) -> Any:
        return (if_row if hasattr(first, "__len__") else if_number)(first, *rest)

    DISPATCHERS.append((dispatch, if_number, if_row))
    return dispatch  # type: ignore[return-value]


def dtype_of(fields: type) -> np.dtype[Any]:
    """A NumPy record with a class's annotated fields."""
    return np.dtype(list(fields.__annotations__.items()), align=True)


def view(arrays: Arrays, run: int) -> Arrays:
    """One run's part of a named tuple of arrays, ready for fast access. It shares their memory.

    An array of records gives that run's record, and one with two axes that run's row.
    """
    return type(arrays)(*(_view(field, run) if isinstance(field, np.ndarray) else field for field in arrays))


def _view(array: Any, run: int) -> Any:
    if array.dtype.names:
        return _structure(array.dtype).from_buffer(array, run * array.itemsize)
    return (array[run] if array.ndim == 2 else array).data


@cache
def _structure(dtype: np.dtype[Any]) -> Any:
    """A ctypes structure for a record. Its fields are Python numbers, and far faster than NumPy's."""
    return np.ctypeslib.as_ctypes_type(dtype)


def with_each(arrays: Arrays, change: Callable[[Any], Any]) -> Arrays:
    """A named tuple of arrays with each one changed. A field that is None stays so."""
    changed: list[Any] = [None if array is None else change(array) for array in arrays]
    return type(arrays)(*changed)


def window(values: Flat, first: int, length: int) -> Flat:
    """A slice of a viewed array. In Python it is a copy, which later writes do not change."""
    return values[first : first + length].tolist()
