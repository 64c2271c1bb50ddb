"""The functions of the public interface. docs/python.md shows them in use."""

from os import PathLike

from tui_dq import solver
from tui_dq.errors import InputError
from tui_dq.level.catalog import find_level
from tui_dq.level.read import parse_level, read_level
from tui_dq.runs.saved import is_saved_run
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.world.world import World


def load(level: str | PathLike[str]) -> World:
    """The world of a bundled level, or of a level file."""
    if is_saved_run(path := find_level(str(level))):
        raise InputError(f"{str(level)!r} is a saved run, which play and trace open. This needs a level.")
    return World(read_level(path))


def loads(text: str, name: str = "untitled.toml") -> World:
    """The world of a level's text. A name that does not end in .toml makes it a bare map."""
    return World(parse_level(text, name))


def solve(world: World, gamma: float | None = None) -> Solution:
    """Q* and an optimal policy, at the level's γ unless another is given. This may raise NoFiniteAnswer."""
    return solver.solve(world, Settings(gamma=gamma).learning(world.level).gamma)
