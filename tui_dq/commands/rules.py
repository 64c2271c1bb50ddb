"""The commands for writing a rule."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_dq.commands.files import check_outputs, output_options, write_starting_file
from tui_dq.errors import InputError
from tui_dq.runs.row_names import name_of

if TYPE_CHECKING:
    from tui_dq.learning.learner import Learner


@click.command("rule-template")
@output_options
def rule_template(output: Path, force: bool) -> None:
    """Print Double Q-learning as a rule file. Write it with -o mine.py, and name that in --learners."""
    template = Path(__file__).parent.parent / "learning" / "user_rules" / "template.py"
    check_outputs([output], [template])
    write_starting_file(output, template.read_text("utf-8"), force)


@click.command("check-rule")
@click.argument("file")
@click.option(
    "--meant", default="double", metavar="RULE", help="The rule that it should be.  [default: double]"
)
def check_rule(file: str, meant: str) -> None:
    """Say which known rule FILE behaves as, and where it differs from the one meant."""
    from tui_dq.learning.learner import parse_learners
    from tui_dq.level.schema import LearningSection

    mine, theirs = (parse_learners(text, LearningSection()) for text in (file, meant))
    if len(mine) > 1 or len(theirs) > 1:
        raise InputError("Name one rule file, and one rule that it was meant to be.")
    click.echo("\n".join(_findings(mine[0], theirs[0])))


def _findings(mine: "Learner", meant: "Learner") -> Iterator[str]:
    from tui_dq.formatting import counted
    from tui_dq.learning.rules import RULES
    from tui_dq.learning.user_rules import diagnosis
    from tui_dq.text.notes import idle_note

    known, tried = diagnosis.likeness(mine), counted(len(diagnosis.cases(mine.tables)), "update")
    if known in RULES.values() and known is not None:
        yield f"{mine.label} behaves as {known.name} ({known.title}) in all {tried} tried."
    else:
        yield f"{mine.label} behaves as none of the built-in rules."
    if known in diagnosis.MISTAKES and known is not None and known is not meant.rule:
        yield f"A classic mistake, {diagnosis.MISTAKES[known]}. {known.summary}"
    if note := idle_note(mine):
        yield f"A classic mistake, a table that never learns. {note}"
    if diagnosis.has_fixed_ties(mine):
        yield "A tie always goes to the same action. row.argmax() breaks ties at random."
    if known is not None and known.acts_on != mine.rule.acts_on and mine.tables > 1:
        yield f'But {known.name} acts on its tables\' {known.acts_on}: give @rule acts_on="{known.acts_on}".'

    if mine.tables != meant.tables:
        yield f"It has {counted(mine.tables, 'table')}, and {meant.label} has {meant.tables}."
    elif case := diagnosis.first_difference(mine, meant):
        yield f"\nThe smallest update on which it differs from {meant.label}. At the next cell:"
        yield from (f"  {row}" for row in case.rows_in_words())
        if mine.tables > 1:
            yield f"and the coin says {mine.table_names[case.coin]}."
        for learner in (meant, mine):
            lookup = case.put_to(learner)
            label = learner.label.ljust(max(len(mine.label), len(meant.label)))
            yield (
                f"  {label}  {name_of(lookup.selector)} selects action {lookup.selected}, "
                f"{lookup.value:g} is looked up, and {name_of(lookup.updated)} learns"
            )
    else:
        yield f"Its updates are those of {meant.label}, as meant."
