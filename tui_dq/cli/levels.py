"""The commands about a level: levels, solve and import."""

import sys
from pathlib import Path

import click

import tui_dq
from tui_dq.cli.options import gamma_option, json_option, output_options
from tui_dq.cli.outputs import check_outputs, write_starting_file
from tui_dq.world.importing.formats import FORMATS


@click.command()
def levels() -> None:
    """List the bundled levels."""
    from rich.table import Table
    from rich.text import Text

    from tui_dq.drawing.console import console
    from tui_dq.world.level.catalog import bundled_levels
    from tui_dq.world.level.reading import read_level

    table = Table("level", "size", "what to watch for", box=None, pad_edge=False)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for name, path in bundled_levels().items():
        level = read_level(path)
        table.add_row(Text(name, "bold"), f"{len(level.rows[0])}×{len(level.rows)}", Text(level.about))
    console().print(table)


@click.command()
@click.argument("level")
@gamma_option
@json_option
def solve(level: str, gamma: float | None, as_json: bool) -> None:
    """Print the exact values of LEVEL and an optimal policy."""
    from tui_dq.cli.solution import as_dict, in_words
    from tui_dq.drawing.console import print_json

    world = tui_dq.load(level)
    solution = tui_dq.solve(world, gamma)
    if as_json:
        print_json(as_dict(world, solution))
    else:
        click.echo("\n".join(in_words(world, solution)))


@click.command("import")
@click.argument("source", type=click.Choice(list(FORMATS), case_sensitive=False))
@click.argument("file", default="-")
@output_options
def import_(source: str, file: str, output: Path, force: bool) -> None:
    """Print another tool's map as a level.

    FILE holds the map's rows, or a Python list of them. Without it, or with -, the map is read from
    standard input. Keep the level with -o NAME.toml
    """
    from tui_dq.world.importing.convert import import_map
    from tui_dq.world.level.source import read_stream, read_text

    check_outputs([output], [0 if file == "-" else file])
    if file != "-":
        text = read_text(Path(file))
    elif sys.stdin is None:
        raise click.UsageError("Standard input is closed. Give a FILE.")
    else:
        if sys.stdin.isatty():
            ending = "ctrl+z, enter" if sys.platform == "win32" else "ctrl+d"
            click.echo(f"Paste the map, then press enter and {ending}.", err=True)
        file = "standard input"
        text = read_stream(sys.stdin.buffer, file)
    write_starting_file(output, import_map(source, text, file), force)
