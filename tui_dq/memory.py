"""Running under a limit on address space, such as `ulimit -v`, with Linux's usual C library."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

M_ARENA_MAX = -8  # from malloc.h

_lock = threading.Lock()
_silenced: list[list[int]] = []  # for each open block, the streams to restore


@cache
def is_limited() -> bool:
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
    """glibc reserves 64 MB of addresses for each thread's own heap, and the limit counts them as used."""
    if is_limited():
        _libc().mallopt(M_ARENA_MAX, 1)


@contextmanager
def silent_c_streams() -> Iterator[None]:
    """Drop what C code prints as memory runs out. Python does not write through these streams."""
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
