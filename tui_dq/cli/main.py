"""The tui-dq command. Each subcommand imports what it needs when it runs, so that all start quickly."""

from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tui_dq import __version__
from tui_dq.cli.streams import ascii_option, output_errors, replace_closed_streams
from tui_dq.support.errors import OUT_OF_MEMORY, InputError
from tui_dq.support.shell import matching_files, with_home

# Where each command is defined, in the order of the help.
COMMANDS = {
    "play": "play:play",
    "learn": "play:learn",
    "edit": "play:edit",
    "levels": "levels:levels",
    "solve": "levels:solve",
    "trace": "runs:trace",
    "why": "runs:why",
    "compare": "compare:compare",
    "import": "levels:import_",
    "worksheet": "teaching:worksheet",
    "rule-template": "teaching:rule_template",
    "check-rule": "teaching:check_rule",
}
# The parameters in which patterns and ~ are expanded, and those in which only ~ is, as in every output.
INPUT_FILES, RULES_OR_FILES = ("level", "lesson", "file", "files", "rule_files"), ("learners", "meant")


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows Click would expand every argument, even a title in quotes.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> None:
        try:
            with output_errors():
                super().invoke(ctx)
        except InputError as error:
            raise _as_click_error(error, ctx.invoked_subcommand) from None
        except MemoryError:
            raise _BadInput(OUT_OF_MEMORY) from None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        replace_closed_streams()
        try:
            with output_errors():  # --help and --version print here
                return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if any(error.option_name in each.opts for each in _command("play").params):
                ctx.fail(f"{error.option_name} belongs to a command. Put play before it.")
            raise

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        if args[0] not in COMMANDS and args[0][:1] != "-":
            self.commands = {name: _command(name) for name in COMMANDS}  # for Click to suggest one
            from tui_dq.world.level.catalog import bundled_levels
            from tui_dq.world.level.foreign import python_error

            if python := python_error(Path(args[0]), "a command"):
                raise python
            if args[0] in bundled_levels() or Path(args[0]).is_file():
                ctx.fail(f"{args[0]!r} is a level, not a command. Put play before it.")
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), arguments)
        return name, command, arguments

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None


@cache
def _command(name: str) -> click.Command:
    module, function = COMMANDS[name].split(":")
    command: click.Command = getattr(import_module(f"{__package__}.{module}"), function)
    for parameter in command.params:
        if parameter.name in INPUT_FILES:
            parameter.callback = _expand_files
        elif parameter.name in RULES_OR_FILES or isinstance(parameter.type, click.Path):
            parameter.callback = _expand_home
    command.params.append(ascii_option())
    return command


def _expand_files(_: click.Context, __: click.Parameter, given: str | tuple[str, ...] | None) -> object:
    if given is None:
        return None
    if isinstance(given, tuple):
        return tuple(file for name in given for file in matching_files(name))
    file, *others = matching_files(given)
    if others:
        raise click.BadParameter(f"{given!r} matches {len(others) + 1} files. Name one.")
    return file


def _expand_home(_: click.Context, __: click.Parameter, given: str | Path | None) -> object:
    return None if given is None else type(given)(with_home(str(given)))


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """Refuse a single-valued flag that is given twice. Click would silently keep the last value."""
    _, _, given = context.command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            context.fail(f"{option.opts[-1]} is given more than once. Keep one of them.")


def _as_click_error(error: InputError, command: str | None) -> click.ClickException:
    from tui_dq.support.saving import SaveError
    from tui_dq.world.level.source import LevelError

    if isinstance(error, SaveError):
        return click.ClickException(str(error))
    if isinstance(error, LevelError) and command in ("play", "solve", "trace", "why", "compare"):
        from tui_dq.teaching.lessons.source import explain_as_level

        error = explain_as_level(error)
    return _BadInput(str(error))


@click.group(
    "tui-dq",
    cls=_Commands,
    params=[ascii_option()],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="tui-dq", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """A terminal playground for Double Q-learning. With no command, it opens on noisy-3x3.

    LEVEL is a bundled name or the path of a level file.
    """
    from tui_dq.support.process import share_one_heap

    share_one_heap()  # before any command starts a thread
    if context.invoked_subcommand is None:
        context.invoke(_command("play"))
