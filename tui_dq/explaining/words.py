"""An account of a value's error, in words that follow from its figures as they are printed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tui_dq.explaining.account import Account
from tui_dq.learning.rules import RULES
from tui_dq.support.words import listed

LONGEST_IN_FULL = 1e9  # A larger number is printed with an exponent.
PART_NAMES = {
    "luck": "luck in rewards and moves",
    "selection": "missing the best action",
    "initial": "the initial values",
    "typed": "values typed in",
    "rule": "what the rule added",
}
WORTH_NAMING = 0.25  # of the largest part
ON_POLICY = "This rule aims to count its own exploring. That counts here as missing the best action."


def decimals_for(size: float) -> int:
    """How many decimals show two significant digits, and at least two.

    For a huge size the count is negative, and keeps three significant digits.
    """
    exponent = Decimal(size).adjusted()
    return max(1 - exponent, 2) if size < LONGEST_IN_FULL else 2 - exponent


def fixed(value: float, decimals: int, with_sign: bool = False) -> str:
    """Rounded to this decimal place, and with an exponent if it is tiny or huge."""
    units = round(Decimal(value).scaleb(decimals))
    form = "e" if decimals > 6 and abs(value) < 1e-4 else "g"
    text = format(Decimal(units).scaleb(-decimals), form)
    if not units:
        return "0" if "e" in text else text
    return f"+{text}" if with_sign and units > 0 else text


@dataclass(frozen=True)
class Figures:
    """An account's numbers, rounded so that the printed parts add up to the printed error."""

    decimals: int
    value: float
    true: float
    error: float
    parts: dict[str, float]

    @classmethod
    def of(cls, account: Account, decimals: int | None = None) -> "Figures":
        """Round to the decimals that the error needs, or to `decimals`, up to two more than that.

        Each part is rounded up or down, whichever makes their sum the rounded value less the truth.
        """
        value, true, parts = account.value, account.true, account.parts
        largest = max(map(abs, parts.values()))
        # Exact arithmetic would make the parts add up to the error, so their shortfall measures the rounding.
        shortfall = abs(account.error - sum(parts.values()))
        rounding = max(2 * shortfall, 8 * math.ulp(max(abs(value), abs(true), largest)))
        if abs(account.error) <= rounding:
            value = true = min(value, true, key=abs)
            if largest <= rounding:
                parts, largest = dict.fromkeys(parts, 0.0), 0.0
        size = abs(value - true) or largest or abs(true)
        # No digit is printed that rounding could have made, unless the error has no other.
        finest = max(math.floor(-math.log10(rounding)), -Decimal(size).adjusted())
        needed = decimals_for(size)
        decimals = min(needed if decimals is None else decimals, needed + 2, finest)

        exact = {name: Decimal(part).scaleb(decimals) for name, part in parts.items() if part}
        units = {name: round(part) for name, part in exact.items()}
        error = round(Decimal(value).scaleb(decimals)) - round(Decimal(true).scaleb(decimals))
        while units and (missing := error - sum(units.values())):
            direction = 1 if missing > 0 else -1
            units[max(units, key=lambda name: direction * (exact[name] - units[name]))] += direction
        parts = {name: float(Decimal(units.get(name, 0)).scaleb(-decimals)) for name in parts}
        return cls(decimals, value, true, float(Decimal(error).scaleb(-decimals)), parts)

    def plain(self, value: float) -> str:
        return fixed(value, self.decimals)

    def signed(self, value: float) -> str:
        return fixed(value, self.decimals, with_sign=True)


def question(account: Account) -> str:
    figures = Figures.of(account)
    value, true = figures.plain(figures.value), figures.plain(figures.true)
    if not figures.error:
        return f"{account.name} is {value}, and so is the truth."
    size, side = figures.plain(abs(figures.error)), "high" if figures.error > 0 else "low"
    return f"Why is {account.name} worth {value}, when the truth is {true}? It is {size} too {side}."


def sentence(account: Account) -> str:
    figures = Figures.of(account)
    if not account.updates:
        held = "the value typed into it" if account.was_typed else "its initial value"
        ending = "" if figures.error else " There is no error to explain."
        return f"It has never been updated, so it still holds {held}.{ending}"
    text, named = _from_parts(figures, _chooser(account))
    if figures.error and not (account.value or account.was_reached):
        text = f"No reward has reached it. {text}"
    if "selection" in named and account.learner.is_on_policy and account.learner.epsilon.first > 0:
        return f"{text} {ON_POLICY}"
    return text


def _chooser(account: Account) -> str:
    """What selects the action. On-policy rules, and users' own, need not use an argmax."""
    learner = account.learner
    return "the argmax" if learner.rule in RULES.values() and not learner.is_on_policy else "the rule"


def _from_parts(figures: Figures, chooser: str) -> tuple[str, list[str]]:
    """The sentence, and the parts that it names."""
    parts = figures.parts
    # Of two parts of one size, the one on the error's side comes first.
    largest, *others = sorted(parts, key=lambda name: (-abs(parts[name]), -parts[name] * figures.error))
    against = [name for name in others if parts[name] * parts[largest] < 0]

    def with_figures(names: Sequence[str]) -> str:
        return listed([f"{PART_NAMES[name]} ({figures.signed(parts[name])})" for name in names], "and")

    if not figures.error:
        if not against:
            return "There is no error to explain.", []
        along = [name for name in (largest, *others) if parts[name] * parts[largest] > 0]
        cancelling = f"{with_figures(along)} against {with_figures(against)}"
        return f"There is no error to explain, though only as parts cancel: {cancelling}.", along + against
    opening = f"The largest part is {with_figures([largest])}"
    direction, opposite = ("up", "down") if parts[largest] > 0 else ("down", "up")
    if parts[largest] * figures.error < 0 and against:
        outweighed = (
            f"which pulls it {direction}, but it is pulled further {opposite} by {with_figures(against)}"
        )
        return f"{opening}, {outweighed}.", [largest, *against]
    text = f"{opening}: {_meaning(largest, parts[largest], chooser)}."
    if against := [name for name in against if abs(parts[name]) >= WORTH_NAMING * abs(parts[largest])]:
        text += f" It is pulled back {opposite} by {with_figures(against)}"
        text += (
            f": {_meaning('selection', parts['selection'], chooser)}." if against == ["selection"] else "."
        )
    return text, [largest, *against]


def _meaning(name: str, part: float, chooser: str) -> str:
    side = "high" if part > 0 else "low"
    return {
        "luck": f"the steps that it rests on went {'better' if part > 0 else 'worse'} than average",
        "selection": f"{chooser} picked actions that are not truly best",
        "initial": f"it still rests on starting guesses that were too {side}",
        "typed": f"it still rests on typed values that were too {side}",
        "rule": f"the rule looked up {'more' if part > 0 else 'less'} than its tables held",
    }[name]


def parts_shown(accounts: Sequence[Account]) -> list[str]:
    """Selection and the initial values, and any other part that one of these accounts has."""
    present = {"selection", "initial"} | {
        name for each in accounts for name, part in each.parts.items() if part
    }
    return [name for name in PART_NAMES if name in present]


def has_parts(accounts: Sequence[Account]) -> bool:
    """Whether any part of these accounts is large enough to show."""
    return any(part for each in accounts for part in Figures.of(each).parts.values())
