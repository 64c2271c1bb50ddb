"""Starts the command in a process of its own."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress


def start() -> None:
    status: int | None = None

    @atexit.register  # first, so that it runs last
    def leave_threads_behind() -> None:
        # If Python shuts down while a thread is inside SciPy's SuperLU, it prints an error and exits 120.
        if status is not None and threading.active_count() > 1 and "scipy.sparse.linalg" in sys.modules:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(status)

    # Importing Numba, SciPy or Textual makes many objects and no garbage. Looking for some, then and again
    # at exit, would add a fifth to a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Nothing here multiplies dense matrices, so OpenBLAS's threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from tui_dq.commands import main

    try:
        main(prog_name="tui-dq")
    except SystemExit as leaving:
        status = int(leaving.code or 0)
        raise


if __name__ == "__main__":
    start()
