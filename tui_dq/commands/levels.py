import click


@click.command()
def levels() -> None:
    """List the bundled levels."""
    from rich.table import Table
    from rich.text import Text

    from tui_dq.commands.output import console
    from tui_dq.level.catalog import bundled_levels
    from tui_dq.level.read import read_level

    table = Table("level", "size", "what to watch for", box=None, pad_edge=False)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for name, path in bundled_levels().items():
        level = read_level(path)
        table.add_row(Text(name, "bold"), f"{len(level.rows[0])}×{len(level.rows)}", Text(level.about))
    console().print(table)
