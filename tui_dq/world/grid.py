"""A level's grid as an MDP: where moves, slips and wind lead, what they pay, and the cell of each state."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.world.arrays import ReadOnlyArrays, offsets
from tui_dq.world.dynamics import END, FIRST_GROUP, START_GROUP, WEIGHTED, Dynamics
from tui_dq.world.level.schema import OFFSETS, Direction, Level, Tile, WorldSection
from tui_dq.world.mdp import MDP, NO_LIMIT, ActionNames, OutcomeTable, RewardTable

Indices = NDArray[np.intp]
Cell = tuple[int, int]
NO_STATE = -1
DIRECTION_OF = {offset: direction for direction, offset in OFFSETS.items()}


class Layout(ReadOnlyArrays):
    """A level's cells, the state of each, and the cell that each outcome lands on.

    A *place* is `row * width + column`. States are the places that have actions, in reading order.
    `ways` are the directions that a move can go, by choice or by slipping. A *gust* is one strength of wind.
    """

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
        self.slips = [way for move in moves for way in _slips_of(move, level.world)]  # each move's, in turn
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
        """The numbers of an outcome's direction, after any slip, and of the strength of its wind."""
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
        """Fill in `landings` and `is_bump` for every move: first its direction, and then the wind."""
        tiles, gusts = self.tiles, self.gusts
        geometry = _Geometry(self.by_place([tile.wall for tile in tiles]).reshape(self.height, self.width))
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


def _slips_of(move: Direction, section: WorldSection) -> list[Direction]:
    """The equally likely directions of a move that slips. Every move's list has the same length."""
    down, across = OFFSETS[move]
    ways: list[Direction] = ["stay"]
    if section.slip_to == "sides":
        ways = [DIRECTION_OF[-across, down], DIRECTION_OF[across, -down]]
    elif section.slip_to == "any":
        ways = [other for other in section.moves if other != move] or [move]
    return [move] * len(ways) if move == "stay" else ways


class _Geometry:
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


def mdp_of_grid(layout: Layout) -> MDP:
    """Apply the keys of [world] and of the tiles to every cell."""
    section, tiles = layout.level.world, layout.tiles
    destinations, rewards, weighted = _Destinations(layout), RewardTable(), OutcomeTable()
    destination, reward = _outcomes_of_moves(layout, destinations, rewards)
    _set_own_actions(layout, destinations, rewards, destination, reward)

    names = [[name for action in tile.actions for name in action.names] or [*section.moves] for tile in tiles]
    slip = layout.by_state([section.slip if tile.slip is None else tile.slip for tile in tiles])
    outcomes_per_way = [WEIGHTED if tile.has_weights else len(tile.gusts) for tile in tiles]
    first_choice = [weighted.add(tile.chances_by_action) if tile.has_weights else 0 for tile in tiles]
    dynamics = Dynamics(
        first_entry=offsets(layout.by_state([len(each) for each in names])),
        first_outcome=layout.first_outcome,
        slip=np.where(layout.has_moves, slip, 0.0),
        outcomes_per_way=layout.by_state(outcomes_per_way).astype(np.int32),
        slip_ways=np.array([layout.ways.index(way) for way in layout.slips], np.int32),
        slip_choices=len(layout.slips) // len(section.moves),
        destination=destination,
        reward=reward,
        first_member=offsets([len(group) for group in destinations.groups]),
        members=np.concatenate(destinations.groups).astype(np.int32),
        max_steps=section.max_steps or NO_LIMIT,
        first_choice=layout.by_state(first_choice).astype(np.int32),
        **weighted.arrays(),
        **rewards.arrays(),
    )
    return MDP(dynamics, rewards.means(), ActionNames(names, layout.tile_of_state))


class _Destinations:
    """Gives each `to` its destination number. A character that is drawn several times becomes a group."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers = {"end": END}
        self.groups = [np.flatnonzero(layout.by_state([tile.start for tile in layout.tiles]))]

    def number(self, to: str) -> int:
        if to not in self._numbers:
            states = self._layout.states_by_character[to]
            if len(states) == 1:
                self._numbers[to] = int(states[0])
            else:
                self._numbers[to] = FIRST_GROUP - (START_GROUP + len(self.groups))
                self.groups.append(states)
        return self._numbers[to]


def _outcomes_of_moves(
    layout: Layout, destinations: _Destinations, rewards: RewardTable
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """By outcome, the destination and the reward that the tile landed on gives it."""
    section, tiles = layout.level.world, layout.tiles
    sent_to = layout.by_place([END if tile.to is None else destinations.number(tile.to) for tile in tiles])
    leads_to = np.where(layout.state_of_place == NO_STATE, sent_to, layout.state_of_place)
    pays = [rewards.number(section.step_reward if tile.reward is None else tile.reward) for tile in tiles]
    reward = layout.by_place(pays).astype(np.int32)[layout.landings]
    if section.bump_reward is not None:
        reward[layout.is_bump] = rewards.number(section.bump_reward)
    return leads_to.astype(np.int32)[layout.landings], reward


def _set_own_actions(
    layout: Layout,
    destinations: _Destinations,
    rewards: RewardTable,
    destination: NDArray[np.int32],
    reward: NDArray[np.int32],
) -> None:
    """Overwrite `destination` and `reward` at the outcomes of tiles' own actions."""
    step_reward = layout.level.world.step_reward
    for character, tile in zip(layout.characters, layout.tiles, strict=True):
        done = 0
        for action in tile.actions:
            states, targets = layout.states_by_character[character][:, None], action.chances
            copies = layout.first_outcome[states] + done + len(targets) * np.arange(action.count)
            pays = rewards.number(step_reward if action.reward is None else action.reward)
            for index, to in enumerate(targets):
                destination[copies + index] = states if to == "stay" else destinations.number(to)
                reward[copies + index] = pays
            done += action.count * len(targets)
