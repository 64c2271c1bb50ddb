"""Ends the process on ctrl+c, a signal or a closed terminal, even if the event loop is stuck."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from textual.app import App

PATIENCE_SECONDS = 1.5
ATTEMPTS = 4
INTERRUPTED, HUNG_UP = 130, 129  # What a shell reports for SIGINT and SIGHUP.


class Stuck(Exception):
    """Raised in the code that holds up the event loop, so that the screens can still be unmounted."""


class Shutdown:
    """Asks the app to exit, then interrupts what holds it up, and at last ends the process without it."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self.status: int | None = None
        self._ctrl_c_presses = self._ctrl_c_handled = 0
        self._is_stuck = False

    def install(self, restore_terminal: Callable[[], None]) -> None:
        """Catch the signals. Only an app on a real terminal does."""
        self._loop, self._restore_terminal = asyncio.get_running_loop(), restore_terminal
        signal.signal(signal.SIGINT, self._on_signal)
        signal.signal(signal.SIGTERM, self._on_signal)
        if sys.platform != "win32":
            signal.signal(signal.SIGHUP, self._on_signal)
            # Python runs no handler while the main thread is in compiled code, but does write to this pipe.
            reader, writer = os.pipe()
            os.set_blocking(writer, False)
            signal.set_wakeup_fd(writer)

            def watch() -> None:
                while (number := os.read(reader, 1)[0]) not in (signal.SIGTERM, signal.SIGHUP):
                    pass
                self.request(128 + number)

            _start(watch)

    def ctrl_c_pressed(self) -> None:
        """Called from the thread that reads the terminal. The app has a moment to handle the key."""

        def check(press: int) -> None:
            time.sleep(PATIENCE_SECONDS)
            if self._ctrl_c_handled < press:
                self.request(INTERRUPTED)

        self._ctrl_c_presses += 1
        _start(partial(check, self._ctrl_c_presses))

    def ctrl_c_handled(self) -> None:
        self._ctrl_c_handled += 1

    def request(self, status: int) -> None:
        """Any thread may call this. The first status counts."""
        if self.status is None:
            self.status = status
            if self._app.is_headless:
                self._app.exit(return_code=status)
            else:
                _start(partial(self._enforce, status))

    def _on_signal(self, number: int, _: object) -> None:
        if self._is_stuck:
            self._is_stuck = False
            raise Stuck
        self.request(128 + number)

    def _enforce(self, status: int) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(partial(self._app.exit, return_code=status))
        for _ in range(ATTEMPTS):
            answered = threading.Event()
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(answered.set)
            time.sleep(PATIENCE_SECONDS)
            if not answered.is_set() and self._loop.is_running():
                self._interrupt()
        try:
            _start(self._restore_terminal).join(PATIENCE_SECONDS)
        finally:
            os._exit(status)

    def _interrupt(self) -> None:
        self._is_stuck = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGTERM)
        else:  # Sent to the main thread, it also ends a wait for a lock.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
