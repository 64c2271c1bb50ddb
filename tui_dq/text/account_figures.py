"""An account's numbers, rounded so that they add up as they are printed, in any units."""

import math
from dataclasses import dataclass
from decimal import Decimal

from tui_dq.runs.account import Account

LONGEST_IN_FULL = 1e9


def decimals_for(size: float) -> int:
    """Two significant digits, and at least two decimals. A huge size gets three digits, so fewer than 0."""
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
    decimals: int
    value: float
    true: float
    error: float
    parts: dict[str, float]

    @classmethod
    def of(cls, account: Account, decimals: int | None = None) -> "Figures":
        """With the digits that its error needs, or as near to `decimals` as is of use.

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
            way = 1 if missing > 0 else -1
            units[max(units, key=lambda name: way * (exact[name] - units[name]))] += way
        parts = {name: float(Decimal(units.get(name, 0)).scaleb(-decimals)) for name in parts}
        return cls(decimals, value, true, float(Decimal(error).scaleb(-decimals)), parts)

    def plain(self, value: float) -> str:
        return fixed(value, self.decimals)

    def signed(self, value: float) -> str:
        return fixed(value, self.decimals, with_sign=True)
