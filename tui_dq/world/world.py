"""The public `World`: an MDP with a name, default settings and, if it comes from a level, a map."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tui_dq.errors import InputError
from tui_dq.formatting import counted
from tui_dq.level.schema import CompareSection, Direction, Level, Tile
from tui_dq.mdp.mdp import MDP, Label
from tui_dq.wording import quoted
from tui_dq.world.grid import mdp_of_grid
from tui_dq.world.layout import NO_STATE as NO_STATE
from tui_dq.world.layout import Cell as Cell
from tui_dq.world.layout import Layout
from tui_dq.world.table import TableSource


class World(MDP):
    """A level's states are labelled by their cells, and a transition table's by their numbers.

    Unless `has_map`, asking for `level`, `layout` or anything about cells raises an InputError.
    """

    def __init__(self, source: Level | TableSource) -> None:
        self.name, self.learning = source.name, source.learning
        self._layout: Layout | None = None
        if isinstance(source, Level):
            self._layout = Layout(source)
            mdp, self.compare = mdp_of_grid(self._layout), source.compare
        else:
            mdp, self.compare = source.mdp, CompareSection()
        super().__init__(mdp.dynamics, mdp.reward_means, mdp.names)

    def __repr__(self) -> str:
        return f"<World {self.name!r}: {counted(self.states, 'state')}, {counted(self.entries, 'action')}>"

    @property
    def has_map(self) -> bool:
        return self._layout is not None

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            raise InputError(
                f"The world {quoted(self.name)} was made from a transition table, so it has no map and no "
                "level text. It can be solved, stepped and compared. To draw or save it, write it as a level."
            )
        return self._layout

    def label(self, state: int) -> Label:
        return self.cell(state) if self.has_map else super().label(state)

    def state_of(self, label: object) -> int | None:
        return self.layout.state_at(label) if self.has_map else super().state_of(label)

    def describe(self, state: int) -> str:
        return str(list(self.cell(state))) if self.has_map else super().describe(state)

    def endings(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """On a map, each tile where episodes can end is one kind of ending, named by its character."""
        if not self.has_map:
            return super().endings()
        ends = self.is_ending()
        return ((character, lands & ends) for character, lands in self.layout.landings_on_endings())

    # The rest is the layout's.

    @property
    def level(self) -> Level:
        return self.layout.level

    @property
    def height(self) -> int:
        return self.layout.height

    @property
    def width(self) -> int:
        return self.layout.width

    @property
    def state_grid(self) -> NDArray[np.intp]:
        return self.layout.state_grid

    @property
    def has_moves(self) -> NDArray[np.bool_]:
        return self.layout.has_moves

    @property
    def ways(self) -> list[Direction]:
        return list(self.layout.ways)

    def cell(self, state: int) -> Cell:
        return self.layout.cell(state)

    def nearest_cell(self, row: int, column: int) -> Cell:
        return self.layout.nearest_cell(row, column)

    def tile(self, cell: Cell) -> Tile:
        return self.layout.tile(cell)

    def on_map(self, by_state: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.layout.on_map(by_state)

    def way_and_gust(self, state: int, outcome: int) -> tuple[int, int]:
        return self.layout.way_and_gust(state, outcome)

    def landing(self, outcome: int) -> Cell:
        return self.layout.landing(outcome)
