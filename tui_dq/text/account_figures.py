"""An account's numbers, rounded so that they add up as they are printed."""

import math
from dataclasses import dataclass

from tui_dq.runs.account import Account

MOST_DECIMALS = 6
LONGEST_IN_FULL = 1e9


def decimals_for(size: float) -> int:
    """Enough for two significant digits, and at least two."""
    return min(max(1 - math.floor(math.log10(size)), 2), MOST_DECIMALS) if size else 2


def fixed(value: float, decimals: int, with_sign: bool = False) -> str:
    value = round(value, decimals) + 0.0
    text = f"{value:.{decimals}f}" if abs(value) < LONGEST_IN_FULL else f"{value:.3e}"
    return f"+{text}" if with_sign and value > 0 else text


@dataclass(frozen=True)
class Figures:
    decimals: int
    value: float
    true: float
    error: float
    parts: dict[str, float]

    @classmethod
    def of(cls, account: Account, decimals: int | None = None) -> "Figures":
        """Each part is rounded up or down, whichever makes their sum the rounded value less the truth."""
        decimals = _decimals_of(account) if decimals is None else decimals
        value, true = round(account.value, decimals), round(account.true, decimals)
        scale = 10**decimals
        exact = {name: part * scale for name, part in account.parts.items()}
        units = {name: round(part) for name, part in exact.items()}
        missing = round((value - true) * scale) - sum(units.values())
        way = 1 if missing > 0 else -1
        movable = [name for name in units if way * (exact[name] - units[name]) > 0]
        for name in sorted(movable, key=lambda name: -abs(exact[name] - units[name]))[: abs(missing)]:
            units[name] += way
        parts = {name: count / scale for name, count in units.items()}
        return cls(decimals, value, true, round(value - true, decimals), parts)

    def plain(self, value: float) -> str:
        return fixed(value, self.decimals)

    def signed(self, value: float) -> str:
        return fixed(value, self.decimals, with_sign=True)


def _decimals_of(account: Account) -> int:
    """Two close numbers can round apart. They then get more digits, so that the error is not overstated."""
    decimals = decimals_for(max(abs(account.value), abs(account.true)))
    while round(account.value, decimals) != round(account.true, decimals) and not round(
        account.error, decimals
    ):
        decimals += 1
    return decimals
