"""Textual's driver for the terminal, made to survive bad input and to report ctrl+c and a hang-up."""

import codecs
import io
import os
import re
import select
import sys
from typing import Any

from textual.events import Key
from textual.message import Message

from tui_dq.app.shutdown import HUNG_UP, Shutdown

if sys.platform == "win32":
    from textual.drivers.windows_driver import WindowsDriver as PlatformDriver
else:
    from textual.drivers.linux_driver import LinuxDriver as PlatformDriver

POLL_SECONDS = 0.1  # Also how long an escape waits for the rest of its sequence.
MOUSE_OFF = "\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l"
# An old-style report is three raw bytes, and some terminals send NaN for a position.
BAD_MOUSE_REPORT = re.compile(rb"\x1b\[M[ -\xff][\0 -\xff]{2}|\x1b\[<?[-\d;]*NaN[-\d;Na]*[Mm]")
UNFINISHED_MOUSE_REPORT = re.compile(rb"\x1b(\[(M[\0 -\xff]{0,2}|<?[-\d;Na]*))?\Z")
# Textual reads escape and a key that follows at once as alt with that key. Only fields use alt, to move by
# words and delete them.
ESCAPE_BEFORE_KEY = re.compile(rb"\x1b(?=[^\[Obf\x7f])")
ESCAPE_KEY = b"\x1b[27u"


class _Output(io.FileIO):
    """If a write failed, Textual's writing thread would end and the app would wait for it for ever."""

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
