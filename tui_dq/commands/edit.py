from pathlib import Path

import click

from tui_dq.commands.play import require_terminal


@click.command()
@click.argument("file", required=False)
def edit(file: str | None) -> None:
    """Open the editor on FILE or a bundled level. If there is no such file, start it blank."""
    from tui_dq.editing.draft import Draft
    from tui_dq.level.catalog import bundled_levels, find_level

    path = find_level(file) if file in bundled_levels() else Path(file) if file else None
    draft = Draft.open(path)
    require_terminal()

    from tui_dq.app.application import Application

    Application(draft).run_to_exit()
