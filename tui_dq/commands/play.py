import os
from pathlib import Path
from typing import Any

import click

from tui_dq.commands.options import open_run, rule_option, run_options
from tui_dq.errors import InputError
from tui_dq.garbage import without_collection

# With this seed the first steps all move, and at step 3 Q looks up a lucky reward that Double Q does not.
OPENING_LEVEL, OPENING_SEED = "noisy-3x3", 230


@click.command()
@click.argument("level", required=False)
@click.option("--at", metavar="STEP", help="Open at a step, such as 2500 or 50M, or an episode, such as e12.")
@rule_option
@run_options
def play(level: str | None, at: str | None, rule_files: tuple[str, ...], **flags: Any) -> None:
    """Open the playground on LEVEL, or on a saved run."""
    if level is None:
        level = OPENING_LEVEL
        if flags["seed"] is None:
            flags["seed"] = OPENING_SEED
    # Passes of the garbage collector over what is imported here would delay the first frame.
    with without_collection():
        from tui_dq.runs.search import Destination

        run, saved_at = open_run(level, rule_files, flags)
        destination = (saved_at or 0) if at is None else Destination.parse(at)
        require_terminal()

        from tui_dq.app.application import Application

    Application(run, destination, path=None if saved_at is None else Path(level)).run_to_exit()


def require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        raise InputError(
            "The app needs a terminal. These commands need none: levels, solve, trace, why, compare."
        )
