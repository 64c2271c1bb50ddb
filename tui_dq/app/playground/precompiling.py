"""Readies the first comparison, fast play and account of a long run while the user reads."""

import importlib
from collections.abc import Sequence
from functools import partial

from tui_dq.controller.jobs import Host
from tui_dq.garbage import without_collection
from tui_dq.jit.kernels import BACKWARD_PASS, Kernel
from tui_dq.runs.batch import kernel_for
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run


class Precompiler:
    """Tries each kernel once, so that one which cannot be compiled or cached is not tried for ever."""

    def __init__(self, host: Host) -> None:
        self._host = host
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
            self._host.start_worker(partial(_prepare, groups), self._finish)

    def _finish(self, _: None) -> None:
        self._is_working = False
        self._host.wake()


def _prepare(groups: Sequence[Sequence[Kernel]]) -> None:
    # A pass of the garbage collector over this import's many objects would hold a key up.
    with without_collection():
        importlib.import_module("tui_dq.app.comparison.screen")
    for kernels in groups:
        compile_aside(kernels, is_urgent=False)
