"""What `check-rule` found, in words."""

from collections.abc import Iterable, Iterator

from tui_dq.formatting import counted
from tui_dq.learning.learner import Learner, table_names
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.rule_checks.cases import TRANSITION_INPUTS, Case, CaseError, Rows
from tui_dq.learning.rule_checks.diagnosis import Diagnosis, Difference, evaluated
from tui_dq.learning.rule_checks.mistakes import MISTAKES
from tui_dq.runs.row_names import name_of
from tui_dq.text.notes import idle_note, state_note
from tui_dq.wording import listed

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


def diagnosis_lines(found: Diagnosis) -> list[str]:
    if found.keeps_state:
        return [state_note(found.learner)]
    return [_likeness(found), *(words for _, words in _faults(found)), *_against_meant(found)]


def fault_names(found: Diagnosis) -> list[str]:
    if found.keeps_state:
        return ["keeps state"]
    fixed_epsilon = [] if found.fixed_epsilon is None else ["a fixed ε of its own"]
    return [*fixed_epsilon, *(name for name, _ in _faults(found))]


def short_diagnosis(found: Diagnosis) -> str:
    """A few words, for a row of a table."""
    learner, meant, faults = found.learner, found.meant, fault_names(found)
    if found.matches:
        return f"as meant, but {'; '.join(faults)}" if faults else "as meant"
    if found.built_in and found.built_in is not meant.rule:
        faults.append(f"behaves as {found.built_in.name}")
    if learner.tables != meant.tables:
        faults.append(f"has {counted(learner.tables, 'table')}, not {meant.tables}")
    return "; ".join(faults) or f"differs from {meant.label}, by no known mistake"


def error_in_words(error: CaseError) -> str:
    """The rule's error, with the inputs that its code reads."""
    if error.is_unwritten:
        return f"The rule is not yet written. {error}"
    inputs = _inputs(error.case, filter(error.learner.uses, TRANSITION_INPUTS))
    given = listed([*_rows(error.case.rows), *inputs, f"coin {error.case.coin}"], "and")
    return f"{error} (given {given})"


def _likeness(found: Diagnosis) -> str:
    label, known = found.learner.label, found.built_in
    if known is None:
        return f"{label} behaves as none of the built-in rules."
    name, tried = f"{known.name} ({known.title})", f"{counted(found.updates_tried, 'update')} tried"
    if found.splits_ties_unevenly:
        tried += " where no actions tie"
    if found.fixed_epsilon is not None:
        return (
            f"{label} is {name} with a fixed ε of its own, {found.fixed_epsilon:g}, in all {tried}. "
            "The learner's real ε is transition.epsilon."
        )
    return f"{label} behaves as {name} in all {tried}."


def _faults(found: Diagnosis) -> Iterator[tuple[str, str]]:
    """Each fault's name, and its explanation."""
    learner, known = found.learner, found.behaves_as
    if known is not None and known in MISTAKES and known is not found.meant.rule:
        yield MISTAKES[known], f"A classic mistake, {MISTAKES[known]}. {known.summary}"
    if found.idle_tables:
        name = "a table that never learns"
        yield name, f"A classic mistake, {name}. {idle_note(learner, found.idle_tables)}"
    if found.splits_ties_unevenly:
        name = "tied actions do not share the greedy chance evenly"
        yield name, f"{name.capitalize()}. row.epsilon_greedy(ε) shares it evenly."
    if found.has_fixed_ties:
        name = "a tie always goes to the same action"
        yield name, f"{name.capitalize()}. row.argmax() breaks ties at random."
    if (lookup := found.inconsistent) is not None:
        name = "`value` is not what `selected` and `evaluator` give"
        yield (
            name,
            (
                f"{name}. With {_selection(lookup)} and "
                f"{name_of(lookup.evaluator)} = {_numbers(lookup.evaluator)}, "
                f"it is {lookup.value:g} and not {evaluated(lookup):g}."
            ),
        )
    if (twin := found.built_in) and twin.acts_on != learner.rule.acts_on and learner.tables > 1:
        yield (
            f"acts on the {learner.rule.acts_on}, not the {twin.acts_on}",
            (f'But {twin.name} acts on its tables\' {twin.acts_on}: give @rule acts_on="{twin.acts_on}".'),
        )


def _against_meant(found: Diagnosis) -> Iterator[str]:
    learner, meant = found.learner, found.meant
    if found.matches:
        yield f"Its updates are those of {meant.label}, as meant."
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
    for label, lookup in ((meant.label, difference.meant_answer), (learner.label, difference.answer)):
        yield (
            f"  {label:{width}}  {name_of(lookup.selector)} selects {_selection(lookup)}, "
            f"{lookup.value:g} is looked up, and {name_of(lookup.updated)} learns"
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
    return [f"{name} = {_numbers(row)}" for name, row in zip(table_names(len(rows)), rows, strict=True)]


def _numbers(values: Iterable[float]) -> str:
    return f"[{', '.join(f'{value:g}' for value in values)}]"
