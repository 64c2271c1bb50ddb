"""Runs a program in a real pseudo-terminal, and notes when each frame arrives.

Nothing is emulated, so watching takes next to no time from the program. A frame's text is what it painted,
which may be only part of the screen. All times are milliseconds on one clock.
"""

import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import psutil

Size = tuple[int, int]  # columns, rows

# A terminal that says it has synchronized output is told where each frame ends.
SYNC_QUERY, SYNC_ANSWER, FRAME_END = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"
CURSOR_MOVE, ESCAPE = re.compile(r"\x1b\[\d+;\d+H"), re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PATIENCE_MS = 120_000
QUIET_MS = 50  # three of Textual's ticks


def now() -> float:
    return time.perf_counter() * 1000


def time_of(work: Callable[[], object]) -> float:
    began = now()
    work()
    return now() - began


@dataclass(frozen=True)
class Frame:
    arrived: float
    output: bytes

    @cached_property
    def text(self) -> str:
        return ESCAPE.sub("", CURSOR_MOVE.sub("\n", self.output.decode(errors="replace")))


@dataclass(frozen=True)
class Paint:
    shown: float  # from a key to the end of the frame that shows its effect
    settled: float  # and to the last of any frames that follow on its heels


class Terminal:
    def __init__(self, command: Sequence[str | Path], size: Size, environment: Mapping[str, str]) -> None:
        self._master, slave = pty.openpty()
        termios.tcsetwinsize(slave, size[::-1])
        environment = {**environment, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self._unfinished, self._arrived = b"", 0.0
        self.started = now()
        self._child = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment, start_new_session=True
        )
        os.close(slave)
        self.process = psutil.Process(self._child.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self._child.pid, signal.SIGKILL)  # with any compiler that it started
        self._child.wait()
        os.close(self._master)

    def send(self, keys: str) -> float:
        sent = now()
        os.write(self._master, keys.encode())
        return sent

    def frames(self, ms: float) -> Iterator[Frame]:
        """The frames that arrive in the next `ms`."""
        deadline = now() + ms
        while True:
            while FRAME_END in self._unfinished:
                output, _, self._unfinished = self._unfinished.partition(FRAME_END)
                yield Frame(self._arrived, output)
            if not self._read(deadline):
                return

    def rest(self, ms: float) -> list[Frame]:
        """Let time pass. Unlike a sleep, this never leaves the program stuck on a full terminal."""
        return list(self.frames(ms))

    def wait_for(self, pattern: str) -> Frame:
        """The next frame that paints text matching the regular expression."""
        for frame in self.frames(PATIENCE_MS):
            if re.search(pattern, frame.text):
                return frame
        raise TimeoutError(f"No frame showed {pattern!r}.")

    def time_to_first(self, text: str) -> float:
        """From the start of the process until `text` arrives. The first frame may have no marked end."""
        while text.encode() not in self._unfinished:
            if not self._read(self.started + PATIENCE_MS):
                raise TimeoutError(f"{text!r} was never painted.")
        return self._arrived - self.started

    def time_to_paint(self, keys: str, pattern: str) -> Paint:
        sent = self.send(keys)
        shown = last = self.wait_for(pattern)
        while following := next(self.frames(QUIET_MS), None):
            last = following
        return Paint(shown.arrived - sent, last.arrived - sent)

    def cpu_ms(self) -> float:
        return 1000 * sum(self.process.cpu_times()[:2])

    def wait_until_idle(self) -> None:
        deadline = now() + PATIENCE_MS
        while now() < deadline:
            before = self.cpu_ms()
            if not self.rest(200) and self.cpu_ms() == before and not self.process.children():
                return
        raise TimeoutError("The program never came to rest.")

    def _read(self, deadline: float) -> bool:
        left = deadline - now()
        if left <= 0 or not select.select([self._master], [], [], left / 1000)[0]:
            return False
        try:
            output = os.read(self._master, 1 << 16)
        except OSError:  # how Linux reports the end of a terminal's output
            output = b""
        self._arrived = now()
        if not output:
            last_words = Frame(self._arrived, self._unfinished).text[-2000:]
            raise ChildProcessError(f"The program ended:\n{last_words}")
        if SYNC_QUERY in self._unfinished[1 - len(SYNC_QUERY) :] + output:
            os.write(self._master, SYNC_ANSWER)
        self._unfinished += output
        return True
