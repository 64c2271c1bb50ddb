"""Keeps callers from writing to the arrays that worlds, runs and results go on using."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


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
