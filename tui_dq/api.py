"""The functions of the public interface. docs/python.md shows them in use."""

from tui_dq import solver
from tui_dq.level.read import parse_level
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.world.world import World

__all__ = ["load", "loads", "solve"]


def loads(text: str, name: str = "untitled.toml") -> World:
    """The world of a level's text. A name that does not end in .toml makes it a bare map."""
    return World(parse_level(text, name))


def solve(world: WorldOrLevel, gamma: float | None = None) -> Solution:
    """Q* and an optimal policy, at the level's γ unless another is given. This may raise NoFiniteAnswer."""
    world = load(world)
    return solver.solve(world, Settings(gamma=gamma).learning(world.level).gamma)
