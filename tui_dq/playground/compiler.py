"""Compiles kernels in workers: those that a run needs now, and those that the user may soon ask for."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial

from tui_dq.explaining.attribution import BACKWARD_PASS
from tui_dq.learning.jit.kernels import Kernel
from tui_dq.playground.jobs import Host
from tui_dq.runs.batch import kernel_for
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run
from tui_dq.support.process import without_collection

COMPILE_AFTER_SECONDS = 0.15


class Compiler:
    """Makes a run fast. The run goes on meanwhile, with the same results."""

    def __init__(self, host: Host, on_change: Callable[[], None]) -> None:
        self._host, self._on_change = host, on_change
        self.is_compiling = False

    def compile(self, run: Run) -> None:
        if not self.is_compiling and not all(kernel.is_settled for kernel in run.kernels):
            self.is_compiling = True
            self._host.start_worker(partial(compile_aside, run.kernels), self._finish)

    def compile_if_slow(self, run: Run, since: float) -> None:
        """Compile once work that began at this time has turned out to be long."""
        if self._host.now() - since > COMPILE_AFTER_SECONDS:
            self.compile(run)

    def _finish(self, _: None) -> None:
        self.is_compiling = False
        self._on_change()


class Precompiler:
    """Readies the first comparison, fast play and account of a long run while the user reads.

    It tries each kernel once, so that one which cannot be compiled or cached is not tried for ever.
    """

    def __init__(self, host: Host, module: str) -> None:
        """`module` is imported in the worker too, so that no key has to wait for it."""
        self._host, self._module = host, module
        self._run: Run | None = None
        self._tried: set[object] = set()
        self._is_working = False

    def follow(self, run: Run) -> None:
        """Begin on this run's kernels, unless others are still under way."""
        if self._is_working or run is self._run:
            return
        self._run = run
        comparison = [kernel_for(run.world, learner, run.is_shared) for learner in run.first_learners]
        own = [*run.kernels, BACKWARD_PASS]
        identities = {kernel.identity for kernel in (*comparison, *own)}
        if identities - self._tried:
            groups = [
                [kernel for kernel in group if kernel.identity not in self._tried]
                for group in (comparison, own)
            ]
            self._tried |= identities
            self._is_working = True
            self._host.start_worker(partial(_prepare, self._module, groups), self._finish)

    def _finish(self, _: None) -> None:
        self._is_working = False
        self._host.wake()


def _prepare(module: str, groups: Sequence[Sequence[Kernel]]) -> None:
    # A pass of the garbage collector over this import's many objects would hold a key up.
    with without_collection():
        importlib.import_module(module)
    for kernels in groups:
        compile_aside(kernels, is_urgent=False)
