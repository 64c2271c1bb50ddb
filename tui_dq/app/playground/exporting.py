"""Writes tables in the background, and sees that quitting leaves no part of a file."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from textual.screen import Screen

from tui_dq.app.background import start_task
from tui_dq.errors import InputError
from tui_dq.runs.run import Run
from tui_dq.saving import quoted_path
from tui_dq.solver import Solution
from tui_dq.threads import start_thread

CANCEL_SECONDS = 5  # so that a disk that has stopped answering cannot hold up quitting


class Exporter:
    def __init__(self, screen: Screen[None]) -> None:
        self._screen = screen
        self._writing: set[Future[None]] = set()
        self._cancelled = threading.Event()
        self._then: Callable[[], object] | None = None

    def export(self, run: Run, solution: Solution | None, path: Path) -> None:
        from tui_dq.runs.spreadsheet import tables_writer

        writing = start_thread(partial(tables_writer(run, solution), path, self._cancelled))
        self._writing.add(writing)
        start_task(self._screen, partial(self._report, writing, path))

    def when_done(self, then: Callable[[], object]) -> None:
        """Leave once all is written. If an export fails we stay, so that the user sees why."""
        if self._writing:
            self._then = then
            self._screen.notify("Finishing the export first. ctrl+c quits without it.")
        else:
            then()

    def cancel(self) -> None:
        """Stop writing, and wait until the temporary files are removed."""
        self._cancelled.set()
        wait(self._writing, CANCEL_SECONDS)

    async def _report(self, writing: Future[None], path: Path) -> None:
        try:
            await asyncio.wrap_future(writing)
            self._screen.notify(f"Saved {quoted_path(path)}.", markup=False)
        except InputError as error:
            self._then = None
            self._screen.notify(str(error), severity="error", markup=False, timeout=20)
        self._writing.remove(writing)
        if self._then is not None and not self._writing:
            self._screen.app.call_later(self._then)
            self._then = None
