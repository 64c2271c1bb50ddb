"""Keeps libraries from reserving memory that the work needs."""

import os
import sys

M_ARENA_MAX = -8  # from glibc's malloc.h


def is_capped() -> bool:
    """Whether Linux limits this process's address space, as `ulimit -v` does."""
    if sys.platform != "linux":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def reserve_less() -> None:
    """Call this before NumPy is imported, and before any thread starts."""
    # Nothing here multiplies dense matrices, and each thread of OpenBLAS would reserve a buffer.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if is_capped():
        import ctypes

        # glibc would reserve 64 MB or more for each thread.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(M_ARENA_MAX, 1)
