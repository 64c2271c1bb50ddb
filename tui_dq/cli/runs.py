"""The commands about one run: trace and why."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import click

from tui_dq.cli.options import json_option, open_run, print_notes, rule_option, run_options
from tui_dq.support.errors import InputError
from tui_dq.support.words import quoted


@click.command()
@click.argument("level")
@click.option(
    "--steps",
    type=click.IntRange(min=0),
    metavar="N",
    help="How many steps.  [default: a saved run's, or 10]",
)
@json_option
@rule_option
@run_options
def trace(level: str, steps: int | None, as_json: bool, rule_files: tuple[str, ...], **flags: Any) -> None:
    """Print every update of a run on LEVEL, or of a saved run, in words or as JSON Lines."""
    from tui_dq.drawing.console import print_json_lines
    from tui_dq.learning.notes import notes_on
    from tui_dq.runs.tracing import TraceInWords, lines_of, trace_updates

    run, saved_at = open_run(level, rule_files, flags)
    steps = next(each for each in (steps, saved_at, 10) if each is not None)
    print_notes(notes_on(run.kernels))
    words = TraceInWords(run.world, max(len(learner.label) for learner in run.learners))
    # What a user's rule prints must come just before the lines of its step.
    rules = [learner.guarded.frozen for learner in run.learners if learner.guarded]
    one_by_one = not as_json and any(rule.names & {"print", "pprint", "stdout"} for rule in rules)
    for updates in trace_updates(run, steps, one_by_one):
        if as_json:
            print_json_lines(_step_by_step(lines_of(run.world, each) for each in updates))
        else:
            sys.stdout.write("".join(_step_by_step(map(words.lines, updates))))


def _step_by_step(lines_by_learner: Iterable[Iterator[Any]]) -> Iterator[Any]:
    return chain.from_iterable(zip(*lines_by_learner, strict=True))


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
    from tui_dq.drawing.console import print_json
    from tui_dq.explaining.entry import Entry
    from tui_dq.explaining.printing import print_accounts, work_out
    from tui_dq.learning.notes import notes_on
    from tui_dq.runs.search import Destination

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
