"""Where moves, slips and wind lead on a map."""

import numpy as np
from numpy.typing import NDArray

from tui_dq.level.schema import OFFSETS, Direction, WorldSection

Indices = NDArray[np.intp]
DIRECTION_OF = {offset: direction for direction, offset in OFFSETS.items()}


def slips_of(move: Direction, rules: WorldSection) -> list[Direction]:
    """The equally likely ways a move goes when it slips. Every move's list has the same length."""
    down, across = OFFSETS[move]
    ways: list[Direction] = ["stay"]
    if rules.slip_to == "sides":
        ways = [DIRECTION_OF[-across, down], DIRECTION_OF[across, -down]]
    elif rules.slip_to == "any":
        ways = [other for other in rules.moves if other != move] or [move]
    return [move] * len(ways) if move == "stay" else ways


class Geometry:
    """Movement between places, a place being `row * width + column`."""

    def __init__(self, walls: NDArray[np.bool_]) -> None:
        self._walls = walls
        self._jump_tables: dict[Direction, list[Indices]] = {}

    def push(self, places: Indices, direction: Direction, distance: int | Indices = 1) -> Indices:
        """Go up to `distance` cells, stopping before a wall or the edge."""
        if direction not in self._jump_tables:
            self._jump_tables[direction] = [self._neighbours(direction)]
        tables = self._jump_tables[direction]
        # Table k moves 2^k cells, so the time grows with the logarithm of the distance.
        for bit in range(int(np.max(distance)).bit_length()):
            if bit == len(tables):
                tables.append(tables[-1][tables[-1]])
            places = np.where((distance >> bit) & 1, tables[bit][places], places)
        return places

    def _neighbours(self, direction: Direction) -> Indices:
        (height, width), (down, across) = self._walls.shape, OFFSETS[direction]
        fenced = np.pad(self._walls, 1, constant_values=True)
        blocked = fenced[1 + down : 1 + down + height, 1 + across : 1 + across + width].ravel()
        return np.arange(height * width) + np.where(blocked, 0, down * width + across)
