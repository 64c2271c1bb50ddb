"""Finds out which known rule, or which classic mistake, a rule behaves as, by trying updates on it."""

import dis
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup, Row, Tables
from tui_dq.learning.rule import Rule
from tui_dq.learning.rule_checks.cases import (
    ROUNDING,
    TRANSITION_INPUTS,
    Case,
    CaseError,
    Kind,
    Probe,
    case_around,
    demanding_cases,
    has_tie,
    tied_cases,
    untied_cases,
)
from tui_dq.learning.rule_checks.mistakes import (
    MISTAKES,
    READINGS,
    ROLES_SWAPPED,
    Mistake,
    Part,
    Reading,
    Terms,
)
from tui_dq.learning.rules import RULES, inverse
from tui_dq.learning.transition import Transition
from tui_dq.world.draws import draws_at

TIE_DRAWS, VARIATIONS, STATE_CASES = 40, 20, 100
LEAST_DIFFERENCE = 2e-14  # Adding a reward of 100 and taking it away again can move a value by half of this.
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
    behaves_as: Rule | None = None  # a known rule, on simple numbers where no actions tie
    made: tuple[Mistake, ...] = ()  # It behaves as a known rule with these mistakes.
    differs_on: Kind | None = None  # the plainest kind of case on which it is not that rule after all
    fixed_epsilon: float | None = None  # It behaves so only at this ε, whatever the learner's is.
    splits_ties_unevenly: bool = False  # It differs from that rule where actions tie in π.
    has_fixed_ties: bool = False
    idle_tables: str = ""
    inconsistent: Lookup | None = None  # an answer whose value is not what its selection and evaluator give
    difference: Difference | None = None  # the smallest found, if both have the same number of tables

    @property
    def reading(self) -> Reading | None:
        return _reading_of(self.behaves_as)

    @property
    def nearest_built_in(self) -> Rule | None:
        """The built-in rule that it behaves as on simple numbers, in any valid reading."""
        if self.made:
            return None
        if self.reading:
            return self.reading.built_in
        return self.behaves_as if self.behaves_as in RULES.values() else None

    @property
    def built_in(self) -> Rule | None:
        """The built-in rule that it behaves as on all kinds of numbers."""
        return None if self.differs_on else self.nearest_built_in

    @property
    def mistakes(self) -> list[Mistake]:
        """The classic ones that it makes. To behave as `inverse` is one, unless that is the rule meant."""
        is_swapped = self.behaves_as is inverse and self.meant.rule is not inverse
        return [ROLES_SWAPPED, *self.made] if is_swapped else list(self.made)

    @property
    def matches(self) -> bool:
        """Whether it made the same updates as the rule meant."""
        return not self.keeps_state and self.learner.tables == self.meant.tables and self.difference is None


class Candidate(Probe):
    """A known rule, with any mistakes. `rates` are γ and α, for those that do the learner's arithmetic."""

    def __init__(
        self,
        learner: Learner,
        mistakes: tuple[Mistake, ...],
        epsilon: float | None = None,
        rates: tuple[float, float] = (1, 1),
    ) -> None:
        super().__init__(learner, epsilon)
        self.mistakes, self.rates = mistakes, rates

    @property
    def rule(self) -> Rule | None:
        """The known rule whose lookup it makes, if any."""
        return None if any(each.replaces is Part.LOOKUP for each in self.mistakes) else self.learner.rule

    def look_up(self, case: Case, tables: Tables, transition: Transition) -> Lookup:
        lookup = super().look_up(case, tables, transition)
        name, old = self.learner.rule.name, case.here[lookup.updated.index][case.action]
        for mistake in self.mistakes:
            terms = Terms(name, lookup, transition.here, case.action, case.reward, old, *self.rates)
            made = mistake.formula(terms)
            lookup = made if isinstance(made, Lookup) else lookup._replace(value=made)
        return lookup


@np.errstate(all="ignore")  # Where a made-up value overflows, the rule's answer shows it.
def diagnose(learner: Learner, meant: Learner) -> Diagnosis:
    """This raises CaseError if either rule fails."""
    if keeps_state(learner):
        return Diagnosis(learner, meant, keeps_state=True)
    probe, whole = Probe(learner).align_coin(), list(untied_cases(learner.tables))
    answers = {case: probe.answer(case) for case in whole}
    simple = [case for case in whole if case.kind is Kind.SIMPLE]
    twin = next((each for each in _candidates(probe) if not _first_difference(probe, each, simple)), None)
    known = twin.rule if twin else None
    reading = _reading_of(known)
    reference = Probe(
        _with_rule(meant, reading.rule) if reading and reading.built_in is meant.rule else meant
    )
    # Demanding cases are tried only up to the first difference, since a rule of another kind may overflow.
    demanding = list(demanding_cases(learner.tables))
    if learner.tables == meant.tables:
        reference.align_coin()
        demanding = [case for case in demanding if _can_answer(reference, case)]
    cases = [*whole, *demanding]
    stray = _first_difference(probe, twin, cases) if twin else None
    return Diagnosis(
        learner,
        meant,
        updates_tried=len(cases),
        behaves_as=known,
        made=twin.mistakes if twin else (),
        differs_on=stray.kind if stray else None,
        fixed_epsilon=twin.epsilon if twin else None,
        splits_ties_unevenly=bool(twin and _first_difference(probe, twin, _ties_for(twin, cases))),
        has_fixed_ties=_has_fixed_ties(probe),
        idle_tables=idle_tables(learner),
        inconsistent=next(
            (each for case, each in answers.items() if not _is_close(case, each.value, evaluated(each))), None
        ),
        difference=_difference(probe, reference, whole, demanding)
        if learner.tables == meant.tables
        else None,
    )


