"""Warnings about what is valid in a level, but probably not meant."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tui_dq import solver
from tui_dq.formatting import percent
from tui_dq.level.schema import Level, expected
from tui_dq.solver import Solution
from tui_dq.wording import quoted
from tui_dq.world.world import Cell, World

if TYPE_CHECKING:
    from tui_dq.solver.endings import Chance

HARDLY = 0.05  # A goal whose best chance is below this gets a warning.
ROUNDED = 0.015  # Chances such as three of 0.33 miss 1 by less than this.


@dataclass(frozen=True)
class Problem:
    text: str
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Advice:
    warnings: tuple[Problem, ...]
    endings: str  # the best chance of each ending, in words, if the level has any
    within: str  # the words that follow it if there is a step limit


def advise(world: World, solution: Solution | None) -> Advice:
    from tui_dq.solver.endings import Chance, chances_within, reachable_within  # It imports SciPy.

    limit = world.level.world.max_steps
    if limit is None:
        chances = {end: Chance(best, best, best) for end, best in solver.ending_chances(world).items()}
        within = ""
    else:
        chances = chances_within(world, limit)
        within = f" within the limit of {limit:,} {'step' if limit == 1 else 'steps'}"
    warnings = [
        Problem(f"The goal {quoted(end)} {_trouble(chance, within)}.", _drawn(world, end))
        for end, chance in chances.items()
        if chance.high < HARDLY and _is_goal(world.level, end)
    ]
    if limit is None and not any(chance.high for chance in chances.values()):
        text = "No ending is in reach, so an episode never ends. Draw a G within reach, or set max_steps."
        warnings.append(Problem(text, tuple(map(world.cell, world.starts.tolist()))))
    reachable = solver.reachable(world) if solution is None else solution.reachable
    warnings += _unreached(world, ~reachable, " from a start")
    if limit is not None:
        warnings += _unreached(world, reachable & ~reachable_within(world, limit), within)
    warnings += _incomplete_chances(world)
    endings = ", ".join(f"{end} {_in_words(chance)}" for end, chance in chances.items())
    opening = "Best chance of each, if aimed for:" if len(chances) > 1 else "Best chance of ending at"
    return Advice(tuple(warnings), f"{opening} {endings}" if endings else "", within)


def _in_words(chance: "Chance") -> str:
    low, high = percent(chance.low), percent(chance.high)
    return high if low == high else f"between {low} and {high}"


def _trouble(chance: "Chance", within: str) -> str:
    """Why a goal is seldom reached, and what would help."""
    if not chance.unlimited:
        return "cannot be reached. Open a way to it"
    if not chance.high:
        return f"cannot be reached{within}. Raise max_steps"
    figure = f"{'at most ' if chance.low < chance.high else ''}{100 * chance.high:.2g}%"
    remedy = "Widen the way, or slip less" if chance.unlimited < HARDLY else "Raise max_steps"
    return f"can hardly be reached{within}: the best chance is {figure}. {remedy}"


def _unreached(world: World, states: NDArray[np.bool_], how: str) -> list[Problem]:
    cells = _cells((world.state_grid >= 0) & states[world.state_grid])
    if not cells:
        return []
    which = f"Cell {list(cells[0])}" + (f" and {len(cells) - 1:,} more" if cells[1:] else "")
    return [Problem(f"{which} cannot be reached{how}.", cells)]


def _incomplete_chances(world: World) -> list[Problem]:
    """Weights that are all below 1 were probably meant as chances, and should then add up to 1."""
    problems = []
    for character, tile in zip(world.layout.characters, world.layout.tiles, strict=True):
        for action in tile.actions:
            total = sum(action.weights.values())
            if max(action.weights.values()) < 1 and abs(total - 1) > ROUNDED:
                text = (
                    f"The weights of {quoted(action.name)} on tile {quoted(character)} add up to {total:g}, "
                    "so they are scaled to add up to 1."
                )
                problems.append(Problem(text, _drawn(world, character)))
                break
    return problems


def _is_goal(level: Level, character: str) -> bool:
    """Whether ending here pays, on average, or is the built-in goal."""
    tile = level.tiles[character]
    rewards = [tile.reward] if tile.end else [action.reward for action in tile.actions if action.can_end]
    paid = (level.world.step_reward if reward is None else reward for reward in rewards)
    return character == "G" or any(expected(reward) > 0 for reward in paid)


def _drawn(world: World, character: str) -> tuple[Cell, ...]:
    return _cells(np.array(world.level.rows).view("U1").reshape(world.height, world.width) == character)


def _cells(mask: NDArray[np.bool_]) -> tuple[Cell, ...]:
    return tuple((row, column) for row, column in np.argwhere(mask).tolist())
