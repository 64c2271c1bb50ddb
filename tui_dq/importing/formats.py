"""What each tool's characters mean, and the dynamics that come with them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    title: str
    cells: dict[str, str]  # the level's character for each of the tool's cells, floor first
    legend: str
    settings: str  # TOML, ending inside [tiles]
    has_exits: bool = False  # Cells are words, and a number is an exit that pays it.


FROZEN_LAKE = """\
[world]
# As with is_slippery=True: a move goes ahead or to either side, a third of the time each.
slip = 0.6666666666666666
slip_to = "sides"
# FrozenLake-v1's limit. FrozenLake8x8-v1 allows 200.
max_steps = 100

[learning]
# Gymnasium sets no discount. This is a usual choice.
gamma = 0.99

[tiles]
# The goal and the holes end the episode.
G = { reward = 1 }
H = { reward = 0 }
"""

CS188 = """\
[world]
# The gridworld's noise and living reward.
slip = 0.2
slip_to = "sides"
step_reward = 0

[learning]
gamma = 0.9

[tiles]
# An exit has one action, which pays its number and ends the episode.
"""

MUSHROOM_RL = """\
[world]
# A failed move stays put. The map does not hold the chance: set this to 1 - prob.
slip = 0.1
slip_to = "stay"
max_steps = 100

[learning]
gamma = 0.9

[tiles]
# The goal and the holes end the episode. The map does not hold their rewards: set pos_rew and neg_rew here.
G = { reward = 1 }
H = { reward = -1 }
"""

FORMATS = {
    "frozenlake": Format(
        "Gymnasium's FrozenLake", {"F": ".", "S": "S", "H": "H", "G": "G"}, "S, F, H or G", FROZEN_LAKE
    ),
    "cs188": Format(
        "Berkeley's CS188 gridworld",
        {"_": ".", " ": ".", "#": "#", "S": "S"},
        "_, #, S or a number such as -0.5, with spaces between the cells",
        CS188,
        has_exits=True,
    ),
    "mushroomrl": Format(
        "MushroomRL's grid world",
        {".": ".", "S": "S", "G": "G", "#": "#", "*": "H"},
        "S, G, ., # or *",
        MUSHROOM_RL,
    ),
}
