"""The map beside a level's MDP: each state's cell and tile, and the cell that each outcome lands on."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.level.schema import Direction, Level, Tile
from tui_dq.mdp.ragged import offsets
from tui_dq.read_only import ReadOnlyArrays
from tui_dq.world.geometry import Geometry, Indices, slips_of

Cell = tuple[int, int]
NO_STATE = -1


class Layout(ReadOnlyArrays):
    """A *place* is `row * width + column`. States are the places that have actions, in reading order."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.height, self.width = len(level.rows), len(level.rows[0])
        codes = np.frombuffer("".join(level.rows).encode("utf-32-le"), "<u4")
        used, self._tile_of_place = np.unique(codes, return_inverse=True)
        self.characters = [chr(code) for code in used]
        self.tiles = [level.tiles[character] for character in self.characters]  # those that are drawn
        self.places = np.flatnonzero(self.by_place([tile.has_actions for tile in self.tiles]))  # by state
        self.tile_of_state: Indices = self._tile_of_place[self.places]
        self.state_of_place = np.full(len(codes), NO_STATE)
        self.state_of_place[self.places] = np.arange(len(self.places))
        self.state_grid = self.state_of_place.reshape(self.height, self.width)

        moves = level.world.moves
        self.slips = [way for move in moves for way in slips_of(move, level.world)]  # move after move
        self.ways: list[Direction] = list(dict.fromkeys([*moves, *self.slips]))
        self.has_moves: NDArray[np.bool_] = self.by_state([not tile.actions for tile in self.tiles])
        self.gusts = self.by_state([len(tile.gusts) for tile in self.tiles])
        own_outcomes = self.by_state([tile.outcome_count for tile in self.tiles])
        outcomes = np.where(self.has_moves, len(self.ways) * self.gusts, own_outcomes)
        self.first_outcome = offsets(outcomes)

        # By outcome. A tile's own actions land where they began.
        self.landings = np.repeat(self.places.astype(np.int32), outcomes)
        self.is_bump = np.zeros(len(self.landings), bool)
        self._land_moves()
        self.__post_init__()

    def by_place(self, by_tile: list[Any]) -> NDArray[Any]:
        """Given a value for each of `tiles`, the value at each place."""
        return np.array(by_tile)[self._tile_of_place]

    def by_state(self, by_tile: list[Any]) -> NDArray[Any]:
        """Given a value for each of `tiles`, the value at each state."""
        return np.array(by_tile)[self.tile_of_state]

    @cached_property
    def states_by_character(self) -> dict[str, Indices]:
        in_order = self.state_of_place[np.argsort(self._tile_of_place, kind="stable")]
        parts = np.split(in_order, np.cumsum(np.bincount(self._tile_of_place))[:-1])
        return dict(zip(self.characters, parts, strict=True))

    def cell(self, state: int) -> Cell:
        return divmod(int(self.places[state]), self.width)

    def state_at(self, cell: object) -> int | None:
        """The state of a cell, or None if it is not a cell of the map that has actions."""
        if not isinstance(cell, tuple) or len(cell) != 2 or self.nearest_cell(*cell) != cell:
            return None
        state = int(self.state_grid[cell])
        return None if state == NO_STATE else state

    def nearest_cell(self, row: int, column: int) -> Cell:
        return max(0, min(row, self.height - 1)), max(0, min(column, self.width - 1))

    def tile(self, cell: Cell) -> Tile:
        return self.level.tiles[self.level.rows[cell[0]][cell[1]]]

    def on_map(self, by_state: NDArray[np.float64]) -> NDArray[np.float64]:
        """Lay one number for each state out as the map, with NaN where a cell has no actions."""
        grid: NDArray[np.float64] = np.append(by_state, np.nan)[self.state_grid]
        return grid

    def landing(self, outcome: int) -> Cell:
        """The cell that an outcome lands on, before any `to` sends the agent away."""
        return divmod(int(self.landings[outcome]), self.width)

    def way_and_gust(self, state: int, outcome: int) -> tuple[int, int]:
        """Which of the state's ways and which of its gusts an outcome is. An own action is its own way."""
        index = outcome - int(self.first_outcome[state])
        if self.has_moves[state]:
            return divmod(index, int(self.gusts[state]))
        return int(self._action_of_outcome[self.tile_of_state[state]][index]), 0

    def landings_on_endings(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """For each tile where episodes can end, its character and, by outcome, whether it lands there."""
        for number, tile in enumerate(self.tiles):
            if tile.end or any(action.can_end for action in tile.actions):
                yield self.characters[number], (self._tile_of_place == number)[self.landings]

    @cached_property
    def _action_of_outcome(self) -> list[Indices]:
        """By tile, the action that each of a state's outcomes belongs to."""
        counts = ([len(each) for each in tile.chances_by_action] for tile in self.tiles)
        return [np.repeat(np.arange(len(each)), np.array(each, int)) for each in counts]

    def _land_moves(self) -> None:
        """Fill in `landings` and `is_bump` for every move: first its way, and then the wind."""
        tiles, gusts = self.tiles, self.gusts
        geometry = Geometry(self.by_place([tile.wall for tile in tiles]).reshape(self.height, self.width))
        winds = self.by_state([tile.wind or "stay" for tile in tiles])
        for gust in range(int(gusts.max())):
            strengths = self.by_state([tile.gusts[gust % len(tile.gusts)] for tile in tiles])
            for wind in {tile.wind or "stay" for tile in tiles if gust < len(tile.gusts)}:
                states = np.flatnonzero(self.has_moves & (gust < gusts) & (winds == wind))
                origins = self.places[states]
                for number, way in enumerate(self.ways if len(states) else ()):
                    moved = geometry.push(origins, way)
                    landed = geometry.push(moved, wind, strengths[states])
                    outcomes = self.first_outcome[states] + number * gusts[states] + gust
                    self.landings[outcomes] = landed
                    if way != "stay":
                        self.is_bump[outcomes] = (moved == origins) & (landed == origins)
