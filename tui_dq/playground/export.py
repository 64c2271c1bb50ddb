"""Exports a run's tables in the background, to a file that is written whole or not at all."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from tui_dq.playground.jobs import Command, Host
from tui_dq.runs.run import Run
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.process import start_thread
from tui_dq.support.saving import quoted_path

CANCEL_SECONDS = 5  # so that a disk that has stopped answering cannot hold up quitting


class Exporter:
    """Writes tables in the background, and sees that quitting leaves no part of a file."""

    def __init__(
        self, host: Host, notify: Callable[..., None], call_later: Callable[[Command], object]
    ) -> None:
        self._host, self._notify, self._call_later = host, notify, call_later
        self._writing: set[Future[None]] = set()
        self._cancelled = threading.Event()
        self._then: Callable[[], object] | None = None

    def export(self, run: Run, solution: Solution | None, path: Path) -> None:
        from tui_dq.runs.spreadsheet import tables_writer

        writing = start_thread(partial(tables_writer(run, solution), path, self._cancelled))
        self._writing.add(writing)
        self._host.start_worker(partial(_problem_of, writing), partial(self._report, writing, path))

    def when_done(self, then: Callable[[], object]) -> None:
        """Call `then` once all is written, but not if an export fails, so that the user sees why."""
        if self._writing:
            self._then = then
            self._notify("Finishing the export first. ctrl+c quits without it.")
        else:
            then()

    def cancel(self) -> None:
        """Stop writing, and wait until the temporary files are removed."""
        self._cancelled.set()
        wait(self._writing, CANCEL_SECONDS)

    def _report(self, writing: Future[None], path: Path, problem: str | None) -> None:
        if problem is None:
            self._notify(f"Saved {quoted_path(path)}.", markup=False)
        else:
            self._then = None
            self._notify(problem, severity="error", markup=False, timeout=20)
        self._writing.remove(writing)
        if self._then is not None and not self._writing:
            self._call_later(self._then)
            self._then = None


def _problem_of(writing: Future[None]) -> str | None:
    """Wait for an export, and return why it failed, if it did."""
    try:
        writing.result()
    except InputError as error:
        return str(error)
    return None
