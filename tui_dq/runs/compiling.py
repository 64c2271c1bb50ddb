"""Compiles kernels, in this process or in others, since Numba would hold up this one's keys for seconds."""

import atexit
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from tui_dq.compilable import dtype_of
from tui_dq.garbage import without_collection
from tui_dq.jit.kernels import Kernel, LearningKernel
from tui_dq.learning.attribution import Contribution, Weights
from tui_dq.learning.log import LogRow
from tui_dq.level.read import parse_level
from tui_dq.runs.batch import NO_SHARES, Batch, Request, sampling_for
from tui_dq.world.world import World

MOST_PROCESSES = 2

_filling = threading.Lock()


def compile_here(kernels: Sequence[Kernel]) -> None:
    for kernel in kernels:
        if not kernel.is_settled:
            kernel.compile(_example_for(kernel))


def _example_for(kernel: Kernel) -> tuple[Any, ...]:
    """Only the types of the arguments matter, and every world has the same."""
    world = World(parse_level("SG", "any"))
    if isinstance(kernel, LearningKernel):
        sampling = sampling_for(world, None, np.ones(1, np.int64))
        return Batch(world, kernel.learner, sampling, [0], kernel.is_detailed).arguments(Request(0))
    floats, log, contributions = (
        np.zeros(0),
        np.zeros(0, dtype_of(LogRow)),
        np.zeros(0, dtype_of(Contribution)),
    )
    weights = Weights(floats, floats, np.zeros(0, np.int64))
    return log, NO_SHARES, 0, 1.0, 1, world.first_entry, floats, floats, weights, contributions


def compile_aside(kernels: Sequence[Kernel]) -> None:
    """Have other processes fill the disk cache, then load from it. Call this from a thread."""
    if all(kernel.is_settled for kernel in kernels):
        return
    # A pass of the garbage collector over Numba's many objects would hold a key up for 50 ms.
    with without_collection():
        with _filling:
            _fill_cache(list({each.identity: each for each in kernels if each.would_be_slow()}.values()))
        compile_here(kernels)


def _fill_cache(kernels: list[Kernel]) -> None:
    count, quiet = min(len(kernels), MOST_PROCESSES), subprocess.DEVNULL
    # -P keeps files in the current folder from being imported.
    command = [sys.executable, "-P", "-m", __name__]
    with ExitStack() as processes:
        for first in range(count):
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
            processes.callback(atexit.unregister, atexit.register(process.kill))
            processes.enter_context(process)
            # If this fails, `compile_here` does the work.
            with suppress(OSError, pickle.PicklingError, TypeError), process.stdin as pipe:  # type: ignore[union-attr]
                pickle.dump(kernels[first::count], pipe)


if __name__ == "__main__":
    compile_here(pickle.load(sys.stdin.buffer))
