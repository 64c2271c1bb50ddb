"""The entry point: it sets up the process, and runs the command line."""

import atexit
import gc
import os
import sys
import threading
from contextlib import suppress

from tui_dq.support.errors import OUT_OF_MEMORY, is_out_of_memory


def start() -> None:
    status: int | None = None

    @atexit.register  # first, so that it runs last
    def exit_without_teardown() -> None:
        # If Python shuts down while a thread is inside SciPy's SuperLU, it prints an error and exits 120.
        # A thread that is loading a kernel is likewise inside LLVM, which must not be torn down under it.
        uses_native_code = "scipy.sparse.linalg" in sys.modules or "numba" in sys.modules
        if status is not None and threading.active_count() > 1 and uses_native_code:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(status)

    # Importing Numba, SciPy or Textual makes many objects and no garbage. Collecting then, and again
    # at exit, would add a fifth to a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Nothing here multiplies dense matrices, so OpenBLAS's threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from tui_dq.cli.main import main
    from tui_dq.cli.termination import clean_termination

    try:
        with clean_termination():
            main(prog_name="tui-dq")
    except SystemExit as leaving:
        status = int(leaving.code or 0)
        raise
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        sys.stderr.write(f"Error: {OUT_OF_MEMORY}\n")
        sys.exit(status := 2)


if __name__ == "__main__":
    start()
