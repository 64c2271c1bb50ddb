"""Stops a call to a user's code that takes too long, by raising an exception in its thread."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeVar

from tui_dq.learning.user_rules.origin import is_library
from tui_dq.support.errors import InputError
from tui_dq.support.process import start_or_refuse

Result = TypeVar("Result")
TICK_SECONDS = 0.1
DEBUGGERS = ("bdb.py", "pydevd")


class _Stop(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it through."""


@dataclass(slots=True)
class _Call:
    seconds_left: float  # counted in ticks, so that a suspended process loses none


_calls: dict[int, _Call] = {}  # by thread
_lock = threading.Lock()
_watchdog: threading.Thread | None = None


def call_within(seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function. If it takes too long, raise an InputError whose traceback ends where it had got to."""
    global _watchdog
    thread = threading.get_ident()
    try:
        try:
            with _lock:
                _calls[thread] = _Call(seconds)
                if _watchdog is None or not _watchdog.is_alive():
                    _watchdog = threading.Thread(target=_watch, daemon=True)
                    start_or_refuse(_watchdog)
            return function(*arguments)
        finally:
            with _lock:
                _calls.pop(thread, None)
    except _Stop as stop:
        error = InputError(f"It was stopped after {seconds:g} seconds. Look for a loop that never ends.")
        raise error.with_traceback(stop.__traceback__) from None


def _watch() -> None:
    global _watchdog
    while True:
        time.sleep(TICK_SECONDS)
        with _lock:
            if not _calls:
                _watchdog = None
                return
            frames = sys._current_frames()
            for thread, call in _calls.items():
                if thread in frames and _is_timed(frames[thread]):
                    call.seconds_left -= TICK_SECONDS
                if call.seconds_left <= 0:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(_Stop)
                    )


def _is_timed(innermost: FrameType) -> bool:
    """Time spent importing a library, or at a debugger's prompt, is not the code's own."""
    for frame, _ in traceback.walk_stack(innermost):
        file = frame.f_code.co_filename
        if file == __file__:
            break
        is_importing = frame.f_code.co_name == "<module>" and is_library(file)
        if is_importing or any(each in file for each in DEBUGGERS):
            return False
    return True
