"""Recognises other tools' maps, only to suggest the command that imports them."""

import re
import shlex

from tui_dq.level.wording import printable

NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
SAMPLE = 20_000  # characters
PUNCTUATION = re.compile(r"""\A\W*\w+["']?\s*[=:]|b?["']|[\[\](),\ufeff]""")


def format_of(text: str) -> str | None:
    words = PUNCTUATION.sub(" ", text[:SAMPLE]).split()
    characters = set("".join(words))
    if "F" in characters and characters <= set("SFHG"):
        return "frozenlake"
    if "*" in characters and characters <= set("SG.#*"):
        return "mushroomrl"
    # The sample may have cut the last word short.
    whole = set(words[:-1] if len(text) > SAMPLE else words) - {"#", "S"}
    if whole and len(words) > 1 and all(word == "_" or re.fullmatch(NUMBER, word) for word in whole):
        return "cs188" if "_" in whole or "S" in words else None
    return None


def import_mend(text: str, filename: str | None) -> str:
    """A sentence to add to an error, or nothing. Without a `filename`, the map is only a part of its file."""
    if (name := format_of(text)) is None:
        return ""
    if filename is None:
        return f" If this is a {name} map, save its rows as a file and run: tui-dq import {name} FILE"
    return f" If this is a {name} map, run: tui-dq import {name} {printable(shlex.quote(filename))}"
