"""Checks one rule file, in this process, and says in words what was found."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from tui_dq.learning.learner import Learner, LearnerLabel, learner_of, parse_learners, table_names
from tui_dq.learning.notes import idle_note, state_note
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.rule_checks.cases import TRANSITION_INPUTS, Case, CaseError, Kind, Rows
from tui_dq.learning.rule_checks.diagnosis import Diagnosis, Difference, diagnose, evaluated
from tui_dq.learning.user_rules.files import load_rule
from tui_dq.runs.row_names import name_of
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, listed, printable
from tui_dq.world.level.schema import LearningSection

INPUT_NAMES = {
    "here": "the values at the current cell",
    "counts_here": "the counts of updates at the current cell",
    "action": "the action just taken",
    "reward": "the reward",
    "previous": "the previous values",
    "counts": "the counts of updates",
    "next_action": "the next action a′",
    "epsilon": "ε",
}
# What each kind of case has, and what commonly goes wrong on it.
KINDS = {
    Kind.NEGATIVE: ("negative values", "a max that starts from 0, abs() or clipping"),
    Kind.FRACTIONS: ("fractions", "round(), int(), or an array of integers or 32-bit numbers"),
    Kind.LARGE: ("large values", "clipping, or a max that starts from a finite number"),
    Kind.NEAR_TIES: ("nearly tied values", "a tolerance in a comparison, rounding, or 32-bit numbers"),
    Kind.NEAR_ZERO: ("values near 0", "rounding, a threshold, or a small constant"),
    Kind.MANY_ACTIONS: ("rows of many actions", "a fixed number of actions"),
}
ALL_DIGITS = 15
LONGEST_ERROR = 1000


class Mark(Struct, kw_only=True):
    """What was found about a file. docs/formats.md describes the fields."""

    matches: bool = False
    summary: str
    behaves_as: str | None = None
    mistakes: tuple[str, ...] = ()
    error: str | None = None
    report: str


def mark_file(file: str, meant: str) -> Mark:
    """Run a rule file, and compare it with the rule meant. Raises InputError if the file fails."""
    # Otherwise a folder or a file called "double" would be taken for that rule, and match.
    if not file.lower().endswith(".py") and os.path.exists(file):  # noqa: PTH110 (Path raises on a long name)
        kind = "a folder" if Path(file).is_dir() else "not a .py file"
        raise InputError(f"{printable(file)} is {kind}. Name rule files, whose names end in .py.")
    reference = one_learner(meant)
    try:
        found = diagnose(one_learner(file), reference)
    except CaseError as error:
        raise InputError(_error_in_words(error)) from None
    return Mark(
        matches=found.matches,
        summary=_short_diagnosis(found),
        behaves_as=found.built_in.name if found.built_in else None,
        mistakes=tuple(_fault_names(found)),
        report="\n".join(_diagnosis_lines(found)),
    )


def one_learner(text: str) -> Learner:
    """A built-in rule or a rule file, with any options. A plain path may hold commas and colons."""
    if text.lower().endswith(".py"):
        return learner_of(load_rule(text), LearnerLabel(printable(text), text))
    learner, *others = parse_learners(text, LearningSection())
    if others:
        raise InputError(f"{text!r} is a list. Name one rule, and put spaces between files.")
    return learner


def failed(error: str) -> Mark:
    """The mark of a file that could not be checked."""
    text = printable(error[:LONGEST_ERROR]) + ("…" if len(error) > LONGEST_ERROR else "")
    return Mark(summary=text, error=text, report=text)


def _error_in_words(error: CaseError) -> str:
    """The rule's error, with the inputs that its code reads."""
    if error.is_unwritten:
        return f"The rule is not yet written. {error}"
    inputs = _inputs(error.case, filter(error.learner.uses, TRANSITION_INPUTS))
    given = listed([*_rows(error.case.rows), *inputs, f"coin {error.case.coin}"], "and")
    return f"{error} (given {given})"


def _short_diagnosis(found: Diagnosis) -> str:
    """A few words, for a row of a table."""
    learner, meant, faults = found.learner, found.meant, _fault_names(found)
    if found.matches:
        verdict = f"as meant, in another valid reading: {found.reading.name}" if found.reading else "as meant"
        return f"{verdict}, but {'; '.join(faults)}" if faults else verdict
    if (known := found.nearest_built_in) and known is not meant.rule:
        faults.append(f"{'otherwise ' if found.differs_on else ''}behaves as {known.name}")
    if learner.tables != meant.tables:
        faults.append(f"has {counted(learner.tables, 'table')}, not {meant.tables}")
    return "; ".join(faults) or f"differs from {meant.label}, by no known mistake"


def _fault_names(found: Diagnosis) -> list[str]:
    if found.keeps_state:
        return ["keeps state"]
    fixed_epsilon = [] if found.fixed_epsilon is None else ["a fixed ε of its own"]
    kind = [f"differs on {KINDS[found.differs_on][0]}"] if found.differs_on and found.nearest_built_in else []
    return [*fixed_epsilon, *kind, *(name for name, _ in _faults(found))]


