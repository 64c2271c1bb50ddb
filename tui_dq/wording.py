"""Puts users' text into messages safely, and suggests what they may have meant."""

import unicodedata
from collections.abc import Iterable

LONGEST_QUOTE = 60


def printable(text: str) -> str:
    """Spell out, as escapes, whatever a terminal would obey or hide."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def quoted(text: str) -> str:
    return f'"{printable(text[:LONGEST_QUOTE])}{"…" if len(text) > LONGEST_QUOTE else ""}"'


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
