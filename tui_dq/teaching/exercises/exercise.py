"""An update set as an exercise: all that is needed to work it by hand, and its worked answer."""

import math
from collections.abc import Iterator
from functools import cached_property

from tui_dq.learning.rows import Blend, EpsilonGreedy, Row
from tui_dq.learning.rule_checks.mistakes import MISTAKES, Outcome, Terms
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, working
from tui_dq.support.words import listed

MOST_ACTIONS, FEWEST_SHOWN = 10, 6
UPDATE = "target = r + γ × lookup, and new = old + α × (target − old)"
_EPSILON_GREEDY = "The greedy actions share a weight of 1 − ε, and all the actions share ε."
# Each built-in rule's lookup at s′. The table that learns is {mine}.
LOOKUPS = {
    "q": "The lookup is Q's highest value at s′.",
    "double": "{mine} selects its highest action at s′, and the lookup is {other}'s value of it.",
    "inverse": "{other} selects its highest action at s′, and the lookup is {mine}'s value of it.",
    "clipped": "{mine} selects its highest action at s′, and the lookup is the lower of the tables' values "
    "of it.",
    "weighted": "{mine} selects its highest action at s′, and the lookup is w × {mine}'s value of it + "
    "(1 − w) × {other}'s. Here w = d / (c + d), where d is the distance between {other}'s values of "
    "{mine}'s highest and lowest actions. If d is 0, so is w.",
    "maxmin": "Take each action's lowest value over the tables at s′. The lookup is the highest of those.",
    "ensemble": "{mine} selects its highest action at s′, and the lookup is the mean of the other tables' "
    "values of it.",
    "averaged": "Take each action's mean over the tables at s′. The lookup is the highest of those.",
    "sarsa": "The lookup is Q's value at s′ of the next action, a′.",
    "expected-sarsa": f"The lookup is a weighted mean of Q's values at s′. {_EPSILON_GREEDY}",
    "double-sarsa": "The lookup is {other}'s value at s′ of the next action, a′.",
    "double-expected-sarsa": "The lookup is a weighted mean of {other}'s values at s′, where greedy means "
    f"highest in {{mine}}. {_EPSILON_GREEDY}",
    "self-correcting": "Select the action at s′ with the highest Q − β × (Q − P), where P is the value "
    "before its last update. The lookup is Q's value of it.",
}