def _diagnosis_lines(found: Diagnosis) -> list[str]:
    if found.keeps_state:
        return [state_note(found.learner)]
    reading = [found.reading.sentence] if found.reading else []
    return [_likeness(found), *reading, *(words for _, words in _faults(found)), *_against_meant(found)]


def _likeness(found: Diagnosis) -> str:
    """A sentence on which built-in rule the file behaves as."""
    label, known = found.learner.label, found.nearest_built_in
    if known is None:
        return f"{label} behaves as none of the built-in rules."
    name = f"{known.name} ({known.title})"
    if found.reading:
        name += f" with {found.reading.name}"
    if found.differs_on and found.fixed_epsilon is None:
        kind, causes = KINDS[found.differs_on]
        return f"{label} agrees with {name} on small whole numbers, but not on {kind}. Look for {causes}."
    where = (
        "on small whole numbers"
        if found.differs_on
        else f"in all {counted(found.updates_tried, 'update')} tried"
    )
    if found.splits_ties_unevenly:
        where += " where no actions tie"
    if found.fixed_epsilon is not None:
        return (
            f"{label} is {name} with a fixed ε of its own, {found.fixed_epsilon:g}, {where}. "
            "The learner's real ε is transition.epsilon."
        )
    return f"{label} behaves as {name} {where}."


def _faults(found: Diagnosis) -> Iterator[tuple[str, str]]:
    """Each fault's name, and its explanation."""
    learner = found.learner
    for mistake in found.mistakes:
        yield mistake.name, f"A classic mistake, {mistake.name}. {mistake.sentence}".rstrip()
    if found.idle_tables:
        name = "a table that never learns"
        yield name, f"A classic mistake, {name}. {idle_note(learner, found.idle_tables)}"
    if found.splits_ties_unevenly:
        name = "tied actions do not share the greedy chance evenly"
        yield name, f"{name.capitalize()}. row.epsilon_greedy(ε) shares it evenly."
    if found.has_fixed_ties:
        name = "a tie always goes to the same action"
        yield name, f"{name.capitalize()}. row.argmax() breaks ties at random."
    # A fault that is already named is the cause of this one.
    if (lookup := found.inconsistent) is not None and not (found.mistakes or found.differs_on):
        value, expected = _told_apart(lookup.value, evaluated(lookup))
        name = "`value` is not what `selected` and `evaluator` give"
        evaluator = f"{name_of(lookup.evaluator)} = {_numbers(lookup.evaluator)}"
        yield name, f"{name}. With {_selection(lookup)} and {evaluator}, it is {value} and not {expected}."
    if (twin := found.built_in) and twin.acts_on != learner.rule.acts_on and learner.tables > 1:
        yield (
            f"acts on the {learner.rule.acts_on}, not the {twin.acts_on}",
            (f'But {twin.name} acts on its tables\' {twin.acts_on}: give @rule acts_on="{twin.acts_on}".'),
        )


def _against_meant(found: Diagnosis) -> Iterator[str]:
    learner, meant = found.learner, found.meant
    if found.matches:
        reading = " in that reading" if found.reading and found.reading.built_in is meant.rule else ""
        yield f"Its updates are those of {meant.label}{reading}, as meant."
    elif found.difference:
        yield from _difference(found.difference, learner, meant)
    else:
        yield f"It has {counted(learner.tables, 'table')}, and {meant.label} has {meant.tables}."


def _difference(difference: Difference, learner: Learner, meant: Learner) -> Iterator[str]:
    case = difference.case
    yield f"\nThe smallest update on which it differs from {meant.label}. At the next cell:"
    yield from (f"  {row}" for row in _rows(case.rows))
    yield from (f"with {each}" for each in _inputs(case, difference.inputs))
    if learner.tables > 1:
        yield f"and the coin says {learner.table_names[case.coin]}."
    width = max(len(learner.label), len(meant.label))
    answers = difference.meant_answer, difference.answer
    values = _told_apart(*(each.value for each in answers))
    for label, lookup, value in zip((meant.label, learner.label), answers, values, strict=True):
        yield (
            f"  {label:{width}}  {name_of(lookup.selector)} selects {_selection(lookup)}, "
            f"{value} is looked up, and {name_of(lookup.updated)} learns"
        )


def _selection(lookup: Lookup) -> str:
    selected = lookup.selected
    return f"the mix {_numbers(selected)}" if isinstance(selected, Row) else f"action {selected}"


def _inputs(case: Case, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        value = getattr(case, name)
        if isinstance(value, tuple):
            yield f"{INPUT_NAMES[name]}: {', '.join(_rows(value))}"
        else:
            yield f"{INPUT_NAMES[name]} = {value:g}"


def _rows(rows: Rows) -> list[str]:
    return [
        f"{name} = {_numbers(row, ALL_DIGITS)}"
        for name, row in zip(table_names(len(rows)), rows, strict=True)
    ]


def _numbers(values: Iterable[float], digits: int = 6) -> str:
    return f"[{', '.join(f'{value:.{digits}g}' for value in values)}]"


def _told_apart(one: float, other: float) -> tuple[str, str]:
    """Two numbers with six digits, or with all if they would look alike."""
    digits = ALL_DIGITS if f"{one:.5g}" == f"{other:.5g}" else 6
    return f"{one:.{digits}g}", f"{other:.{digits}g}"
