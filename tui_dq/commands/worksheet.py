"""The command that prints exercises."""

from pathlib import Path

import click

from tui_dq.commands.files import check_outputs, output_options, write_starting_file
from tui_dq.errors import InputError

MOST_EXERCISES, USUAL_EXERCISES = 100, 6


@click.command()
@click.option("--seed", type=int, default=0, metavar="N", help="Decides the numbers.  [default: 0]")
@click.option("--key", "has_key", is_flag=True, help="Add the worked answers, and what each mistake gives.")
@click.option(
    "--rules",
    "--learners",
    "names",
    default="q,double",
    metavar="LIST",
    help="Built-in rules, which take turns.  [default: q,double]",
)
@click.option(
    "--count",
    type=click.IntRange(1, MOST_EXERCISES),
    metavar="N",
    help=f"How many exercises.  [default: two for each rule, and at least {USUAL_EXERCISES}]",
)
@output_options
def worksheet(seed: int, has_key: bool, names: str, count: int | None, output: Path, force: bool) -> None:
    """Print updates to work by hand, as Markdown. Each seed gives other numbers."""
    from tui_dq.learning.rules import RULES
    from tui_dq.mdp.draws import MAX_SEED
    from tui_dq.teaching.exercises.worksheet import made_up_exercises, worksheet_text
    from tui_dq.wording import quoted, suggestion

    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed is {seed}. Write a whole number from 0 to {MAX_SEED}.")
    asked = list(dict.fromkeys(names.lower().replace(",", " ").split() or [""]))
    for name in asked:
        if name not in RULES:
            raise InputError(
                f"There is no built-in rule {quoted(name)}.{suggestion(name, RULES)} "
                f"A worksheet takes these, without options: {', '.join(RULES)}."
            )
    count = count or max(USUAL_EXERCISES, 2 * len(asked))
    if count < len(asked):
        raise InputError(f"--count is {count}, too few for {len(asked)} rules. Raise it, or name fewer.")
    check_outputs([output], [])
    exercises = made_up_exercises([RULES[name] for name in asked], count, seed)
    write_starting_file(output, worksheet_text(exercises, seed, has_key), force)
