"""Finds out which known rule, or which classic mistake, a rule behaves as, by trying updates on it."""

import dis
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.rule import Rule
from tui_dq.learning.rule_checks.cases import (
    TRANSITION_INPUTS,
    Case,
    CaseError,
    Probe,
    case_around,
    tied_cases,
    untied_cases,
)
from tui_dq.learning.rule_checks.mistakes import MISTAKES
from tui_dq.learning.rules import RULES, double_expected_sarsa, expected_sarsa
from tui_dq.mdp.draws import draws_at

TIE_DRAWS, VARIATIONS, STATE_CASES = 40, 20, 100
LASTING_WRITES = {"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE"}


@dataclass(frozen=True)
class Difference:
    """An update on which two rules differ."""

    case: Case
    inputs: tuple[str, ...]  # those of TRANSITION_INPUTS on which either answer depends
    answer: Lookup
    meant_answer: Lookup


@dataclass(frozen=True)
class Diagnosis:
    """What was found about a learner's rule. Of one that keeps state, nothing else can be told."""

    learner: Learner
    meant: Learner
    keeps_state: bool = False
    updates_tried: int = 0
    behaves_as: Rule | None = None  # a built-in rule or one of MISTAKES, where no actions tie
    fixed_epsilon: float | None = None  # It behaves so only at this ε, whatever the learner's is.
    splits_ties_unevenly: bool = False  # It differs from that rule where actions tie in π.
    has_fixed_ties: bool = False
    idle_tables: str = ""
    inconsistent: Lookup | None = None  # an answer whose value is not what its selection and evaluator give
    difference: Difference | None = None  # the smallest found, if both have the same number of tables

    @property
    def built_in(self) -> Rule | None:
        """The rule that it behaves as, if that is a built-in one."""
        return self.behaves_as if self.behaves_as in RULES.values() else None

    @property
    def matches(self) -> bool:
        """Whether it made the same updates as the rule meant."""
        return not self.keeps_state and self.learner.tables == self.meant.tables and self.difference is None


def diagnose(learner: Learner, meant: Learner) -> Diagnosis:
    """This raises CaseError if either rule fails."""
    if keeps_state(learner):
        return Diagnosis(learner, meant, keeps_state=True)
    probe, cases = Probe(learner), list(untied_cases(learner.tables))
    answers = [probe.answer(case) for case in cases]
    twin = _known_twin(probe, cases) or _twin_at_fixed_epsilon(probe, cases)
    return Diagnosis(
        learner,
        meant,
        updates_tried=len(cases),
        behaves_as=twin.learner.rule if twin else None,
        fixed_epsilon=twin.epsilon if twin else None,
        splits_ties_unevenly=bool(twin and _first_difference(probe, twin, _ties_for(twin, cases))),
        has_fixed_ties=_has_fixed_ties(probe),
        idle_tables=idle_tables(learner),
        inconsistent=next((each for each in answers if not _is_close(each.value, evaluated(each))), None),
        difference=_difference(probe, Probe(meant), cases) if learner.tables == meant.tables else None,
    )


def evaluated(lookup: Lookup) -> float:
    """The evaluator's value of the selected action, or its expectation under the selected chances."""
    if isinstance(lookup.selected, Row):
        return lookup.evaluator.expectation(lookup.selected)
    return lookup.evaluator.at(lookup.selected)


def idle_tables(learner: Learner) -> str:
    """The letters of the tables that never learn, whatever the coin says."""
    probe, idle = Probe(learner), dict(enumerate(learner.table_names))
    for case in untied_cases(learner.tables):
        idle.pop(probe.ask(case).updated.index, None)
        if not idle:
            break
    return "".join(idle.values())


def keeps_state(learner: Learner) -> bool:
    """Whether the rule gives two answers to one case, asked again at once or after other cases."""
    if not _could_keep_state(learner):  # Spare other rules the calls, since they may print.
        return False
    probe, cases = Probe(learner), list(islice(untied_cases(learner.tables), STATE_CASES))
    return any(not _is_same(probe.answer(case), probe.ask(case)) for case in (*cases, *reversed(cases)))


def _could_keep_state(learner: Learner) -> bool:
    """Whether its code reads an object that can change, or writes to anything but a local name."""
    if learner.guarded is None:
        return False
    frozen = learner.guarded.frozen
    operations = {each.opname for copy in frozen.copies.values() for each in dis.get_instructions(copy)}
    return bool(frozen.unknown or operations & LASTING_WRITES)


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-10)


