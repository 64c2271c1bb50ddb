"""Compiles kernels, in this process or in others, since Numba would hold up this one's keys for seconds."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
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
# Not the lowest priority, since the user may come to wait for such a process on a busy machine.
NICENESS = 5

_filling: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)  # by kernel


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
        fill_cache(kernels)
        compile_here(kernels)


def load_cached(kernels: Sequence[Kernel]) -> None:
    """Load those that are in the disk cache, and compile none."""
    with without_collection():
        compile_here([kernel for kernel in kernels if not kernel.is_settled and kernel.is_cached()])


def fill_cache(kernels: Sequence[Kernel], is_urgent: bool = True) -> None:
    """Have other processes compile what the disk cache lacks and can hold. Unless urgent, only one does."""
    distinct = {kernel.identity: kernel for kernel in kernels}
    with ExitStack() as locks:
        for identity in sorted(distinct, key=repr):  # Threads that lock in one order cannot deadlock.
            locks.enter_context(_filling[identity])
        _compile_in_processes([kernel for kernel in distinct.values() if kernel.would_be_slow()], is_urgent)


def _compile_in_processes(kernels: list[Kernel], is_urgent: bool) -> None:
    count = min(len(kernels), MOST_PROCESSES if is_urgent else 1)
    with ExitStack() as processes:
        for first in range(count):
            process = _start_process(is_urgent)
            processes.callback(atexit.unregister, atexit.register(process.kill))
            processes.enter_context(process)
            # If this fails, `compile_here` does the work.
            with suppress(OSError, pickle.PicklingError, TypeError), process.stdin as pipe:  # type: ignore[union-attr]
                pickle.dump(kernels[first::count], pipe)


def _start_process(is_urgent: bool) -> subprocess.Popen[bytes]:
    # -P keeps files in the current folder from being imported.
    command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    start = partial(subprocess.Popen, command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
    if is_urgent:
        return start()
    if sys.platform == "win32":
        return start(creationflags=subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    process = start()
    with suppress(OSError):  # Its priority is lower already.
        os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
    return process


if __name__ == "__main__":
    compile_here(pickle.load(sys.stdin.buffer))
