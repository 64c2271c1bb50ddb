"""Questions that ask the reader to predict part of an update. The engine supplies the choices."""

import re
from dataclasses import dataclass
from decimal import Decimal

from tui_dq.runs.narration import A_MIX, Phase
from tui_dq.runs.record import Record
from tui_dq.runs.selection import Kind, Selection
from tui_dq.support.errors import InputError
from tui_dq.support.words import (
    listed,
    number,
    quoted,
)
from tui_dq.teaching.exercises.exercise import mistakes_of
from tui_dq.teaching.exercises.practice import readings_of

# What can be asked, and the phase that shows it.
REVEALED_BY = {
    "selected": Phase.SELECT,
    "lookup": Phase.EVALUATE,
    "target": Phase.EVALUATE,
    "new": Phase.WRITE,
}
CHOICES_OFFERED = 4  # at most
NO_GUESS = ""
NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII)


@dataclass(frozen=True)
class Prediction:
    choices: list[str]
    right: int

    @property
    def keys(self) -> list[str]:
        """The digit that picks each choice. A choice that is a number has none, as it is typed."""
        return ["" if NUMBER.fullmatch(each) else str(key) for key, each in enumerate(self.choices, 1)]

    @property
    def is_typed(self) -> bool:
        """Whether the answer waits for enter, since a digit may only begin it."""
        return "" in self.keys

    def guess_of(self, typed: str) -> str:
        """The choice with this key, or the nearest that this number rounds to, or else the number itself."""
        if typed in self.keys:
            return self.choices[self.keys.index(typed)]
        readings = readings_of(typed)
        numbers = {each: readings_of(each)[0] for each in self.choices if NUMBER.fullmatch(each)}
        distances = {each: min(abs(it - value) for it in readings) for each, value in numbers.items()}
        nearest = min(distances, key=distances.__getitem__)
        half_unit = Decimal(5).scaleb(int(numbers[nearest].as_tuple().exponent) - 1)
        is_whole = "." not in nearest  # A whole number is exact: 8.1 is not 8.
        return nearest if distances[nearest] <= (0 if is_whole else half_unit) else typed

    def is_wrong(self, guess: str) -> bool:
        return guess not in (NO_GUESS, self.choices[self.right])

    def outcome(self, guess: str) -> str:
        """The reply to a guess. Choices are quoted, or "It is right" would be praise."""
        right = f'"{self.choices[self.right]}"'
        if self.is_wrong(guess):
            return f'You said "{guess}". It is {right}.'
        return f"It is {right}." if guess == NO_GUESS else f"Yes, it is {right}."


def parse_prediction(text: str, learners: int) -> tuple[int, str]:
    """The learner's index, and the part of its update that is asked for."""
    match = re.fullmatch(r"(\d{1,2})\.(\w+)", text.strip(), re.ASCII)
    if match is None or match[2] not in REVEALED_BY or not 1 <= int(match[1]) <= learners:
        raise InputError(
            f'predict is {quoted(text)}. Give a learner\'s number and {listed(REVEALED_BY)}: "1.lookup".'
        )
    return int(match[1]) - 1, match[2]


def prediction_of(record: Record, asked: str) -> Prediction:
    """The wrong choices are what the usual mistakes would give."""
    if asked == "selected" and record.lookup:
        selection = Selection(record)
        names, is_mix = selection.names, selection.kind is Kind.MIX
        by_distance = sorted(range(len(names)), key=lambda action: abs(action - selection.action))
        offered = CHOICES_OFFERED - 1 if is_mix else CHOICES_OFFERED
        nearby = [names[action] for action in sorted(by_distance[:offered])]
        if is_mix:
            return Prediction([*nearby, A_MIX], len(nearby))
        return Prediction(nearby, nearby.index(selection.name))
    if asked == "selected":
        return Prediction([record.action, "none, as the episode ends"], 1)
    right = {"lookup": record.looked_up, "target": record.target, "new": record.new}[asked]
    values = [right, *(getattr(outcome, asked) for _, outcome in mistakes_of(record))]
    if asked == "lookup" and record.lookup:  # Few mistakes change the lookup, so add the row's values.
        values += map(record.lookup.evaluator.at, range(len(record.lookup.evaluator)))
    decimals = 3 if asked == "new" else 2
    texts = list(dict.fromkeys(number(value, decimals) for value in values))[:CHOICES_OFFERED]
    if len(texts) == 1:  # Early in a run every mistake gives the same number.
        texts.append(number(right + max(1, abs(right)), decimals))
    choices = sorted(texts, key=float)
    return Prediction(choices, choices.index(texts[0]))