def _is_same(one: Lookup, other: Lookup) -> bool:
    """Whether two answers give the same update."""
    return one.updated.index == other.updated.index and _is_close(one.value, other.value)


def _broke_a_tie(lookup: Lookup) -> bool:
    if isinstance(lookup.selected, Row):
        return False
    row, top = lookup.selector, lookup.selector.max()
    return sum(_is_close(row.at(action), top) for action in range(len(row))) > 1


def _first_difference(probe: Probe, reference: Probe, cases: Sequence[Case]) -> Case | None:
    """The first case in which they update differently, other than by the luck of a tie.

    Which side of the coin means which table does not matter.
    """

    def differs(case: Case, theirs: Lookup) -> bool:
        return not _is_same(probe.answer(case), theirs) and not _broke_a_tie(theirs)

    found = next((case for case in cases if differs(case, reference.answer(case))), None)
    last = probe.learner.tables - 1
    if found and any(differs(case, reference.ask(replace(case, coin=last - case.coin))) for case in cases):
        return found
    return None


def _ties_for(reference: Probe, cases: Sequence[Case]) -> list[Case]:
    """Cases with ties, if the rule mixes the actions. Otherwise a tie has no one right answer."""
    mixes = isinstance(reference.answer(cases[0]).selected, Row)
    return list(tied_cases(reference.learner.tables)) if mixes else []


def _difference(probe: Probe, meant: Probe, cases: Sequence[Case]) -> Difference | None:
    case = _first_difference(probe, meant, [*cases, *_ties_for(meant, cases)])
    if case is None:
        return None
    rng = random.Random(0)
    others = [case_around(case.rows, rng) for _ in range(VARIATIONS)]
    inputs = tuple(
        name
        for name in TRANSITION_INPUTS
        if any(_depends_on(name, each, case, others) for each in (probe, meant))
    )
    return Difference(case, inputs, probe.answer(case), meant.answer(case))


def _depends_on(name: str, probe: Probe, case: Case, others: Iterable[Case]) -> bool:
    """Whether the answer changes when this one input is taken from another case."""
    varied = (replace(case, **{name: getattr(other, name)}) for other in others)
    try:
        return probe.learner.uses(name) and any(
            not _is_same(probe.answer(case), probe.ask(each)) for each in varied
        )
    except CaseError:
        return True


def _has_fixed_ties(probe: Probe) -> bool:
    """Whether a tie always goes to the same action. a and a′ vary, for the rules that select those."""
    ones = ((1.0, 1.0, 1.0),) * probe.learner.tables
    counts = ((1, 1, 1),) * probe.learner.tables
    selections = set()
    for step in range(TIE_DRAWS):
        action = step % len(ones[0])
        tied = Case(ones, 0, ones, counts, action, 0.0, ones, counts, action, 0.5)
        selected = probe.ask(tied, draws_at(0, step)).selected
        if isinstance(selected, Row):
            return False
        selections.add(selected)
    return len(selections) == 1


def _with_rule(learner: Learner, known: Rule) -> Learner:
    """The learner with a known rule for its own. Options of the same name keep their values."""
    options = tuple(learner.rule_options.get(name, default) for name, default in known.options.items())
    return replace(learner, rule=known, guarded=None, options=options)


def _known_twin(probe: Probe, cases: Sequence[Case]) -> Probe | None:
    """The first built-in rule or mistake that the learner cannot be told from."""
    tables = probe.learner.tables
    for known in (*RULES.values(), *MISTAKES):
        if known.tables == tables or known.at_least.get("tables", math.inf) <= tables:
            twin = Probe(_with_rule(probe.learner, known))
            if _first_difference(probe, twin, cases) is None:
                return twin
    return None


def _twin_at_fixed_epsilon(probe: Probe, cases: Sequence[Case]) -> Probe | None:
    """Expected Sarsa or its double at one ε, if the learner cannot be told from that."""
    known = {1: expected_sarsa, 2: double_expected_sarsa}.get(probe.learner.tables)
    if known is None:
        return None
    # On rows of [1, 0], either rule looks up 1 − ε/2.
    case = case_around(((1.0, 0.0),) * known.tables, random.Random(0))
    epsilon = 2 * (1 - probe.ask(case).value)
    twin = Probe(_with_rule(probe.learner, known), epsilon)
    return twin if 0 < epsilon <= 1 and _first_difference(probe, twin, cases) is None else None
