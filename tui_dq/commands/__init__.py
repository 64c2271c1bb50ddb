"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import os
import sys
from io import TextIOWrapper
from typing import cast

import click

from tui_dq import __version__
from tui_dq.commands.levels import levels
from tui_dq.commands.play import play
from tui_dq.commands.solve import solve
from tui_dq.commands.trace import trace
from tui_dq.errors import InputError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
            super().invoke(ctx)
            sys.stdout.flush()
        except InputError as error:
            raise BadInput(str(error)) from None
        except OSError as error:
            # Python flushes once more as it exits, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise click.ClickException(str(error)) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tui-dq",
    cls=Commands,
    commands=[play, levels, solve, trace],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="tui-dq", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """A terminal playground for Double Q-learning. With no command, it opens on noisy-3x3.

    LEVEL is a bundled name or the path of a level file.
    """
    if context.invoked_subcommand is None:
        context.invoke(play)
