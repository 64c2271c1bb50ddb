"""Lets a rule treat rows and tables as NumPy arrays. This part of a rule runs only uncompiled."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

WHOLE_NUMBER = int | np.integer  # Built once: every `row[action]` tests for it.


def _unwrapped(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrapped, value))
    return np.asarray(value) if isinstance(value, ArrayLike) else value


def _on_the_array(method: str) -> Callable[..., Any]:
    return lambda self, *arguments: getattr(np.asarray(self), method)(*map(_unwrapped, arguments))


class ArrayLike:
    """A sequence that passes any operation it lacks on to a NumPy copy of itself."""

    __slots__ = ()
    __array_priority__ = 1  # so that a NumPy number times a row is a row, as it is when compiled

    def __len__(self) -> int:
        raise NotImplementedError

    def checked_at(self, index: int) -> Any:
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, WHOLE_NUMBER):
            return self.checked_at(int(index))
        if isinstance(index, float):
            raise IndexError(
                f"{index:g} is a value, not an index. max() gives a value, and argmax() its action"
            )
        return np.asarray(self)[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array([self.checked_at(index) for index in range(len(self))], dtype)

    def __str__(self) -> str:
        return str(np.asarray(self))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return function(*_unwrapped(arguments), **{name: _unwrapped(each) for name, each in options.items()})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(np.asarray(self), name)

    __eq__, __ne__ = _on_the_array("__eq__"), _on_the_array("__ne__")
    __lt__, __le__ = _on_the_array("__lt__"), _on_the_array("__le__")
    __gt__, __ge__ = _on_the_array("__gt__"), _on_the_array("__ge__")
    __abs__, __pow__ = _on_the_array("__abs__"), _on_the_array("__pow__")
    __matmul__, __rmatmul__ = _on_the_array("__matmul__"), _on_the_array("__rmatmul__")