class Exercise:
    """A built-in rule's update. Values are shown to `decimals`, and α, γ and ε to `rate_digits` digits."""

    def __init__(self, record: Record, decimals: int, rate_digits: int) -> None:
        self.record, self.decimals, self.rate_digits = record, decimals, rate_digits
        self.unit = 10.0**-decimals  # of the last digit shown
        self.selection = Selection(record) if record.lookup else None
        self.names = (
            self.selection.names if self.selection else record.world.action_names(record.update.state)
        )
        self.options = record.learner.rule_options

    def value(self, value: float) -> str:
        return f"{round(value, self.decimals) + 0.0:.15g}"

    def rate(self, rate: float) -> str:
        return f"{rate:.{self.rate_digits}g}"

    @property
    def entry(self) -> str:
        return f"{self.record.updated}(s, {self.record.action})"

    @property
    def rule(self) -> str:
        record = self.record
        other = record.learner.table_names.replace(record.updated, "")
        return LOOKUPS[record.learner.rule.name].format(mine=record.updated, other=other)

    @property
    def situation(self) -> str:
        record = self.record
        arrival = "The episode ends" if record.terminated else "It arrives in s′"
        if record.truncated:
            arrival += ", where the step limit cuts the episode off"
        if self.selection and self.selection.kind is Kind.NEXT_ACTION:
            arrival += f", and chooses a′ = {self.selection.name}"
        coin = f" The coin says that {record.updated} learns." if record.learner.tables > 1 else ""
        return f"In state s the learner takes the action {record.action}. {arrival}.{coin}"

    @property
    def epsilon(self) -> float | None:
        """The ε of the target policy, if the lookup is an expectation."""
        policy = self.record.update.lookup.selected
        return policy.exploring_share * len(policy) if isinstance(policy, EpsilonGreedy) else None

    @property
    def givens(self) -> list[str]:
        record = self.record
        givens = [
            f"old {self.entry} = {self.value(record.old)}",
            f"r = {self.value(record.reward)}",
            f"α = {self.rate(record.update.alpha)}",
            f"γ = {self.rate(record.learner.gamma)}",
        ]
        if self.epsilon is not None:
            givens.append(f"ε = {self.rate(self.epsilon)}")
        return givens + [f"{name.replace('beta', 'β')} = {each:.15g}" for name, each in self.options.items()]

    @cached_property
    def rows(self) -> dict[str, Row]:
        """The tables' rows at s′, or at an ending those at s, by name."""
        there = self.record.update.there
        rows = [
            *(there[table] for table in range(len(there))),
            *(self.selection.inputs if self.selection else ()),
        ]
        return {name_of(row): row for row in rows}

    @cached_property
    def actions(self) -> list[int]:
        """The actions to show. Of many: those that decide the lookup or a row's max, then the highest."""
        everything, selection = range(len(self.names)), self.selection
        if len(everything) <= MOST_ACTIONS:
            return list(everything)
        needed = {max(everything, key=row.at) for row in self.rows.values()}
        needed.add(selection.action if selection else self.record.update.action)
        if self._lowest is not None:
            needed.add(self._lowest)
        selector = self.record.update.lookup.selector
        ranked = sorted(everything, key=lambda action: (action not in needed, -selector.at(action)))
        return sorted(ranked[: max(FEWEST_SHOWN, len(needed))])

    @property
    def table(self) -> list[list[str]]:
        """A heading, and a line for each row."""
        heading = ["at s′" if self.selection else "at s", *(self.names[action] for action in self.actions)]
        lines = [
            [name, *(self.value(row.at(each)) for each in self.actions)] for name, row in self.rows.items()
        ]
        return [heading, *lines]

    @property
    def notes(self) -> list[str]:
        """What the table cannot show: how ties fell, and what the actions left out come to."""
        notes, selection, count = [], self.selection, len(self.names)
        if len(self.actions) < count:
            notes.append(f"These are {len(self.actions)} of {count} actions.")
            if selection and selection.kind is Kind.MIX:
                mean = self.value(_mean(selection.evaluator, list(range(count))))
                notes.append(f"The mean of {name_of(selection.evaluator)} over all of them is {mean}.")
            else:
                notes.append("The others change nothing.")
        if selection is None or selection.kind is Kind.NEXT_ACTION:
            return notes
        if selection.kind is Kind.MIX:
            return notes + list(self._greedy_notes(selection))
        if selection.selector is not selection.evaluator and self._has_rival(
            selection.selector, selection.action
        ):
            notes.append(f"The highest action is a tie, or nearly: take {selection.name}.")
        if self._lowest is not None and self._has_rival(selection.selector, self._lowest):
            notes.append(f"The lowest action is a tie, or nearly: take {self.names[self._lowest]}.")
        if isinstance(selection.evaluator, Blend) and self._gives_share:
            notes.append(f"These digits are too few for d: take w = {self.rate(selection.evaluator.share)}.")
        return notes

    @property
    def steps(self) -> list[str]:
        """The worked answer."""
        record = self.record
        reward, old, target = self.value(record.reward), self.value(record.old), self.value(record.target)
        gamma, alpha = self.rate(record.learner.gamma), self.rate(record.update.alpha)
        return [
            *(self._lookup_steps(self.selection) if self.selection else ["lookup = 0, as the episode ends"]),
            f"target = {reward} + {gamma} × {self._term(record.looked_up)} = {target}",
            f"new = {old} + {alpha} × ({target} − {self._term(record.old)}) = {self.value(record.new)}",
        ]

    @property
    def lookup_error(self) -> float:
        """A bound on the error of a lookup that is worked from the rounded numbers."""
        selection = self.selection
        if selection is None:
            return 0.0
        rows = self.rows.values()
        error = max(self.rounding(row.at(action)) for row in rows for action in self.actions)
        if self.epsilon is not None:
            mean = _mean(selection.evaluator, list(range(len(self.names))))
            greedy = _mean(selection.evaluator, _greedy(selection))
            if len(self.actions) < len(self.names):
                error = max(error, self.rounding(mean), self.rounding(greedy))
            error += abs((float(self.rate(self.epsilon)) - self.epsilon) * (mean - greedy))
        if isinstance(blend := selection.evaluator, Blend):
            share = (
                float(self.rate(blend.share)) if self._gives_share else self._share_worked(selection, blend)
            )
            error += _blend_error(selection, blend, share)
        return error

    def rounding(self, value: float) -> float:
        return abs(round(value, self.decimals) - value)

    @cached_property
    def mistakes(self) -> list[tuple[str, float]]:
        """The name and the answer of each classic mistake."""
        return [(name, outcome.new) for name, outcome in mistakes_of(self.record)]

    @cached_property
    def _lowest(self) -> int | None:
        """The action that Weighted Double Q took as the lowest. A row repeats its draw for a tie."""
        selection = self.selection
        return selection.selector.argmin() if selection and isinstance(selection.evaluator, Blend) else None

    @cached_property
    def _gives_share(self) -> bool:
        """Whether the rounded numbers are too coarse to work Weighted Double Q's w from."""
        selection = self.selection
        if selection is None or not isinstance(blend := selection.evaluator, Blend):
            return False
        return _blend_error(selection, blend, self._share_worked(selection, blend)) > self.unit / 2

    def _share_worked(self, selection: Selection, blend: Blend) -> float:
        """Weighted Double Q's w, from the rounded numbers."""
        highest, lowest = (round(value, self.decimals) for value in _ends(selection, blend))
        distance = abs(highest - lowest)
        return distance / (self.options["c"] + distance) if distance else 0.0

    def _has_rival(self, row: Row, action: int) -> bool:
        """Whether rounding could make another action on show look as high, or as low."""
        margin = 1.01 * (1 + 2 * self.options.get("beta", 0.0)) * self.unit
        return any(each != action and abs(row.at(each) - row.at(action)) <= margin for each in self.actions)

    def _greedy_notes(self, selection: Selection) -> Iterator[str]:
        greedy = _greedy(selection)
        if selection.has_one_row:
            return  # Tied actions have the same value, however they share the weight.
        if not set(greedy) <= set(self.actions):
            mean, evaluator = self.value(_mean(selection.evaluator, greedy)), name_of(selection.evaluator)
            yield f"{len(greedy)} actions tie as greedy, and the mean of {evaluator} over those is {mean}."
        elif self._has_rival(selection.selector, greedy[0]):
            yield f"Take as greedy: {listed([self.names[action] for action in greedy], 'and')}."

    def _term(self, value: float) -> str:
        text = self.value(value)
        return f"({text})" if text.startswith("-") else text

    def _lookup_steps(self, selection: Selection) -> Iterator[str]:
        evaluator, action, result = selection.evaluator, selection.action, self.value(selection.value)
        if self.epsilon is not None:
            greedy, everything = _greedy(selection), list(range(len(self.names)))
            means = [_mean(evaluator, actions) for actions in (greedy, everything)]
            (best, mean), terms = map(self.value, means), list(map(self._term, means))
            which = self.names[greedy[0]] if len(greedy) == 1 else f"{len(greedy)} tied actions"
            epsilon = self.rate(self.epsilon)
            yield f"greedy: {which}, worth {best} in {name_of(evaluator)}; the mean of all is {mean}"
            yield f"lookup = (1 − {epsilon}) × {terms[0]} + {epsilon} × {terms[1]} = {result}"
            return
        chosen = f"{name_of(selection.selector)} selects {selection.name}"
        if selection.kind is Kind.NEXT_ACTION:
            chosen = f"a′ is {selection.name}"
        if isinstance(evaluator, Blend):
            first, second = self._term(evaluator.first.at(action)), self._term(evaluator.second.at(action))
            highest, lowest = _ends(selection, evaluator)
            share, distance = self.rate(evaluator.share), self.value(abs(highest - lowest))
            yield f"{chosen}; d = {distance}, so w = {share}"
            yield f"lookup = {share} × {first} + (1 − {share}) × {second} = {result}"
        else:
            how = working(evaluator, action, self.value) or f"{name_of(evaluator)}(s′, {selection.name})"
            yield f"{chosen}, so lookup = {how} = {result}"


