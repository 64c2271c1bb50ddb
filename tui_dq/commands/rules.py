"""The commands for writing a rule."""

from pathlib import Path

import click

from tui_dq.commands.files import check_outputs, output_options, write_starting_file
from tui_dq.errors import InputError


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
    from tui_dq.learning.rule_checks.cases import CaseError
    from tui_dq.learning.rule_checks.diagnosis import diagnose
    from tui_dq.level.schema import LearningSection
    from tui_dq.text.diagnosis import diagnosis_lines, error_in_words

    mine, theirs = (parse_learners(text, LearningSection()) for text in (file, meant))
    if len(mine) > 1 or len(theirs) > 1:
        raise InputError("Name one rule file, and one rule that it was meant to be.")
    try:
        found = diagnose(mine[0], theirs[0])
    except CaseError as error:
        raise InputError(error_in_words(error)) from None
    click.echo("\n".join(diagnosis_lines(found)))
