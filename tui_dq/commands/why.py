import re
from typing import Any

import click

from tui_dq.commands.options import json_option, open_run, print_notes, rule_option, run_options
from tui_dq.errors import InputError
from tui_dq.wording import quoted


@click.command()
@click.argument("level")
@click.option(
    "--at",
    metavar="STEP",
    help="A step, such as 2500 or 50M, or an episode, such as e12.  [default: a saved run's]",
)
@click.option("--cell", required=True, metavar="R,C", help="Row and column, from 0 at the top left.")
@click.option("--action", required=True, metavar="NAME", help="An action of that cell.")
@click.option("--table", metavar="T", help="Q, A, B and so on.  [default: the learner's first]")
@click.option("--learner", metavar="LABEL", help="As in --learners.  [default: the first]")
@json_option
@rule_option
@run_options
def why(
    level: str,
    at: str | None,
    cell: str,
    action: str,
    table: str | None,
    learner: str | None,
    as_json: bool,
    rule_files: tuple[str, ...],
    **flags: Any,
) -> None:
    """Split one value's error into parts that add up, in a run on LEVEL or in a saved run."""
    from tui_dq.commands.account import print_accounts, work_out
    from tui_dq.commands.output import print_json
    from tui_dq.runs.entry import Entry
    from tui_dq.runs.search import Destination
    from tui_dq.text.notes import notes_on

    run, saved_at = open_run(level, rule_files, flags)
    if at is not None:
        destination = Destination.parse(at)
    elif saved_at is not None:
        destination = Destination(saved_at)
    else:
        raise InputError("Say which step to ask about, as in --at 500.")
    entry = Entry.named(run, _parse_cell(cell), action, 0 if learner is None else learner, table)
    print_notes(notes_on(run.kernels))
    if as_json:
        print_json(work_out(run, destination, [entry])[0].as_dict())
    else:
        print_accounts(run, work_out(run, destination, entry.in_each_learner(run)))


def _parse_cell(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\(?\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)?", text.strip())
    if match is None:
        raise InputError(f'{quoted(text)} is no cell. Write its row and column, as in --cell "2,0".')
    return int(match[1]), int(match[2])
