import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import click

from tui_dq.commands.options import json_option, open_run, print_notes, rule_option, run_options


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
    from tui_dq.commands.output import print_json_lines
    from tui_dq.runs.tracing import lines_of, trace_updates
    from tui_dq.text.notes import notes_on
    from tui_dq.text.trace import TraceInWords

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
