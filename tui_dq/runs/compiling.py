"""Compiles kernels: `compile_here` for a caller that waits, and `compile_aside` for a background thread.

Numba holds the GIL for seconds as it compiles. Another process can compile into the disk cache instead, from
which loading is quick.
"""

import atexit
import gc
import importlib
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

from tui_dq.learning.argmax_cache import LONG_ROW
from tui_dq.learning.jit.kernels import FunctionKernel, Kernel, LearningKernel
from tui_dq.runs.batch import Batch, Request, sampling_for
from tui_dq.support.process import cores, is_limited, without_collection
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World

MOST_PROCESSES = 2
# Not the lowest priority, since the user may come to wait for such a process on a busy machine.
NICENESS = 10
WITH_A_LONG_ROW = f"map = 'S'\ntiles.S.actions = [{{ name = 'a', count = {LONG_ROW}, to = 'end' }}]"

_filling: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)  # by kernel


def compile_here(kernels: Sequence[Kernel]) -> None:
    """Compile the kernels, or load them from the disk cache, as soon as possible."""
    if is_limited():  # Each process has its own `ulimit -v`, and Numba never frees the memory that it takes.
        _fill_cache(kernels)
    # After the first kernel, others reuse most of its compiled code, so a second process would gain nothing.
    is_first = "numba" not in sys.modules
    slow = _slow(kernels) if is_first and cores() > 1 else []
    if len(slow) > 1:
        with _compiling_process(slow[1::2]):
            _load_or_compile(slow[::2])
    _load_or_compile(kernels)


def compile_aside(kernels: Sequence[Kernel], is_urgent: bool = True) -> None:
    """Compile the kernels in other processes and load them, so that this one's other threads keep running.

    If urgent, any that cannot be cached are compiled here. If not, they are skipped, and one process works
    at low priority.
    """
    if all(kernel.is_settled for kernel in kernels):
        return
    # A pass of the garbage collector over Numba's many objects would delay a keypress by 50 ms.
    with without_collection():
        importlib.import_module("tui_dq.learning.jit.compiler")
    _fill_cache(kernels, is_urgent)
    with without_collection():
        _load_or_compile([kernel for kernel in kernels if is_urgent or kernel.is_cached()])


def _load_or_compile(kernels: Sequence[Kernel]) -> None:
    for kernel in kernels:
        if not kernel.is_settled:
            kernel.compile(_example_for(kernel))


def _example_for(kernel: Kernel) -> tuple[Any, ...]:
    """Arguments of the right types, which depend on the world only through whether it has long rows."""
    if isinstance(kernel, FunctionKernel):
        return kernel.example_arguments()
    assert isinstance(kernel, LearningKernel)
    world = World(parse_level(WITH_A_LONG_ROW if kernel.caches_argmax else "map = 'SG'", "any.toml"))
    sampling = sampling_for(world, None, np.ones(1, np.int64))
    return Batch(world, kernel.learner, sampling, [0], kernel.is_detailed).arguments(Request(0))


def _fill_cache(kernels: Sequence[Kernel], is_urgent: bool = True) -> None:
    """Have other processes compile what the disk cache lacks, and wait for them."""
    with ExitStack() as stack:
        # Threads that lock in one order cannot deadlock.
        for identity in sorted({kernel.identity for kernel in kernels}, key=repr):
            stack.enter_context(_filling[identity])
        slow = _slow(kernels)
        count = min(len(slow), MOST_PROCESSES if is_urgent else 1)
        for first in range(count):
            stack.enter_context(_compiling_process(slow[first::count], is_urgent))


def _slow(kernels: Sequence[Kernel]) -> list[Kernel]:
    """The distinct kernels that the disk cache could hold, but does not."""
    return list({kernel.identity: kernel for kernel in kernels if kernel.would_be_slow()}.values())


@contextmanager
def _compiling_process(kernels: list[Kernel], is_urgent: bool = True) -> Iterator[None]:
    """Compile in another process during the block, and wait for it. If it fails, they are left uncached."""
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
    _load_or_compile(pickle.load(sys.stdin.buffer))
    os._exit(0)  # The files are written, and someone is waiting.
