"""Exact copies of arrays in less room. Much of a large table is untouched, and counts are small."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SMALL_BYTES = 2**16  # Packing less than this saves too little for its time.
SAMPLE = 255  # items that are read to guess the commonest
SPARSE_SHARE = 1 / 3  # If fewer items than this differ from the commonest, only they are kept.


class Packed:
    def __init__(self, array: NDArray[Any]) -> None:
        self._places: NDArray[Any] | None = None
        self._is_plain = array.nbytes <= SMALL_BYTES or array.dtype.names is not None
        if self._is_plain:
            self._kept = array.copy()
            return
        bits = _bits_of(array)
        sample = bits[np.linspace(0, len(bits) - 1, SAMPLE).astype(int)]
        self._commonest = np.sort(sample)[SAMPLE // 2]  # A value that most items have is their median.
        if np.mean(sample != self._commonest) < SPARSE_SHARE:
            self._places = _narrowed(np.flatnonzero(bits != self._commonest))
            bits = bits[self._places]
        self._kept = _narrowed(bits)

    @property
    def nbytes(self) -> int:
        return self._kept.nbytes + (0 if self._places is None else self._places.nbytes)

    def unpack_into(self, array: NDArray[Any]) -> None:
        if self._is_plain:
            array[:] = self._kept
        elif self._places is None:
            _bits_of(array)[:] = self._kept
        else:
            _bits_of(array).fill(self._commonest)
            _bits_of(array)[self._places] = self._kept


def _bits_of(array: NDArray[Any]) -> NDArray[Any]:
    """A flat view as whole numbers, in which −0.0 differs from 0.0 and a NaN equals itself."""
    return array.reshape(-1, copy=False).view(f"u{array.itemsize}")


def _narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    """A copy in the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
