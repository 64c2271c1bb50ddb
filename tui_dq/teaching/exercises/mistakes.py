"""What the classic mistakes would have given, for an update that the engine has made.

These are slips in working one update by hand. Mistakes in writing a rule are in `learning/rule_checks`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tui_dq.learning.rows import Row
from tui_dq.learning.rule_checks.mistakes import max_of_the_other, own_max
from tui_dq.learning.rules import double, inverse
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection


@dataclass(frozen=True)
class Mistake:
    name: str  # as in "Yours comes from ..."
    lookup: float
    target: float
    new: float


def mistakes_of(record: Record) -> list[Mistake]:
    """Those that can be made in this update, even where they happen to give the right number.

    A mistake that can give several numbers, as with a tie, is listed once for each.
    """
    old, alpha, reward, looked_up = record.old, record.update.alpha, record.reward, record.looked_up
    mistakes = [
        Mistake(name, lookup, reward + record.learner.gamma * lookup, record.new_with(lookup))
        for name, lookup in dict.fromkeys(_wrong_lookups(record))
    ]
    if not record.terminated and record.learner.gamma < 1:
        target = reward + looked_up
        mistakes.append(Mistake("leaving out γ", looked_up, target, old + alpha * (target - old)))
    target = record.target
    if alpha < 1:
        mistakes.append(Mistake("giving the target in place of the new value", looked_up, target, target))
    return [*mistakes, Mistake("not subtracting the old value", looked_up, target, old + alpha * target)]


def _wrong_lookups(record: Record) -> Iterator[tuple[str, float]]:
    update = record.update
    if record.terminated:
        # The only rows at hand are those of the state just left.
        yield "a lookup at an ending", update.lookup.updated.max()
        if not record.learner.rule.takes_transition:
            yield "a lookup at an ending", update.lookup.value
        return
    selection = Selection(record)
    if selection.kind is Kind.NEXT_ACTION:
        yield from _in_place_of_next_action(selection)
    elif selection.kind is Kind.MIX:
        yield from _in_place_of_expectation(selection)
    else:
        yield from _in_place_of_greedy_lookup(selection)
    if len(update.there) == 1 and record.action in selection.names:
        taken = selection.names.index(record.action)
        yield "looking up the action just taken", selection.evaluator.at(taken)
    if record.truncated:
        yield "taking the step limit for an ending", 0.0


def _in_place_of_next_action(selection: Selection) -> Iterator[tuple[str, float]]:
    yield "the max in place of a′", selection.evaluator.max()
    if selection.record.learner.tables > 1:
        yield "a′ in the table that learns", selection.record.update.lookup.updated.at(selection.action)


def _in_place_of_expectation(selection: Selection) -> Iterator[tuple[str, float]]:
    evaluator, mine = selection.evaluator, selection.record.update.lookup.updated
    yield "the max in place of the expectation", evaluator.max()
    yield (
        "weighting all actions equally",
        math.fsum(map(evaluator.at, range(len(evaluator)))) / len(evaluator),
    )
    if selection.record.learner.tables > 1:
        own = math.fsum(weight * mine.at(action) for action, weight in selection.weights.items())
        yield "the expectation of the table that learns", own


def _in_place_of_greedy_lookup(selection: Selection) -> Iterator[tuple[str, float]]:
    learner, there = selection.record.learner, selection.record.update.there
    rule = learner.rule.name if learner.is_built_in else ""
    index, action = selection.record.update.lookup.updated.index, selection.action
    own = "the table's own max", own_max.look_up(there, index).value
    if len(there) == 1:
        if not selection.has_one_row:
            yield own
            yield f"looking up in {name_of(selection.selector)}", selection.selector.at(action)
        return
    maxes = [there[table].max() for table in range(len(there))]
    if rule == "clipped" and there[index].at(action) <= there[1 - index].at(action):
        yield "leaving out the min", there[1 - index].at(action)  # The table's own max is right here.
    else:
        yield own
    if rule == "maxmin":
        yield "the max before the min", min(maxes)
    elif rule == "averaged":
        yield "the max before the mean", math.fsum(maxes) / len(maxes)
    elif len(there) > 2:
        yield "the max of the other tables' mean", there.mean_without(index).max()
        yield "a mean that includes the table that learns", there.mean().at(action)
        yield from _swapped(there.mean_without(index), there[index])
    else:
        yield "the other table's max", max_of_the_other.look_up(there, index).value
        swapped = (double if rule == "inverse" else inverse).look_up(there, index)
        yield from _swapped(swapped.selector, swapped.evaluator)
        if rule == "weighted":
            yield "the other table's value, unblended", there[1 - index].at(action)


def _swapped(selector: Row, evaluator: Row) -> Iterator[tuple[str, float]]:
    top = selector.max()
    for action in range(len(selector)):
        if selector.at(action) == top:
            yield "swapped roles", evaluator.at(action)
