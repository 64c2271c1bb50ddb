"""Numbers, lists and users' text, as people read them in messages and on screen."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LONGEST_QUOTE = 60
# Characters that a terminal would obey, or that an SVG picture cannot hold.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
HIDDEN = re.compile(rf"(?![\t\r\n]){CONTROL.pattern}")  # the same, except tabs and line breaks


def printable(text: str) -> str:
    """Spell out, as escapes, the control characters. Joiners and direction marks are part of the text."""
    return CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


def quoted(text: str) -> str:
    """A user's text in quotes for an error, cut short if long, with invisible characters as escapes."""
    shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in text[:LONGEST_QUOTE])
    return f'"{shown}{"…" if len(text) > LONGEST_QUOTE else ""}"'


def is_visible(character: str) -> bool:
    """Whether it is a letter, digit, punctuation mark or symbol, and so fills a cell by itself."""
    return unicodedata.category(character)[0] in "LNPS"


def character_name(character: str) -> str:
    if is_visible(character):
        return quoted(character)
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'an invisible character').lower()})"


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest(word: str, known: Iterable[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(word[:LONGEST_QUOTE].lower(), list(known), n=1)), None)


def did_you_mean(guess: str) -> str:
    return f"Did you mean {guess}?"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A space and a question that offers the nearest known word, or nothing if none is near."""
    guess = nearest(word, known)
    return f" {did_you_mean(guess)}" if guess else ""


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
