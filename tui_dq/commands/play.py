import os
from typing import Any

import click

from tui_dq.commands.options import run_options, settings_from
from tui_dq.errors import InputError


@click.command()
@click.argument("level", default="noisy-3x3")
@click.option("--at", type=click.IntRange(min=0), default=0, metavar="STEP", help="Open at this step.")
@run_options
def play(level: str, at: int, **flags: Any) -> None:
    """Open the playground on LEVEL."""
    from tui_dq.level.catalog import load_level
    from tui_dq.runs.run import Run, check_step
    from tui_dq.world.world import World

    run = Run(World(load_level(level)), settings_from(flags))
    check_step(at)
    require_terminal()

    from tui_dq.app.application import Application

    Application(run, at).run_to_exit()


def require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        raise InputError("The app needs a terminal. These commands need none: levels, solve, trace, compare.")
