"""Compiles in another process, since Numba's compiler would hold up this one's keys for seconds."""

import atexit
import gc
import importlib
import subprocess
import sys

from tui_dq.learning import kernels
from tui_dq.level.read import parse_level
from tui_dq.memory import is_capped
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.runs.team import Team
from tui_dq.world.world import World


def compile_aside(team: Team) -> None:
    """Have another process fill the disk cache, then load from it. Call this from a thread."""
    if team.is_compiled:
        return
    # A pass of the garbage collector over Numba's many objects would hold a key up for 50 ms.
    gc.disable()
    try:
        _wait_for_cache(team)
        team.compile()
    except (ImportError, OSError):
        if is_capped():  # LLVM's library does not fit.
            raise MemoryError from None
        raise
    finally:
        gc.freeze()
        gc.enable()


def _wait_for_cache(team: Team) -> None:
    members = team.members
    labels = ",".join(member.learner.label for member in members if not kernels.compiled(member.algorithm))
    # -P keeps files in the current folder from being imported.
    command = [sys.executable, "-P", "-m", __name__, labels, str(members[0].algorithm.actions)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        atexit.register(process.kill)
        importlib.import_module("tui_dq.learning.compiler")
    atexit.unregister(process.kill)


def _fill_cache(labels: str, actions: int) -> None:
    for member in Run(World(parse_level("SG", "any")), Settings(learners=labels)).team.members:
        member.algorithm = member.learner.algorithm(actions)
        member.compile()


if __name__ == "__main__":
    _fill_cache(sys.argv[1], int(sys.argv[2]))
