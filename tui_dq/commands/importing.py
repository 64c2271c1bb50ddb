import sys
from pathlib import Path

import click

from tui_dq.commands.files import check_outputs, output_options, write_starting_file
from tui_dq.importing.formats import FORMATS


@click.command("import")
@click.argument("source", type=click.Choice(list(FORMATS), case_sensitive=False))
@click.argument("file", default="-")
@output_options
def import_(source: str, file: str, output: Path, force: bool) -> None:
    """Print another tool's map as a level.

    FILE holds the map's rows, or a Python list of them. Without it, or with -, the map is read from
    standard input. Keep the level with -o NAME.toml
    """
    from tui_dq.importing.convert import import_map
    from tui_dq.level.files import read_stream, read_text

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
