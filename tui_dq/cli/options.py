"""The options that several commands share, and the run that they describe."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tui_dq.support.errors import InputError

if TYPE_CHECKING:
    from tui_dq.runs.run import Run
    from tui_dq.runs.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])
gamma_option = click.option(
    "--gamma", type=float, metavar="G", help="Discount, 0 to 1.  [default: the level's]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rule_option = click.option(
    "--rule", "rule_files", multiple=True, metavar="FILE", help="A rule file that a saved run needs."
)
_RUN_OPTIONS = [
    click.option("--seed", type=int, metavar="N", help="Decides every random draw.  [default: 0]"),
    click.option(
        "--learners",
        metavar="LIST",
        help='Rules or rule files, with any options: "q,double:alpha=0.2,mine.py".  [default: q,double]',
    ),
    click.option(
        "--experience",
        type=click.Choice(["own", "shared"], case_sensitive=False),
        help="Each learner acts for itself, or all learn from the first one's moves.  [default: own]",
    ),
    gamma_option,
    click.option(
        "--alpha", metavar="RATE", help='Step size: a number, 1/n or "1/n^p".  [default: the level\'s]'
    ),
    click.option(
        "--epsilon", metavar="RATE", help="Chance of exploring, in the same forms.  [default: the level's]"
    ),
    click.option(
        "--initial", type=float, metavar="V", help="Every entry's initial value.  [default: the level's]"
    ),
]
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True, path_type=Path)


def run_options(command: Command) -> Command:
    for option in reversed(_RUN_OPTIONS):
        command = option(command)
    return command


def output_options(command: Command) -> Command:
    output = click.option(
        "-o", "--output", type=OUTPUT, default="-", metavar="FILE", help="Write FILE instead of printing."
    )
    force = click.option("--force", is_flag=True, help="Let -o replace a file that holds something else.")
    return output(force(command))


def open_run(level_or_run: str, rule_files: Sequence[str], flags: dict[str, Any]) -> tuple["Run", int | None]:
    """A run at step 0, of a level or from a saved file; and the step that it was saved at, if it was."""
    from tui_dq.runs.loading import is_saved_run
    from tui_dq.runs.run import Run
    from tui_dq.runs.saved import open_saved_run
    from tui_dq.world.level.catalog import find_level
    from tui_dq.world.level.reading import read_level
    from tui_dq.world.world import World

    path = find_level(level_or_run)
    if not is_saved_run(path):
        if rule_files:
            raise InputError("--rule is for a saved run. On a level, name the file in --learners.")
        return Run(World(read_level(path)), settings_from(flags)), None
    if given := [f"--{name}" for name, value in flags.items() if value is not None]:
        raise InputError(f"A saved run brings its own settings. Leave out {' and '.join(given)}.")
    run, step = open_saved_run(path, rule_files)
    if run.changed_rules:
        print_notes([run.changed_rules])
    return run, step


def settings_from(flags: dict[str, Any]) -> "Settings":
    from tui_dq.runs.settings import Settings

    return Settings(**{name: value for name, value in flags.items() if value is not None})


def print_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)
