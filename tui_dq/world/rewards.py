"""Numbers the rewards of a level and lays them out as flat arrays."""

from itertools import accumulate
from typing import Any

import numpy as np

from tui_dq.level.schema import RandomReward, Reward, choices, expected
from tui_dq.world.dynamics import CHOICE, NORMAL, UNIFORM


class RewardTable:
    def __init__(self) -> None:
        self._numbers: dict[Reward, int] = {}

    def number(self, reward: Reward) -> int:
        return self._numbers.setdefault(reward, len(self._numbers))

    def means(self) -> list[float]:
        return [expected(reward) for reward in self._numbers]

    def arrays(self) -> dict[str, Any]:
        """The fields of `Dynamics` that describe rewards."""
        shapes, spreads, values, below, first_value = [], [], [], [], [0]
        for reward in self._numbers:
            shape, spread, weighted = _layout(reward)
            totals = list(accumulate((weight for _, weight in weighted), initial=0.0))
            shapes.append(shape)
            spreads.append(spread)
            values += [value for value, _ in weighted]
            below += [total / totals[-1] for total in totals[:-1]]
            first_value.append(len(values))
        return {
            "reward_shape": np.array(shapes, np.int32),
            "reward_spread": np.array(spreads, np.float64),
            "first_value": np.array(first_value, np.int32),
            "values": np.array(values, np.float64),
            "chance_below": np.array(below, np.float64),
        }


def _layout(reward: Reward) -> tuple[int, float, list[tuple[float, float]]]:
    if not isinstance(reward, RandomReward):
        return CHOICE, 0.0, [(reward, 1.0)]
    if reward.mean is not None and reward.sd is not None:
        return NORMAL, reward.sd, [(reward.mean, 1.0)]
    if reward.low is not None and reward.high is not None:
        return UNIFORM, reward.high - reward.low, [(reward.low, 1.0)]
    return CHOICE, 0.0, choices(reward)
