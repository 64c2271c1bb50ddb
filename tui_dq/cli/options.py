"""The options that several commands share, and the files that they write."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tui_dq.support.errors import InputError
from tui_dq.support.saving import check_not_input, is_same_file, is_stream, quoted_path, write_bytes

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


def run_options(command: Command) -> Command:
    for option in reversed(_RUN_OPTIONS):
        command = option(command)
    return command


def open_run(level_or_run: str, rule_files: Sequence[str], flags: dict[str, Any]) -> tuple["Run", int | None]:
    """A run at step 0, of a level or from a saved file; and the step that it was saved at, if it was."""
    from tui_dq.runs.loading import is_saved_run
    from tui_dq.runs.run import Run
    from tui_dq.runs.saved import open_saved_run
    from tui_dq.world.level.reading import find_level, read_level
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


def print_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def settings_from(flags: dict[str, Any]) -> "Settings":
    from tui_dq.runs.settings import Settings

    return Settings(**{name: value for name, value in flags.items() if value is not None})


OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True, path_type=Path)
STANDARD_OUTPUT = Path("-")


def output_options(command: Command) -> Command:
    output = click.option(
        "-o", "--output", type=OUTPUT, default="-", metavar="FILE", help="Write FILE instead of printing."
    )
    force = click.option("--force", is_flag=True, help="Let -o replace a file that holds something else.")
    return output(force(command))


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | str | int | None]) -> None:
    """Refuse, before the work, outputs that could not be written or would replace an input or each other."""
    paths = [path for path in outputs if path is not None and path != STANDARD_OUTPUT]
    for index, path in enumerate(paths):
        check_not_input(path, inputs)
        others: dict[str, Path | int] = {repr(str(other)): other for other in paths[:index]}
        if not is_stream(path):
            _check_folder(path)
            others |= {"standard output": 1, "standard error": 2}
        for name, other in others.items():
            if is_same_file(path, other):
                raise InputError(
                    f"{quoted_path(path)} and {name} are the same file. Give each output its own."
                )


def _check_folder(path: Path) -> None:
    """Refuse an output whose folder cannot take a new file. Click checks the file itself."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise InputError(f"There is no folder {quoted_path(path.parent)} to write {path.name!r} in.")
    if not os.access(folder := Path(os.path.realpath(path)).parent, os.W_OK):
        raise InputError(f"The folder {quoted_path(folder)} cannot be written in.")


def write_output(path: Path, text: str) -> None:
    if path == STANDARD_OUTPUT:
        sys.stdout.buffer.write(text.encode())
    else:
        write_bytes(path, text.encode())


def write_starting_file(path: Path, text: str, force: bool) -> None:
    """Write a file that the user will edit, so that repeating the command cannot undo the edits."""
    if not force and path != STANDARD_OUTPUT and _holds_something_else(path, text.encode()):
        raise InputError(
            f"{quoted_path(path)} already exists and holds something else, so it was left as it is. "
            "Choose another name, or add --force to replace it."
        )
    write_output(path, text)


def _holds_something_else(path: Path, data: bytes) -> bool:
    if is_stream(path) or not os.path.exists(path):  # noqa: PTH110
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(data) + 1) not in (b"", data)
    return True
