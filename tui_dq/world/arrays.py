"""Helpers for arrays: rows of different lengths in one array, and arrays that callers cannot write to."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def offsets(counts: ArrayLike) -> NDArray[np.int32]:
    """From the length of each row, where each row begins, and where the last one ends."""
    return np.cumulative_sum(np.asarray(counts), dtype=np.int32, include_initial=True)


def row_numbers(first: NDArray[np.integer[Any]]) -> NDArray[np.int32]:
    """From the rows' offsets, the row that each item is in."""
    return np.repeat(np.arange(len(first) - 1, dtype=np.int32), np.diff(first))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written to. The array itself still can."""
    view = array.view()
    view.flags.writeable = False
    return view


class ReadOnlyArrays:
    """The arrays among its attributes, and in their tuples, are read-only. A copy's are too."""

    def __post_init__(self) -> None:
        """A dataclass calls this by itself, and another class at the end of `__init__`."""
        _protect(tuple(vars(self).values()))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _protect(tuple(state.values()))  # NumPy's copies are writeable.


def _protect(value: object) -> None:
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, tuple):
        for each in value:
            _protect(each)
