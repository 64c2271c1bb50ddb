"""Numbers and cells as people read them."""

import math
import re
from functools import lru_cache


def number(value: float, decimals: int = 2) -> str:
    """A value with at least this many decimals, and more where a small one would look like 0."""
    size = abs(value)
    if size >= 1e5 or 0 < size < 1e-5:
        return f"{value:.2e}"
    if 0 < size < 0.1 and round(value, decimals) != value:
        decimals = max(decimals, 3 if size >= 0.01 else 4 if size >= 0.001 else 5 if size >= 1e-4 else 6)
    return f"{value + 0.0:.{decimals}f}"


def signed(value: float, decimals: int = 2) -> str:
    return ("+" if value > 0 else "") + number(value, decimals)


def policy_value(value: float) -> str:
    """A policy's value, which at γ = 1 may be infinite."""
    if math.isnan(value):
        return "no limit"
    if math.isinf(value):
        return "-∞" if value < 0 else "∞"
    return number(value)


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def factor(value: float) -> str:
    """A value of γ, α or ε, as text."""
    return f"{value:.15g}" if value == round(value, 6) or value > 0.999 else f"{value:.3g}"


@lru_cache(maxsize=2**14)
def compact(value: float, width: int) -> str:
    """A value with as many digits as fit in `width` characters, which must be at least 4."""
    if value == 0:
        return "0"
    forms = [f"{value:.2f}", f"{value:.1f}", f"{value:.0f}", f"{value / 1e3:.0f}k", f"{value / 1e6:.0f}M"]
    if abs(value) < 0.1:
        forms = [f"{value:.{decimals}f}" for decimals in (3, 2, 4) if abs(value) >= 10**-decimals]
        forms = [short for form in forms for short in (form, form.replace("0.", ".", 1))]
    mantissa, exponent = f"{value:.0e}".split("e")
    forms.append(f"{mantissa}e{int(exponent)}")
    beyond = ("-" if value < 0 else "") + ("tiny" if abs(value) < 1 else "huge")
    return next((form for form in forms if len(form) <= width), beyond if len(beyond) <= width else "<0")


def round_number(value: float) -> str:
    """A value as the short label of an axis or a colour scale."""
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value + 0.0:.4g}")


def short_count(count: float) -> str:
    """A count in at most five characters."""
    for unit, size in (("", 1), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12)):
        if count < (10_000 if size == 1 else 999.5 * size):
            return f"{count:.0f}" if size == 1 else f"{count / size:.3g}{unit}"
    return f"{count:.0e}"


def place(label: int | tuple[int, int]) -> str:
    """A cell, or the number of a state that has none."""
    return f"({label[0]},{label[1]})" if isinstance(label, tuple) else f"({label})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
