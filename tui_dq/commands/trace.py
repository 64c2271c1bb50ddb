from typing import Any

import click

from tui_dq.commands.options import json_option, run_options, settings_from


@click.command()
@click.argument("level")
@click.option(
    "--steps", type=click.IntRange(min=0), default=10, metavar="N", help="How many steps.  [default: 10]"
)
@json_option
@run_options
def trace(level: str, steps: int, as_json: bool, **flags: Any) -> None:
    """Print every update of a run on LEVEL, in words or as JSON Lines."""
    from tui_dq.commands.output import print_json
    from tui_dq.level.catalog import load_level
    from tui_dq.runs.narration import in_one_line
    from tui_dq.runs.run import Run
    from tui_dq.world.world import World

    run = Run(World(load_level(level)), settings_from(flags))
    width = max(len(learner.label) for learner in run.learners)
    for _ in range(steps):
        for record in run.step_once():
            if as_json:
                print_json(record.as_dict())
            else:
                when = f"step {record.step}  episode {record.episode}"
                print(f"{when}  {record.learner.label:{width}}  {in_one_line(record)}")
