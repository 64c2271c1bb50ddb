import click

import tui_dq
from tui_dq.commands.options import gamma_option, json_option


@click.command()
@click.argument("level")
@gamma_option
@json_option
def solve(level: str, gamma: float | None, as_json: bool) -> None:
    """Print the exact values of LEVEL and an optimal policy."""
    from tui_dq.commands.output import print_json
    from tui_dq.commands.solution import as_dict, in_words

    world = tui_dq.load(level)
    solution = tui_dq.solve(world, gamma)
    if as_json:
        print_json(as_dict(world, solution))
    else:
        click.echo("\n".join(in_words(world, solution)))
