"""Compiles kernels, in this process or in others, since Numba would hold up this one's keys for seconds."""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from tui_dq.compilable import dtype_of
from tui_dq.garbage import without_collection
from tui_dq.jit.kernels import Kernel, LearningKernel
from tui_dq.learning.attribution import Contribution, Weights
from tui_dq.learning.leaders import LONG_ROW
from tui_dq.learning.log import LogRow
from tui_dq.level.read import parse_level
from tui_dq.memory import is_limited
from tui_dq.runs.batch import NO_SHARES, Batch, Request, sampling_for
from tui_dq.threads import cores
from tui_dq.world.world import World

MOST_PROCESSES = 2
# Not the lowest priority, since the user may come to wait for such a process on a busy machine.
NICENESS = 10
WITH_A_LONG_ROW = f"map = 'S'\ntiles.S.actions = [{{ name = 'a', count = {LONG_ROW}, to = 'end' }}]"

_filling: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)  # by kernel


def compile_here(kernels: Sequence[Kernel]) -> None:
    for kernel in kernels:
        if not kernel.is_settled:
            kernel.compile(_example_for(kernel))


def _example_for(kernel: Kernel) -> tuple[Any, ...]:
    """Only the types of the arguments matter, and they depend on the world only through its leaders."""
    has_leaders = isinstance(kernel, LearningKernel) and kernel.keeps_leaders
    world = World(parse_level(WITH_A_LONG_ROW if has_leaders else "map = 'SG'", "any.toml"))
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


def compile_together(kernels: Sequence[Kernel]) -> None:
    """The first time, another process compiles half of them. Later ones share most of their code here."""
    if is_limited():  # Each process has the limit to itself, and the compiler keeps what it takes.
        fill_cache(kernels)
    is_first = "numba" not in sys.modules
    slow = _slow(kernels) if is_first and cores() > 1 else []
    if len(slow) > 1:
        with _compiling_process(slow[1::2]):
            compile_here(slow[::2])
    compile_here(kernels)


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
    with ExitStack() as stack:
        # Threads that lock in one order cannot deadlock.
        for identity in sorted({kernel.identity for kernel in kernels}, key=repr):
            stack.enter_context(_filling[identity])
        slow = _slow(kernels)
        count = min(len(slow), MOST_PROCESSES if is_urgent else 1)
        for first in range(count):
            stack.enter_context(_compiling_process(slow[first::count], is_urgent))


def _slow(kernels: Sequence[Kernel]) -> list[Kernel]:
    """Each one that the disk cache could hold, but does not."""
    return list({kernel.identity: kernel for kernel in kernels if kernel.would_be_slow()}.values())


@contextmanager
def _compiling_process(kernels: list[Kernel], is_urgent: bool = True) -> Iterator[None]:
    """It runs during the block, whose end waits for it. If it fails, `compile_here` does the work later."""
    process = _start_process(is_urgent)
    atexit.register(process.kill)
    try:
        with process:
            with suppress(OSError, pickle.PicklingError, TypeError), process.stdin as pipe:  # type: ignore[union-attr]
                pickle.dump(kernels, pipe)
            yield
    finally:
        atexit.unregister(process.kill)


def _start_process(is_urgent: bool) -> subprocess.Popen[bytes]:
    # -P keeps files in the current folder from being imported.
    command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    flags = 0
    if sys.platform == "win32" and not is_urgent:
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, creationflags=flags
    )
    if sys.platform != "win32" and not is_urgent:
        with suppress(OSError):  # Its priority is lower already.
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
    return process


if __name__ == "__main__":
    gc.disable()  # It would find little, and slow the compiler.
    compile_here(pickle.load(sys.stdin.buffer))
    os._exit(0)  # The files are written, and someone is waiting.
