"""The commands for a class: rule-template, check-rule and worksheet."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_dq.cli.options import output_options
from tui_dq.cli.outputs import check_outputs, write_starting_file
from tui_dq.support.errors import InputError
from tui_dq.support.words import printable, quoted, suggestion

if TYPE_CHECKING:
    from tui_dq.teaching.marking.mark import Mark

JOBS_PER_CORE = 2  # A file that loops for ever then takes half a core, not a whole one.
WIDEST_FILE_COLUMN = 60
MOST_EXERCISES, USUAL_EXERCISES = 100, 6


@click.command("rule-template")
@click.option(
    "--blank",
    is_flag=False,
    flag_value="double",
    metavar="[RULE]",
    help="Leave the answer out, for a student to write RULE.  [RULE's default: double]",
)
@output_options
def rule_template(blank: str | None, output: Path, force: bool) -> None:
    """Print Double Q-learning as a rule file. Write it with -o mine.py, and name that in --learners."""
    template = Path(__file__).parent.parent / "learning" / "user_rules" / "template.py"
    check_outputs([output], [template])
    if blank is None:
        text = template.read_text("utf-8")
    else:
        from tui_dq.teaching.marking.blank import blank_rule_file

        text = blank_rule_file(blank)
    write_starting_file(output, text, force)


@click.command("check-rule")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--meant", default="double", metavar="RULE", help="The rule that it should be.  [default: double]"
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each file.")
@click.option(
    "--time-limit",
    type=click.IntRange(1, 3600),
    default=10,
    metavar="SECONDS",
    help="For each file, with several or with --json.  [default: 10]",
)
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="J", help="Files to run at once.  [default: 2 a core]"
)
def check_rule(files: tuple[str, ...], meant: str, as_json: bool, time_limit: int, jobs: int | None) -> None:
    """Say which known rule FILE behaves as, and where it differs from the one meant.

    Several files are marked into a table. They are Python programs, and run with your rights.
    """
    from tui_dq.teaching.marking.mark import mark_file

    if len(files) == 1 and not as_json:  # in this process, so that the rule's print and breakpoint work
        click.echo(mark_file(files[0], meant).report)
        return

    from tui_dq.support.process import cores
    from tui_dq.teaching.marking.processes import mark_files

    _check_meant(meant, time_limit)
    with closing(mark_files(files, meant, time_limit, jobs or JOBS_PER_CORE * cores())) as marks:
        if not as_json:
            _print_table(files, marks, meant)
            return
        for file, mark in zip(files, marks, strict=True):
            _print_json_line(file, mark)
            if len(files) == 1 and mark.error:
                raise InputError(mark.error)


def _check_meant(meant: str, time_limit: int) -> None:
    """Refuse a --meant rule that fails, since every file would be blamed for it."""
    from tui_dq.learning.rules import RULES
    from tui_dq.teaching.marking.processes import mark_files

    if meant.lower() not in RULES:
        (mark,) = mark_files([meant], meant, time_limit, jobs=1)
        if not mark.matches:
            raise InputError(f"--meant: {mark.report}")


def _print_json_line(file: str, mark: "Mark") -> None:
    from msgspec.structs import asdict

    # Unlike msgspec, json escapes every control character, and takes a file name that is not UTF-8.
    click.echo(json.dumps({"file": file} | asdict(mark)))


def _print_table(files: Sequence[str], marks: Iterable["Mark"], meant: str) -> None:
    """Each row is printed as soon as it is known, on one line however long."""
    from rich.cells import cell_len

    names = [printable(file) for file in files]
    width = min(max(map(cell_len, ["File", *names])), WIDEST_FILE_COLUMN)

    def print_row(name: str, matches: str, finding: str) -> None:
        click.echo(f"{name}{' ' * (width - cell_len(name))}  {matches:7}  {finding}")

    print_row("File", "Matches", "Finding")
    matching = 0
    for name, mark in zip(names, marks, strict=True):
        print_row(name, "yes" if mark.matches else "no", mark.summary)
        matching += mark.matches
    click.echo(f"\nMatching {printable(meant)}: {matching:,} of {len(files):,}.")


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
    from tui_dq.teaching.exercises.worksheet import made_up_exercises, worksheet_text
    from tui_dq.world.draws import MAX_SEED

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
