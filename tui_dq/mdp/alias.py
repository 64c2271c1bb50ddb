"""Weighted choices, drawn in constant time by Walker's alias method.

A choice among n items is stored as n equally likely *slots*. A slot holds two items, and the first one's
share of it. Rewards and outcomes are both drawn this way.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.compilable import compilable
from tui_dq.mdp.draws import bits
from tui_dq.mdp.ragged import offsets, row_numbers


class AliasTable(NamedTuple):
    first_slot: NDArray[np.int32]  # by choice, and one past the last
    items: NDArray[np.int32]  # two for each slot, numbered through the items of all the choices
    split: NDArray[np.int64]  # by slot: the first item's share of it, out of 2^32


def alias_table(choices: Sequence[tuple[float, ...]]) -> AliasTable:
    """The slots of several choices, each given as the weights of its items."""
    slots_of = {weights: _slots(weights) for weights in set(choices)}
    slots = np.concatenate([np.empty((0, 3)), *(slots_of[weights] for weights in choices)])
    first_slot = offsets([len(weights) for weights in choices])
    items = slots[:, :2].astype(np.int32) + first_slot[row_numbers(first_slot), None]
    return AliasTable(first_slot, items.ravel(), np.rint(slots[:, 2] * 2**32).astype(np.int64))


def _slots(weights: tuple[float, ...]) -> NDArray[np.float64]:
    """A row for each slot: its two items and the first one's share. Saved runs depend on their order."""
    total = math.fsum(weights)
    sizes = [(item, weight / total * len(weights)) for item, weight in enumerate(weights)]
    small, large = [each for each in sizes if each[1] < 1], [each for each in sizes if each[1] >= 1]
    slots = []
    while small and large:
        (item, share), (alias, size) = small.pop(), large.pop()
        slots.append((item, alias, share))
        left = size - (1 - share)
        (small if left < 1 else large).append((alias, left))
    return np.array(slots + [(item, item, 1.0) for item, _ in small + large])


@compilable
def draw_alias(first_slot: Any, split: Any, choice: int, draws: int, purpose: int) -> int:
    """Draw from one choice. The result is an index into the table's `items`."""
    first, count = first_slot[choice], first_slot[choice + 1] - first_slot[choice]
    scaled = bits(draws, purpose) * count if count > 1 else 0
    slot = first + (scaled >> 32)
    index: int = 2 * slot + ((scaled & 0xFFFFFFFF) >= split[slot])
    return index
