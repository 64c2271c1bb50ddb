"""The app's terminal: a driver that survives bad input, and exiting on ctrl+c, a signal or a hang-up."""

import asyncio
import codecs
import io
import os
import re
import select
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from textual.app import App
from textual.events import Key
from textual.message import Message

if sys.platform == "win32":
    from textual.drivers.windows_driver import WindowsDriver as PlatformDriver
else:
    from textual.drivers.linux_driver import LinuxDriver as PlatformDriver

PATIENCE_SECONDS = 1.5
ATTEMPTS = 4
INTERRUPTED, HUNG_UP = 130, 129  # What a shell reports for SIGINT and SIGHUP.
POLL_SECONDS = 0.1  # Also how long an escape waits for the rest of its sequence.
MOUSE_OFF = "\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l"
# An old-style report is three raw bytes, and some terminals send NaN for a position.
BAD_MOUSE_REPORT = re.compile(rb"\x1b\[M[ -\xff][\0 -\xff]{2}|\x1b\[<?[-\d;]*NaN[-\d;Na]*[Mm]")
UNFINISHED_MOUSE_REPORT = re.compile(rb"\x1b(\[(M[\0 -\xff]{0,2}|<?[-\d;Na]*))?\Z")
# Textual reads escape and a key that follows at once as alt with that key. Only fields use alt, to move by
# words and delete them.
ESCAPE_BEFORE_KEY = re.compile(rb"\x1b(?=[^\[Obf\x7f])")
ESCAPE_KEY = b"\x1b[27u"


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

            _start_thread(watch)

    def ctrl_c_pressed(self) -> None:
        """Called from the thread that reads the terminal. The app has a moment to handle the key."""

        def check(press: int) -> None:
            time.sleep(PATIENCE_SECONDS)
            if self._ctrl_c_handled < press:
                self.request(INTERRUPTED)

        self._ctrl_c_presses += 1
        _start_thread(partial(check, self._ctrl_c_presses))

    def ctrl_c_handled(self) -> None:
        self._ctrl_c_handled += 1

    def request(self, status: int) -> None:
        """Any thread may call this. The first status counts."""
        if self.status is None:
            self.status = status
            if self._app.is_headless:
                self._app.exit(return_code=status)
            else:
                _start_thread(partial(self._enforce, status))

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
            _start_thread(self._restore_terminal).join(PATIENCE_SECONDS)
        finally:
            os._exit(status)

    def _interrupt(self) -> None:
        self._is_stuck = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGTERM)
        else:  # Sent to the main thread, it also ends a wait for a lock.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _start_thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class _Output(io.FileIO):
    """Ignores failed writes. One would end Textual's writer thread, and the app would wait for ever."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


class TerminalDriver(PlatformDriver):
    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._shutdown: Shutdown = app.shutdown
        self._shutdown.install(self._restore)
        if sys.platform != "win32":  # There Textual draws on standard error, which may be a file.
            output = io.BufferedWriter(_Output(1, "w", closefd=False))
            self._file = io.TextIOWrapper(output, sys.stdout.encoding, sys.stdout.errors)

    def _restore(self) -> None:
        self.write(MOUSE_OFF)  # Textual does this only from the main thread.
        self.stop_application_mode()
        self.close()

    def process_message(self, message: Message) -> None:
        if isinstance(message, Key) and message.key == "ctrl+c":
            self._shutdown.ctrl_c_pressed()
        super().process_message(message)

    if sys.platform != "win32":

        def run_input_thread(self) -> None:
            """Textual's own loop has no hook between reading bytes and parsing them."""
            from textual._xterm_parser import XTermParser

            parser, decode = XTermParser(), codecs.getincrementaldecoder("utf-8")("ignore").decode
            # Before the app took the terminal over, it turned each Enter into a line feed.
            held = (self._read(0) or b"").replace(b"\n", b"\r")
            while not self.exit_event.is_set():
                if (fresh := self._read(POLL_SECONDS)) is None:
                    self._shutdown.request(HUNG_UP)
                    return
                data, held = BAD_MOUSE_REPORT.sub(b"", held + fresh), b""
                data = ESCAPE_BEFORE_KEY.sub(ESCAPE_KEY, data)
                if fresh and (unfinished := UNFINISHED_MOUSE_REPORT.search(data)):
                    data, held = data[: unfinished.start()], unfinished[0]
                elif data.endswith(b"\x1b"):  # Nothing followed it, so the parser need not wait again.
                    data = data[:-1] + ESCAPE_KEY
                text = decode(data)
                for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                    self.process_message(message)

        def _read(self, seconds: float) -> bytes | None:
            """What the terminal sends within that time, or None if it has closed."""
            if not select.select([self.fileno], [], [], seconds)[0]:
                return b""
            try:
                return os.read(self.fileno, 4096) or None
            except OSError:
                return None