def mistakes_of(record: Record) -> list[tuple[str, Outcome]]:
    """The mistakes that can be made in working this update, even where they happen to give the right number.

    One that can give several numbers, as with a tie, is listed once for each.
    """
    update, rule = record.update, record.learner.rule.name
    names = () if record.terminated else record.world.action_names(update.next)
    action = names.index(record.action) if record.action in names else None
    terms = Terms(
        rule, update.lookup, update.here, action, record.reward, record.old,
        record.learner.gamma, update.alpha, record.terminated, record.truncated,
    )  # fmt: skip
    selector = name_of(update.lookup.selector)
    found = (
        ((mistake.phrase or mistake.name).format(selector=selector), outcome)
        for mistake in MISTAKES
        if rule in mistake.rules and mistake.by_hand(terms)
        for outcome in mistake.outcomes(terms)
    )
    return list(dict.fromkeys(found))


def _greedy(selection: Selection) -> list[int]:
    top = selection.selector.max()
    return [action for action in range(len(selection.names)) if selection.selector.at(action) == top]


def _mean(row: Row, actions: list[int]) -> float:
    return math.fsum(map(row.at, actions)) / len(actions)


def _ends(selection: Selection, blend: Blend) -> tuple[float, float]:
    """The other table's values of the selecting table's highest and lowest actions."""
    return blend.second.at(selection.action), blend.second.at(selection.selector.argmin())


def _blend_error(selection: Selection, blend: Blend, share: float) -> float:
    """The change in the blend's value of the selected action if its weight is replaced by `share`."""
    return abs((share - blend.share) * (blend.first.at(selection.action) - blend.second.at(selection.action)))
