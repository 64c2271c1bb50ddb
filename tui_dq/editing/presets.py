"""Ready-made tiles."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Preset:
    """`tile` is an entry for [tiles], and `needs` holds the other entries that it names."""

    character: str
    summary: str
    tile: dict[str, Any]
    needs: dict[str, dict[str, Any]] = field(default_factory=dict)


PRESETS = {
    "noisy floor": Preset(
        "~", "Landing here pays noise that loses a little on average", {"reward": {"mean": -0.2, "sd": 3}}
    ),
    "casino": Preset(
        "B",
        "Ten bets that end the episode, each losing on average",
        {"actions": [{"name": "bet", "count": 10, "reward": {"mean": -0.1, "sd": 1}, "to": "end"}]},
    ),
    "ice": Preset("*", "Half the moves that begin here slip", {"slip": 0.5}),
    "cliff": Preset("C", "A fall costs 100 and leads back to S", {"reward": -100, "to": "S"}),
    "wind": Preset("^", "Pushes one cell up after each move from here", {"wind": "up"}),
    "portal": Preset("O", "Sends the agent to its exit, o", {"to": "o"}, {"o": {}}),
}
