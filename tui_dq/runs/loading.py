"""Loads or solves the level that a user names, and tells it from a saved run."""

import re
from os import PathLike
from pathlib import Path

from tui_dq import solver
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.saving import quoted_path
from tui_dq.world.level.catalog import find_level
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import MAX_FILE_BYTES
from tui_dq.world.level.source import LevelError, read_text
from tui_dq.world.world import World

SUFFIX = ".dqrun"
MAX_RUN_BYTES = 4 * MAX_FILE_BYTES
OPENING = re.compile(r"\ufeff?(\s|#.*\n)*format\s*=\s*[\"']tui-dq run[\"']")

WorldOrLevel = World | str | PathLike[str]


def load(level: WorldOrLevel) -> World:
    """The world of a bundled level, or of a level file. A world is returned as it is."""
    if isinstance(level, World):
        return level
    if not isinstance(level, str | PathLike):
        raise InputError(f"A level is a world, a bundled name or a path, not {type(level).__name__}.")
    if is_saved_run(path := find_level(str(level))):
        raise InputError(
            f"{quoted_path(Path(level))} is a saved run, which play and trace open. This needs a level."
        )
    return World(read_level(path))


def is_saved_run(path: Path) -> bool:
    """Whether a file has a saved run's suffix, or begins as one does."""
    try:
        return path.suffix.lower() == SUFFIX or bool(OPENING.match(read_text(path, MAX_RUN_BYTES)[:1000]))
    except LevelError:
        return False  # Reading it as a level will say what is wrong, with a level's limits.


def solve(world: WorldOrLevel, gamma: float | None = None) -> Solution:
    """Q* and an optimal policy, at the level's γ unless another is given. This may raise NoFiniteAnswer."""
    world = load(world)
    return solver.solve(world, Settings(gamma=gamma).learning(world).gamma)
