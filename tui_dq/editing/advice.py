"""What is allowed in a level, but probably not meant."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_dq import solver
from tui_dq.level.schema import Level, expected
from tui_dq.level.wording import quoted
from tui_dq.solver import Solution
from tui_dq.world.world import Cell, World

HARDLY = 0.05  # A goal whose best chance is below this gets a warning.


@dataclass(frozen=True)
class Caution:
    text: str
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Advice:
    warnings: tuple[Caution, ...]
    chances: dict[str, float]  # by the character of each tile that ends episodes: the best chance of it


def advise(world: World, solution: Solution | None) -> Advice:
    chances = solver.ending_chances(world)
    warnings = []
    for character, chance in chances.items():
        if chance < HARDLY and _is_goal(world.level, character):
            trouble = (
                f"can hardly be reached: the best chance is {100 * chance:.2g}%. Widen the way, or slip less"
                if chance
                else "cannot be reached. Open a way to it"
            )
            warnings.append(Caution(f"The goal {quoted(character)} {trouble}.", _drawn(world, character)))
    if not any(chances.values()) and world.level.world.max_steps is None:
        text = "No ending is in reach, so an episode never ends. Draw a G within reach, or set max_steps."
        warnings.append(Caution(text, tuple(map(world.cell, world.starts.tolist()))))
    reachable = solver.reachable(world) if solution is None else solution.reachable
    if cut_off := _cells((world.state_grid >= 0) & ~reachable[world.state_grid]):
        which = f"Cell {list(cut_off[0])}" + (f" and {len(cut_off) - 1:,} more" if cut_off[1:] else "")
        warnings.append(Caution(f"{which} cannot be reached from a start.", cut_off))
    return Advice(tuple(warnings), chances)


def _is_goal(level: Level, character: str) -> bool:
    """Whether ending here pays, on average, or is the built-in goal."""
    tile = level.tiles[character]
    rewards = [tile.reward] if tile.end else [action.reward for action in tile.actions if action.to == "end"]
    paid = (level.world.step_reward if reward is None else reward for reward in rewards)
    return character == "G" or any(expected(reward) > 0 for reward in paid)


def _drawn(world: World, character: str) -> tuple[Cell, ...]:
    return _cells(np.array(world.level.rows).view("U1").reshape(world.height, world.width) == character)


def _cells(mask: NDArray[np.bool_]) -> tuple[Cell, ...]:
    return tuple((row, column) for row, column in np.argwhere(mask).tolist())
