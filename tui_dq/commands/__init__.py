"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from tui_dq import __version__
from tui_dq.commands.characters import ascii_option
from tui_dq.commands.compare import compare
from tui_dq.commands.edit import edit
from tui_dq.commands.importing import import_
from tui_dq.commands.learn import learn
from tui_dq.commands.levels import levels
from tui_dq.commands.play import play
from tui_dq.commands.rules import check_rule, rule_template
from tui_dq.commands.solve import solve
from tui_dq.commands.trace import trace
from tui_dq.errors import OUT_OF_MEMORY, InputError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except InputError as error:
            raise BadInput(str(error)) from None
        except MemoryError:
            raise BadInput(OUT_OF_MEMORY) from None
        except OSError as error:
            # Python flushes once more as it exits, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise click.ClickException(str(error)) from None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if any(error.option_name in each.opts for each in play.params):
                ctx.fail(f"{error.option_name} belongs to a command. Put play before it.")
            raise

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        if args[0] not in self.commands and args[0][:1] != "-":
            from tui_dq.level.catalog import bundled_levels

            if args[0] in bundled_levels() or Path(args[0]).is_file():
                ctx.fail(f"{args[0]!r} is a level, not a command. Put play before it.")
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tui-dq",
    cls=Commands,
    commands=[play, learn, edit, levels, solve, trace, compare, import_, rule_template, check_rule],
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


for _command in (main, *main.commands.values()):
    _command.params.append(ascii_option())
