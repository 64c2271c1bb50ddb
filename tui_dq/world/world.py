"""The public `World`: an MDP with a name, default settings and, if it comes from a level, a map."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, quoted
from tui_dq.world.grid import NO_STATE as NO_STATE
from tui_dq.world.grid import Cell as Cell
from tui_dq.world.grid import Layout, mdp_of_grid
from tui_dq.world.level.checks import check_name
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.schema import CompareSection, Direction, Document, Level, Tile
from tui_dq.world.level.source import SourceError
from tui_dq.world.level.validation import validate
from tui_dq.world.mdp import MDP, Label
from tui_dq.world.transitions import TableSource, mdp_of_table, plain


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

    # These need a map. `Layout` documents them.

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


def loads(text: str, name: str = "untitled.toml") -> World:
    """The world of a level's text. A name that does not end in .toml makes it a bare map."""
    return World(parse_level(text, name))


def from_transitions(
    P: Any,
    starts: SupportsIndex | Iterable[Any],
    *,
    gamma: float | None = None,
    max_steps: int | None = None,
    name: str = "table",
    action_names: Sequence[str] | None = None,
) -> World:
    """The world of Gymnasium's table, `P[state][action] = [(chance, next, reward, terminated), ...]`.

    `starts` is a state, several states, or an even chance for each as in `initial_state_distrib`.
    """
    # The options are checked as the same keys of a level are.
    options = {"map": "", "name": name, "world": _given(max_steps=max_steps), "learning": _given(gamma=gamma)}
    try:
        checked = validate(options, Document)
        check_name(checked.name or "", ("name",))
    except SourceError as error:
        raise InputError(error.reason) from None
    mdp = mdp_of_table(P, starts, checked.world.max_steps, action_names)
    return World(TableSource(mdp, name, checked.learning))


def _given(**options: object) -> dict[str, object]:
    """The options that are not None, with NumPy's numbers as Python's."""
    return {key: plain(value) for key, value in options.items() if value is not None}
