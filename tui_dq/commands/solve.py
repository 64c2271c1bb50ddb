import click

from tui_dq.commands.options import gamma_option, json_option, settings_from


@click.command()
@click.argument("level")
@gamma_option
@json_option
def solve(level: str, gamma: float | None, as_json: bool) -> None:
    """Print the exact values of LEVEL and an optimal policy."""
    from tui_dq import solver
    from tui_dq.commands.output import print_json
    from tui_dq.commands.solution import as_dict, in_words
    from tui_dq.level.catalog import load_level
    from tui_dq.world.world import World

    world = World(load_level(level))
    solution = solver.solve(world, settings_from({"gamma": gamma}).learning(world.level).gamma)
    if as_json:
        print_json(as_dict(world, solution))
    else:
        click.echo("\n".join(in_words(world, solution)))
