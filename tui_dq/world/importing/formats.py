"""What each tool's characters mean, and the dynamics that come with them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct, field

from tui_dq.world.level.schema import MAX_COUNT, MAX_MAGNITUDE

Values = dict[str, tuple[float, ...]]  # by parameter


class ImportParameter(NamedTuple):
    """A setting of the other tool that is read from a program beside the map."""

    default: tuple[float, ...]
    expected: str  # how an error describes a valid value
    allows: Callable[[float], bool]
    other_defaults: tuple[
        tuple[str, float], ...
    ] = ()  # (environment id, its default), if the program names it


class Format(Struct, frozen=True):
    title: str
    cells: dict[str, str]  # the level's character for each of the tool's cells, floor first
    legend: str
    settings: Callable[[Values], str]  # TOML, ending inside [tiles]
    parameters: dict[str, ImportParameter] = field(default_factory=dict)  # by the tool's name for each
    has_exits: bool = False  # Cells are words, and a number is an exit that pays it.

    def cells_of(self, row: str) -> list[str]:
        if not self.has_exits:
            return re.findall(r"[^\s,]", row)
        return [word.strip() for word in row.split(",")] if "," in row else row.split()


def _chance(default: float) -> ImportParameter:
    return ImportParameter((default,), "a number from 0 to 1, such as 0.5", lambda value: 0 <= value <= 1)


def _is_reward(value: float) -> bool:
    return abs(value) <= MAX_MAGNITUDE


def _reward(default: float) -> ImportParameter:
    return ImportParameter((default,), "a number, such as -0.1", _is_reward)


STEP_LIMIT = ImportParameter(
    (100,), "a whole number from 1", lambda value: 1 <= value <= MAX_COUNT and value.is_integer()
)
FROZEN_LAKE_PARAMETERS = {
    "is_slippery": ImportParameter((1,), "True or False", lambda value: value in (0, 1)),
    "success_rate": _chance(1 / 3),
    "reward_schedule": ImportParameter((1, 0, 0), "three numbers, such as (1, 0, 0)", _is_reward),
    "max_episode_steps": STEP_LIMIT._replace(other_defaults=(("FrozenLake8x8-v1", 200),)),
}
CS188_PARAMETERS = {
    "discount": _chance(0.9),
    "noise": _chance(0.2),
    "livingReward": _reward(0),
}
MUSHROOM_RL_PARAMETERS = {
    "prob": _chance(0.9),
    "pos_rew": _reward(1),
    "neg_rew": _reward(-1),
    "gamma": _chance(0.9),
    "horizon": STEP_LIMIT,
}


def _frozen_lake(values: Values) -> str:
    goal, hole, floor = values["reward_schedule"]
    # Counting in thirds gives exactly the 2 / 3 of the bundled lakes.
    slip = (3 - 3 * values["success_rate"][0]) / 3 if values["is_slippery"][0] else 0
    return f"""\
[world]
# The chance that a move goes to one of its sides: 2/3 with is_slippery=True, and 0 with False.
slip = {slip}
slip_to = "sides"
step_reward = {floor}
# FrozenLake-v1 allows 100 steps, and FrozenLake8x8-v1 allows 200.
max_steps = {values["max_episode_steps"][0]:.0f}

[learning]
# Gymnasium sets no discount. This is a usual choice.
gamma = 0.99

[tiles]
# The goal and the holes end the episode.
G = {{ reward = {goal} }}
H = {{ reward = {hole} }}
"""


def _cs188(values: Values) -> str:
    return f"""\
[world]
# The gridworld's noise and living reward.
slip = {values["noise"][0]}
slip_to = "sides"
step_reward = {values["livingReward"][0]}

[learning]
gamma = {values["discount"][0]}

[tiles]
# An exit has one action, which pays its number and ends the episode.
"""


def _mushroom_rl(values: Values) -> str:
    return f"""\
[world]
# A failed move stays put. This is 1 - prob.
slip = {1 - values["prob"][0]:.15g}
slip_to = "stay"
max_steps = {values["horizon"][0]:.0f}

[learning]
gamma = {values["gamma"][0]}

[tiles]
# The goal and the holes end the episode. These are pos_rew and neg_rew.
G = {{ reward = {values["pos_rew"][0]} }}
H = {{ reward = {values["neg_rew"][0]} }}
"""


FORMATS = {
    "frozenlake": Format(
        "Gymnasium's FrozenLake",
        {"F": ".", "S": "S", "H": "H", "G": "G"},
        "S, F, H or G",
        _frozen_lake,
        FROZEN_LAKE_PARAMETERS,
    ),
    "cs188": Format(
        "Berkeley's CS188 gridworld",
        {"_": ".", " ": ".", "#": "#", "S": "S"},
        "_, #, S or a number such as -0.5, with spaces between the cells",
        _cs188,
        CS188_PARAMETERS,
        has_exits=True,
    ),
    "mushroomrl": Format(
        "MushroomRL's grid world",
        {".": ".", "S": "S", "G": "G", "#": "#", "*": "H"},
        "S, G, ., # or *",
        _mushroom_rl,
        MUSHROOM_RL_PARAMETERS,
    ),
}
