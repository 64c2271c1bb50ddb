"""Turns a level's drawing into an explicit table of outcomes."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.level.schema import Direction, Level, Tile
from tui_dq.mdp.dynamics import END, FIRST_GROUP, START_GROUP, Dynamics
from tui_dq.mdp.mdp import MDP, NO_LIMIT
from tui_dq.mdp.rewards import RewardTable
from tui_dq.world.geometry import Geometry, Indices, slips_of

Cell = tuple[int, int]
NO_STATE = -1


class World(MDP):
    """A level's cells, actions and dynamics. States are numbered in reading order.

    `first_entry[state]` begins a state's row in any array that has one number for each action.
    """

    def __init__(self, level: Level) -> None:
        self.level, self.name, self.learning = level, level.name, level.learning
        self.height, self.width = len(level.rows), len(level.rows[0])
        codes = np.frombuffer("".join(level.rows).encode("utf-32-le"), "<u4")
        used, self._kinds = np.unique(codes, return_inverse=True)
        self._characters = [chr(code) for code in used]
        self._tiles = [level.tiles[character] for character in self._characters]
        self._places = np.flatnonzero(self._by_place([tile.has_actions for tile in self._tiles]))
        self.states = len(self._places)
        self._state_of = np.full(len(codes), NO_STATE)
        self._state_of[self._places] = np.arange(self.states)
        self.state_grid = self._state_of.reshape(self.height, self.width)
        self.starts = np.flatnonzero(self._by_state([tile.start for tile in self._tiles]))

        moves = level.world.moves
        slips = [way for move in moves for way in slips_of(move, level.world)]
        self._action_names: list[list[str]] = [
            [name for action in tile.actions for name in action.names] or list(moves) for tile in self._tiles
        ]
        self.ways: list[Direction] = list(dict.fromkeys([*moves, *slips]))
        own_actions = self._by_state([sum(action.count for action in tile.actions) for tile in self._tiles])
        gusts = self._by_state([len(tile.gusts) for tile in self._tiles])
        self.has_moves: NDArray[np.bool_] = own_actions == 0
        self.first_entry = _offsets(np.where(self.has_moves, len(moves), own_actions))
        self.entries = int(self.first_entry[-1])
        first_outcome = _offsets(np.where(self.has_moves, len(self.ways) * gusts, own_actions))

        self._groups = [self.starts]
        self._destinations = {"end": END}
        self._rewards = RewardTable()
        self._destination, self._reward, self._landing = np.empty((3, first_outcome[-1]), np.int32)
        self._lay_moves(first_outcome, gusts)
        self._lay_own_actions(first_outcome)
        slip = self._by_state([level.world.slip if tile.slip is None else tile.slip for tile in self._tiles])
        dynamics = Dynamics(
            first_entry=self.first_entry,
            first_outcome=first_outcome,
            slip=np.where(self.has_moves, slip, 0.0),
            gusts=gusts.astype(np.int32),
            slip_ways=np.array([self.ways.index(way) for way in slips], np.int32),
            slip_choices=len(slips) // len(moves),
            destination=self._destination,
            reward=self._reward,
            first_member=_offsets([len(group) for group in self._groups]),
            members=np.concatenate(self._groups).astype(np.int32),
            max_steps=level.world.max_steps or NO_LIMIT,
            **self._rewards.arrays(),
        )
        super().__init__(dynamics, np.array(self._rewards.means()))

    def cell(self, state: int) -> Cell:
        return divmod(int(self._places[state]), self.width)

    def nearest_cell(self, row: int, column: int) -> Cell:
        return max(0, min(row, self.height - 1)), max(0, min(column, self.width - 1))

    def tile(self, cell: Cell) -> Tile:
        return self.level.tiles[self.level.rows[cell[0]][cell[1]]]

    def on_map(self, by_state: NDArray[np.float64]) -> NDArray[np.float64]:
        """Lay one number for each state out as the map, with NaN where a cell has no actions."""
        grid: NDArray[np.float64] = np.append(by_state, np.nan)[self.state_grid]
        return grid

    def action_names(self, state: int) -> list[str]:
        return self._action_names[self._kinds[self._places[state]]]

    @cached_property
    def all_action_names(self) -> set[str]:
        return {name for names in self._action_names for name in names}

    def way_and_gust(self, state: int, outcome: int) -> tuple[int, int]:
        """Which of the state's ways and which of its gusts an outcome is."""
        return divmod(outcome - int(self.dynamics.first_outcome[state]), int(self.dynamics.gusts[state]))

    def landing(self, outcome: int) -> Cell:
        """The cell that an outcome lands on, before any `to` sends the agent away."""
        return divmod(int(self._landing[outcome]), self.width)

    def _by_place(self, by_tile: list[Any]) -> NDArray[Any]:
        return np.array(by_tile)[self._kinds]

    def _by_state(self, by_tile: list[Any]) -> NDArray[Any]:
        return np.array(by_tile)[self._kinds[self._places]]

    @cached_property
    def _states_by_character(self) -> dict[str, Indices]:
        in_order = self._state_of[np.argsort(self._kinds, kind="stable")]
        parts = np.split(in_order, np.cumsum(np.bincount(self._kinds))[:-1])
        return dict(zip(self._characters, parts, strict=True))

    def _destination_of(self, to: str) -> int:
        if to not in self._destinations:
            states = self._states_by_character[to]
            if len(states) > 1:
                self._groups.append(states)
            group = START_GROUP + len(self._groups) - 1
            self._destinations[to] = FIRST_GROUP - group if len(states) > 1 else int(states[0])
        return self._destinations[to]

    def _lay_moves(self, first_outcome: NDArray[np.int32], gusts: Indices) -> None:
        rules, tiles = self.level.world, self._tiles
        geometry = Geometry(self._by_place([tile.wall for tile in tiles]).reshape(self.height, self.width))
        sent_to = self._by_place(
            [END if tile.to is None else self._destination_of(tile.to) for tile in tiles]
        )
        leads_to = np.where(self._state_of == NO_STATE, sent_to, self._state_of)
        step_reward = self._rewards.number(rules.step_reward)
        pays = self._by_place(
            [step_reward if tile.reward is None else self._rewards.number(tile.reward) for tile in tiles]
        )
        winds = self._by_state([tile.wind or "stay" for tile in tiles])
        for gust in range(int(gusts.max())):
            strengths = self._by_state([tile.gusts[gust % len(tile.gusts)] for tile in tiles])
            for wind in {tile.wind or "stay" for tile in tiles if gust < len(tile.gusts)}:
                states = np.flatnonzero(self.has_moves & (gust < gusts) & (winds == wind))
                origins = self._places[states]
                for number, way in enumerate(self.ways if len(states) else ()):
                    moved = geometry.push(origins, way)
                    landed = geometry.push(moved, wind, strengths[states])
                    outcomes = first_outcome[states] + number * gusts[states] + gust
                    self._landing[outcomes] = landed
                    self._destination[outcomes] = leads_to[landed]
                    self._reward[outcomes] = pays[landed]
                    if rules.bump_reward is not None and way != "stay":
                        bumped = (moved == origins) & (landed == origins)
                        self._reward[outcomes[bumped]] = self._rewards.number(rules.bump_reward)

    def _lay_own_actions(self, first_outcome: NDArray[np.int32]) -> None:
        step_reward = self._rewards.number(self.level.world.step_reward)
        for character, tile in zip(self._characters, self._tiles, strict=True):
            done = 0
            for action in tile.actions:
                states = self._states_by_character[character][:, None]
                outcomes = first_outcome[states] + done + np.arange(action.count)
                self._landing[outcomes] = self._places[states]
                self._destination[outcomes] = (
                    states if action.to == "stay" else self._destination_of(action.to)
                )
                self._reward[outcomes] = (
                    step_reward if action.reward is None else self._rewards.number(action.reward)
                )
                done += action.count


def _offsets(counts: Any) -> NDArray[np.int32]:
    """Where each of several consecutive stretches begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
