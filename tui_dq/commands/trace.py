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
    from tui_dq.runs.tracing import trace_lines
    from tui_dq.text.narration import in_one_line
    from tui_dq.text.notes import notes_on

    run, saved_at = open_run(level, rule_files, flags)
    steps = next(each for each in (steps, saved_at, 10) if each is not None)
    print_notes(notes_on(run.kernels))
    if as_json:
        for lines in trace_lines(run, steps):
            print_json_lines(lines)
        return
    width = max(len(learner.label) for learner in run.learners)
    for _ in range(steps):
        for record in run.step_once():
            when = f"step {record.step}  episode {record.episode}"
            print(f"{when}  {record.learner.label:{width}}  {in_one_line(record)}")
