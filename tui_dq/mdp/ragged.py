"""Rows of different lengths, stored end to end in one array."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def offsets(counts: ArrayLike) -> NDArray[np.int32]:
    """From the length of each row, where each row begins, and where the last one ends."""
    return np.cumulative_sum(np.asarray(counts), dtype=np.int32, include_initial=True)


def row_numbers(first: NDArray[np.integer[Any]]) -> NDArray[np.int32]:
    """From the rows' offsets, the row that each item is in."""
    return np.repeat(np.arange(len(first) - 1, dtype=np.int32), np.diff(first))
