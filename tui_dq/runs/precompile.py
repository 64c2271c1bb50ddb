"""Compiles in another process, since Numba's compiler would hold up this one's keys for seconds."""

import atexit
import gc
import subprocess
import sys
from contextlib import ExitStack

from tui_dq.jit import kernels
from tui_dq.level.read import parse_level
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.runs.team import Team
from tui_dq.world.world import World

MOST_PROCESSES = 2


def compile_aside(team: Team) -> None:
    """Have another process fill the disk cache, then load from it. Call this from a thread."""
    if team.is_compiled:
        return
    # A pass of the garbage collector over Numba's many objects would hold a key up for 50 ms.
    gc.disable()
    try:
        _wait_for_cache(team)
        team.compile()
    finally:
        gc.freeze()
        gc.enable()


def _wait_for_cache(team: Team) -> None:
    labels = list(
        {
            each.algorithm: each.learner.label
            for each in team.members
            if kernels.would_be_slow(each.algorithm)
        }.values()
    )
    quiet, actions = subprocess.DEVNULL, str(team.members[0].algorithm.actions)
    count = min(len(labels), MOST_PROCESSES)
    with ExitStack() as processes:
        for share in (labels[first::count] for first in range(count)):
            # -P keeps files in the current folder from being imported.
            command = [sys.executable, "-P", "-m", __name__, ",".join(share), actions]
            process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
            processes.callback(atexit.unregister, atexit.register(process.kill))
            processes.enter_context(process)


def _fill_cache(labels: str, actions: int) -> None:
    for member in Run(World(parse_level("SG", "any")), Settings(learners=labels)).team.members:
        member.algorithm = member.learner.algorithm(actions)
        member.compile()


if __name__ == "__main__":
    _fill_cache(sys.argv[1], int(sys.argv[2]))
