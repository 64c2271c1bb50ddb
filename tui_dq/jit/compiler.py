"""Hands the marked plain Python to Numba, through its disk cache."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import njit, typeof
from numba.extending import register_jitable

from tui_dq.compilable import DISPATCHERS, MARKED
from tui_dq.jit.cache import CachedKernel
from tui_dq.jit.structs import INLINED, OPTIONS, register_dispatcher, register_struct

_PACKAGE = Path(__file__).parent.parent
_SOURCES = [_PACKAGE / "compilable.py"] + [
    path for package in ("jit", "learning", "mdp") for path in sorted((_PACKAGE / package).rglob("*.py"))
]
# Numba notices changes only in the file of the function that it caches, so this goes into the kernel's name.
_ENGINE = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def is_disabled() -> bool:
    """Whether the user has turned Numba off, as NUMBA_DISABLE_JIT=1 does."""
    return bool(numba.config.DISABLE_JIT)


def cache_for(function: Callable[..., Any], identity: object) -> CachedKernel | None:
    """Where this variant of a function is cached, if any folder can be written to."""
    if is_disabled():
        return None
    try:
        folder = Path(njit(cache=True)(function).stats.cache_path)
    except RuntimeError:
        return None
    # These are all that would make Numba discard a cached file.
    stamp = numba.__version__, sys.version, Path(function.__code__.co_filename).stat().st_mtime_ns
    return CachedKernel(folder, _ENGINE, hashlib.sha256(repr((identity, stamp)).encode()).hexdigest()[:24])


def compile_with(
    function: Callable[..., Any],
    constants: dict[str, Any],
    example: tuple[Any, ...],
    cache: CachedKernel | None,
) -> Callable[..., Any]:
    """Compile `function` for arguments like `example`, with `constants` among its globals."""
    while DISPATCHERS:
        register_dispatcher(*DISPATCHERS.pop())
    while MARKED:
        code = MARKED.pop()
        if isinstance(code, type):
            register_struct(code)
        else:
            register_jitable(**INLINED)(code)
    copy = FunctionType(function.__code__, function.__globals__ | constants)
    signatures = [tuple(typeof(argument) for argument in example)]
    compiled: Callable[..., Any]
    if cache is not None:
        copy.__qualname__ = cache.name
        with suppress(OSError):  # The disk is full, or the folder has become read-only.
            if not cache.is_whole():
                cache.delete()
            compiled = njit(signatures, nogil=True, cache=True, **OPTIONS)(copy)
            cache.record_use()
            return compiled
    compiled = njit(signatures, nogil=True, **OPTIONS)(copy)
    return compiled