def _reading_of(known: Rule | None) -> Reading | None:
    return next((each for each in READINGS if each.rule is known), None)


def _can_answer(probe: Probe, case: Case) -> bool:
    try:
        probe.answer(case)
    except CaseError:
        return False
    return True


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
    return any(not _is_same(case, probe.answer(case), probe.ask(case)) for case in (*cases, *reversed(cases)))


def _could_keep_state(learner: Learner) -> bool:
    """Whether its code reads an object that can change, or writes to anything but a local name."""
    if learner.guarded is None:
        return False
    frozen = learner.guarded.frozen
    operations = {each.opname for copy in frozen.copies.values() for each in dis.get_instructions(copy)}
    return bool(frozen.unknown or operations & LASTING_WRITES)


def _is_close(case: Case, one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=ROUNDING, abs_tol=max(case.rounding, LEAST_DIFFERENCE))


def _is_same(case: Case, one: Lookup, other: Lookup) -> bool:
    """Whether two answers to a case give the same update."""
    return one.updated.index == other.updated.index and _is_close(case, one.value, other.value)


def _broke_a_tie(case: Case, lookup: Lookup) -> bool:
    return not isinstance(lookup.selected, Row) and has_tie(list(lookup.selector), case.rounding)


def _first_difference(probe: Probe, reference: Probe, cases: Sequence[Case]) -> Case | None:
    """The first case in which they update differently, other than by the luck of a tie."""
    for case in cases:
        theirs = reference.answer(case)
        if not _is_same(case, probe.answer(case), theirs) and not _broke_a_tie(case, theirs):
            return case
    return None


def _ties_for(reference: Probe, cases: Sequence[Case]) -> list[Case]:
    """Cases with ties, if the rule mixes the actions. Otherwise a tie has no one right answer."""
    mixes = isinstance(reference.answer(cases[0]).selected, Row)
    return list(tied_cases(reference.learner.tables)) if mixes else []


def _only_splits_a_tie(probe: Probe, meant: Probe, case: Case) -> bool:
    """Whether its value is that of an ε-greedy policy that shares the greedy chance in some other way."""
    ours, theirs = probe.answer(case), meant.answer(case)
    selector, evaluator = np.asarray(theirs.selector), np.asarray(theirs.evaluator)
    tied = evaluator[selector == selector.max()]
    low, high = (theirs.value + (1 - case.epsilon) * (end - tied.mean()) for end in (tied.min(), tied.max()))
    is_between = _is_close(case, ours.value, min(max(ours.value, low), high))
    return is_between and ours.updated.index == theirs.updated.index


def _difference(
    probe: Probe, meant: Probe, whole: Sequence[Case], demanding: Sequence[Case]
) -> Difference | None:
    tied = [case for case in _ties_for(meant, whole) if not _only_splits_a_tie(probe, meant, case)]
    case = _first_difference(probe, meant, [*whole, *tied, *demanding])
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
            not _is_same(case, probe.answer(case), probe.ask(each)) for each in varied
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


def _candidates(probe: Probe) -> Iterator[Candidate]:
    """All that the rule might be, plainest first: a known rule, with any fixed ε or mistakes."""
    tables = probe.learner.tables
    known = [
        _with_rule(probe.learner, each)
        for each in (*RULES.values(), *(reading.rule for reading in READINGS))
        if each.tables == tables or each.at_least.get("tables", math.inf) <= tables
    ]
    right: list[tuple[Learner, tuple[Mistake, ...]]] = [(each, ()) for each in known]
    wrong = [
        (each, (mistake,))
        for mistake, each in product(MISTAKES, known)
        if mistake.replaces is Part.LOOKUP and each.rule.name in mistake.rules
    ]

    def value_on(row: tuple[float, ...], reward: float = 0.0) -> float:
        case = case_around((row,) * tables, random.Random(0))
        return probe.ask(replace(case, here=((0.0,) * len(row),) * tables, reward=reward)).value

    for group in (right, wrong):
        yield from (Candidate(each, made) for each, made in group)
        # On rows of [1, 0], an expected rule looks up 1 − ε/2.
        if 0 < (epsilon := 2 * (1 - value_on((1.0, 0.0)))) <= 1:
            yield from (Candidate(each, made, epsilon) for each, made in group if each.uses("epsilon"))

    # With one action, every rule looks up its value. The formula's weights then give its α and γ.
    alpha = value_on((0.0,), reward=1.0)
    if 0 < (gamma := value_on((1.0,)) / (alpha or 1)) <= 1 + ROUNDING:
        for mistake, (each, made) in product(MISTAKES, (*right, *wrong)):
            name = reading.built_in.name if (reading := _reading_of(each.rule)) else each.rule.name
            if mistake.replaces is Part.VALUE and name in mistake.rules:
                yield Candidate(each, (*made, mistake), rates=(gamma, alpha))
