"""Puts users' text into messages safely, and suggests what they may have meant."""

import re
import unicodedata
from collections.abc import Iterable

LONGEST_QUOTE = 60
# Characters that a terminal would obey, or that an SVG picture cannot hold.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out, as escapes, the control characters. Joiners and direction marks are part of the text."""
    return CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


def quoted(text: str) -> str:
    """For a word that was refused. Invisible characters are spelt out too, since one may be the cause."""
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
