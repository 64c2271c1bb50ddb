"""Makes a run fast in a worker. The run goes on meanwhile, with the same results."""

from collections.abc import Callable
from functools import partial

from tui_dq.controller.jobs import Host
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run

COMPILE_AFTER_SECONDS = 0.15


class Compiler:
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
