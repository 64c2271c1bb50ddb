"""Starts the command in a process of its own."""

import atexit
import gc

from tui_dq.memory import reserve_less


def start() -> None:
    # Importing Numba, SciPy or Textual makes many objects and no garbage. Looking for some, then and again
    # at exit, would add a fifth to a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    reserve_less()

    from tui_dq.commands import main

    main(prog_name="tui-dq")


if __name__ == "__main__":
    start()
