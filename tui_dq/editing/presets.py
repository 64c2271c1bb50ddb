"""Ready-made tiles."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Preset:
    """`tile` is an entry for [tiles], and `needs` holds the other entries that it names."""

    character: str
    tile: dict[str, Any]
    needs: dict[str, dict[str, Any]] = field(default_factory=dict)


PRESETS = {
    "noisy floor": Preset("~", {"reward": {"mean": -0.2, "sd": 3}}),
    "casino": Preset(
        "B", {"actions": [{"name": "bet", "count": 10, "reward": {"mean": -0.1, "sd": 1}, "to": "end"}]}
    ),
    "ice": Preset("*", {"slip": 0.5}),
    "cliff": Preset("C", {"reward": -100, "to": "S"}),
    "wind": Preset("^", {"wind": "up"}),
    "portal": Preset("O", {"to": "o"}, {"o": {}}),
}
