"""Checks one rule file, in this process."""

import os
from pathlib import Path

from msgspec import Struct

from tui_dq.errors import InputError
from tui_dq.learning.labels import LearnerLabel
from tui_dq.learning.learner import Learner, learner_of, parse_learners
from tui_dq.learning.rule_checks.cases import CaseError
from tui_dq.learning.rule_checks.diagnosis import diagnose
from tui_dq.learning.user_rules.files import load_rule
from tui_dq.level.schema import LearningSection
from tui_dq.text.diagnosis import diagnosis_lines, error_in_words, fault_names, short_diagnosis
from tui_dq.wording import printable

LONGEST_ERROR = 1000


class Mark(Struct, kw_only=True):
    """What was found about a file. docs/formats.md describes the fields."""

    matches: bool = False
    summary: str
    behaves_as: str | None = None
    mistakes: tuple[str, ...] = ()
    error: str | None = None
    report: str


def failed(error: str) -> Mark:
    """The mark of a file that could not be checked."""
    text = printable(error[:LONGEST_ERROR]) + ("…" if len(error) > LONGEST_ERROR else "")
    return Mark(summary=text, error=text, report=text)


def one_learner(text: str) -> Learner:
    """A built-in rule or a rule file, with any options. A plain path may hold commas and colons."""
    if text.lower().endswith(".py"):
        return learner_of(load_rule(text), LearnerLabel(printable(text), text))
    learner, *others = parse_learners(text, LearningSection())
    if others:
        raise InputError(f"{text!r} is a list. Name one rule, and put spaces between files.")
    return learner


def mark_file(file: str, meant: str) -> Mark:
    """This runs the file, and raises InputError if it fails."""
    # Otherwise a folder or a file called "double" would be taken for that rule, and match.
    if not file.lower().endswith(".py") and os.path.exists(file):  # noqa: PTH110 (Path raises on a long name)
        kind = "a folder" if Path(file).is_dir() else "not a .py file"
        raise InputError(f"{printable(file)} is {kind}. Name rule files, whose names end in .py.")
    reference = one_learner(meant)
    try:
        found = diagnose(one_learner(file), reference)
    except CaseError as error:
        raise InputError(error_in_words(error)) from None
    return Mark(
        matches=found.matches,
        summary=short_diagnosis(found),
        behaves_as=found.built_in.name if found.built_in else None,
        mistakes=tuple(fault_names(found)),
        report="\n".join(diagnosis_lines(found)),
    )
