"""Numbers the rewards of an MDP and lays them out as flat arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.level.schema import RandomReward, Reward, choices, expected
from tui_dq.mdp.alias import alias_table
from tui_dq.mdp.dynamics import CHOICE, NORMAL, UNIFORM


class RewardTable:
    def __init__(self) -> None:
        self._numbers: dict[Reward, int] = {}

    def number(self, reward: Reward) -> int:
        return self._numbers.setdefault(reward, len(self._numbers))

    def means(self) -> NDArray[np.float64]:
        return np.array([expected(reward) for reward in self._numbers], np.float64)

    def arrays(self) -> dict[str, Any]:
        """The fields of `Dynamics` that describe rewards."""
        shapes, spreads, weighted = zip(*map(_parts, self._numbers), strict=True)
        table = alias_table([tuple(weight for _, weight in pairs) for pairs in weighted])
        values = np.array([value for pairs in weighted for value, _ in pairs], np.float64)
        return {
            "reward_shape": np.array(shapes, np.int32),
            "reward_spread": np.array(spreads, np.float64),
            "first_slot": table.first_slot,
            "slot_values": values[table.items],
            "slot_split": table.split,
        }


def _parts(reward: Reward) -> tuple[int, float, list[tuple[float, float]]]:
    """Its shape, its spread, and the values that any noise is added to, with their weights."""
    if not isinstance(reward, RandomReward):
        return CHOICE, 0.0, [(reward, 1.0)]
    if reward.mean is not None and reward.sd is not None:
        return NORMAL, reward.sd, [(reward.mean, 1.0)]
    if reward.low is not None and reward.high is not None:
        return UNIFORM, reward.high - reward.low, [(reward.low, 1.0)]
    return CHOICE, 0.0, choices(reward)
