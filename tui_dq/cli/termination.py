"""Makes SIGTERM and SIGHUP end a command as ctrl+c does, so that it cleans up after itself."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

CLEAN_UP_SECONDS = 10


@contextmanager
def clean_termination() -> Iterator[None]:
    """The exit status is then 128 plus the signal's number. The app replaces these handlers with its own."""
    received = 0

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal received
        if received:  # A second signal must not cut the cleaning up short.
            return
        received = number
        if sys.platform != "win32":  # The alarm ends the process if a user's code swallows the interrupt.
            signal.alarm(CLEAN_UP_SECONDS)
        on_ctrl_c = signal.getsignal(signal.SIGINT)  # A background job may have none.
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)

    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
                signal.signal(number, interrupt)
    try:
        yield
    finally:
        if received:
            # A terminal sends ctrl+c to the processes that a rule file started too. `kill` does not.
            for process in _descendants():
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(process, signal.SIGTERM)
            raise SystemExit(128 + received)


def _descendants() -> list[int]:
    """The ids of this process's children, and of theirs. Only Linux lists them."""
    parents = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):  # It has just ended.
            parents[int(file.parent.name)] = int(file.read_bytes().rpartition(b")")[2].split()[1])
    family = [os.getpid()]
    for member in family:
        family.extend(child for child, parent in parents.items() if parent == member)
    return family[1:]
