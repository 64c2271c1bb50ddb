"""Daemon threads, running under a memory limit (`ulimit -v`), and pausing the garbage collector."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

from tui_dq.support.errors import OutOfMemory

Result = TypeVar("Result")
M_ARENA_MAX = -8  # from malloc.h

_lock = threading.Lock()
_silenced: list[list[int]] = []  # for each open block, the streams to restore


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_or_refuse(thread: threading.Thread) -> None:
    """Start the thread, or raise OutOfMemory if the system cannot."""
    try:
        thread.start()
    except RuntimeError:
        raise OutOfMemory from None


class Pool:
    """Runs work in order on up to `size` daemon threads, or on as many as there is memory for."""

    def __init__(self, size: int) -> None:
        self._size, self._threads = size, 0
        self._queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        if self._threads < self._size:
            try:
                start_or_refuse(threading.Thread(target=self._serve, daemon=True))
                self._threads += 1
            except OutOfMemory:
                if not self._threads:
                    raise
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._queue.put(partial(_run_into, future, work))
        return future

    def close(self) -> None:
        """Let the threads end once the submitted work is done. It does not wait for them."""
        for _ in range(self._threads):
            self._queue.put(None)

    def _serve(self) -> None:
        while work := self._queue.get():
            work()


def _run_into(future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)


def start_thread(work: Callable[[], Result]) -> Future[Result]:
    with closing(Pool(1)) as pool:
        return pool.submit(work)


@cache
def is_limited() -> bool:
    """Whether the address space is limited, as by `ulimit -v`, on Linux with glibc."""
    if sys.platform != "linux":
        return False
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return limit != resource.RLIM_INFINITY and hasattr(_libc(), "gnu_get_libc_version")


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)


def share_one_heap() -> None:
    """Under a memory limit, give all threads one heap. glibc would reserve 64 MB of the limit for each."""
    if is_limited():
        _libc().mallopt(M_ARENA_MAX, 1)


@contextmanager
def silent_c_streams() -> Iterator[None]:
    """Under a memory limit, hide what C code prints as memory runs out. Python's output is unaffected."""
    if not is_limited():
        yield
        return
    import ctypes

    streams = [ctypes.c_void_p.in_dll(_libc(), name) for name in ("stdout", "stderr")]
    with _lock:
        _silenced.append(_silenced[0] if _silenced else [stream.value or 0 for stream in streams])
        for stream in streams:
            stream.value = _null_stream() or stream.value
    try:
        yield
    finally:
        with _lock:
            usual = _silenced.pop()
            if not _silenced:
                for stream, address in zip(streams, usual, strict=True):
                    stream.value = address


@cache
def _null_stream() -> int | None:
    import ctypes

    _libc().fopen.restype = ctypes.c_void_p
    address: int | None = _libc().fopen(os.fsencode(os.devnull), b"w")
    return address


@contextmanager
def without_collection() -> Iterator[None]:
    """Collect no garbage inside the block, and leave all that exists at its end out of later collections."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
