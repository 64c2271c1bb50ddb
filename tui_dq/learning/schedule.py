"""α and ε as n grows.

`pow` is slow, and its last bit differs between machines. Square roots are exact everywhere, so
1/n^p is tabulated from them, and a short series reaches past the table.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import Flat, compilable
from tui_dq.level.rates import Rate

TABLE_SIZE = 2**15
FOLD_BITS = 5
FOLD = 2**FOLD_BITS


@lru_cache(maxsize=32)
def rate_table(rate: Rate) -> NDArray[np.float64]:
    """The rate for each n below TABLE_SIZE, or its one value if it is constant."""
    if rate.power == 0:
        return np.array([rate.first])
    root = np.maximum(np.arange(TABLE_SIZE, dtype=np.float64), 1)
    powers, power = np.ones(TABLE_SIZE), rate.power
    while power > 0:
        if power >= 1:
            powers, power = powers * root, power - 1
        else:
            root, power = np.sqrt(root), power * 2
    return rate.first / powers


@compilable
def rate_at(table: Flat, power: float, n: int) -> float:
    if power == 0:
        return float(table[0])
    if n < TABLE_SIZE:
        return float(table[n])
    rate: float = 1.0
    while n >= TABLE_SIZE:
        # n = FOLD × m × (1 + x) with x below 1/1000, and the series is that of (1 + x)^-power.
        rest = n & (FOLD - 1)
        x = rest / (n - rest)
        third = 1 - (power + 2) / 3 * x * (1 - (power + 3) / 4 * x)
        rate *= table[FOLD] * (1 - power * x * (1 - (power + 1) / 2 * x * third))
        n >>= FOLD_BITS
    return rate * float(table[n])
