"""Numbers the rewards of a level and lays them out as flat arrays."""

import math
from typing import Any

import numpy as np

from tui_dq.level.schema import RandomReward, Reward, choices, expected
from tui_dq.mdp.dynamics import CHOICE, NORMAL, UNIFORM


class RewardTable:
    def __init__(self) -> None:
        self._numbers: dict[Reward, int] = {}

    def number(self, reward: Reward) -> int:
        return self._numbers.setdefault(reward, len(self._numbers))

    def means(self) -> list[float]:
        return [expected(reward) for reward in self._numbers]

    def arrays(self) -> dict[str, Any]:
        """The fields of `Dynamics` that describe rewards."""
        shapes, spreads, slots, first_slot = [], [], [], [0]
        for reward in self._numbers:
            shape, spread, weighted = _layout(reward)
            shapes.append(shape)
            spreads.append(spread)
            slots += _even_slots(weighted)
            first_slot.append(len(slots))
        return {
            "reward_shape": np.array(shapes, np.int32),
            "reward_spread": np.array(spreads, np.float64),
            "first_slot": np.array(first_slot, np.int32),
            "slot_values": np.array([slot[:2] for slot in slots], np.float64).ravel(),
            "slot_split": np.array([round(slot[2] * 2**32) for slot in slots], np.int64),
        }


def _even_slots(weighted: list[tuple[float, float]]) -> list[tuple[float, float, float]]:
    """Pack choices into equally likely slots: two values and the first one's share (Walker's alias method).

    Drawing then takes neither a search nor a branch, however many choices there are.
    """
    total = math.fsum(weight for _, weight in weighted)
    sizes = [(value, weight / total * len(weighted)) for value, weight in weighted]
    small, large = [each for each in sizes if each[1] < 1], [each for each in sizes if each[1] >= 1]
    slots = []
    while small and large:
        (value, share), (filler, size) = small.pop(), large.pop()
        slots.append((value, filler, share))
        left = size - (1 - share)
        (small if left < 1 else large).append((filler, left))
    return slots + [(value, value, 1.0) for value, _ in small + large]


def _layout(reward: Reward) -> tuple[int, float, list[tuple[float, float]]]:
    if not isinstance(reward, RandomReward):
        return CHOICE, 0.0, [(reward, 1.0)]
    if reward.mean is not None and reward.sd is not None:
        return NORMAL, reward.sd, [(reward.mean, 1.0)]
    if reward.low is not None and reward.high is not None:
        return UNIFORM, reward.high - reward.low, [(reward.low, 1.0)]
    return CHOICE, 0.0, choices(reward)
