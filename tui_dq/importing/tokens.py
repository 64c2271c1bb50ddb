"""Scans pasted Python into tokens, nested by their brackets.

Python's own parser would refuse much of what people paste: fragments, and arrays that NumPy prints.
"""

import re
from dataclasses import dataclass, field

from tui_dq.level.error import LevelError
from tui_dq.level.foreign import NUMBER
from tui_dq.level.schema import MAX_SIDE

MAX_TOKENS = 5 * MAX_SIDE**2  # counting commas and gaps
MAX_NESTING = 50
CLOSERS = {"[": "]", "(": ")", "{": "}"}
WRAPPERS = {"list", "tuple", "np.str_", "np.bytes_"}  # These leave a string's characters as they are.
LONG_STRING = "|".join(rf"{q}{{3}}(?:\\[\s\S]|[^\\{q}]|{q}(?!{q}{q}))*+{q}{{3}}" for q in "\"'")
SHORT_STRING = "|".join(rf"(?!{q}{{3}}){q}(?:\\.|[^\\\n{q}])*+{q}" for q in "\"'")
TOKEN = re.compile(
    rf"(?P<gap>(?:\s|#.*|\\\n)++)|[bBrRuU]{{0,2}}(?P<string>{LONG_STRING}|{SHORT_STRING})|(?P<comma>,)"
    rf"|(?P<number>(?:[-+] )?{NUMBER}(?:_[0-9]++)*+)(?![\w.])|(?P<word>[\w.]++)"
    r"""|(?P<symbol>==|["'].*|.)"""  # A quote that is not closed takes the rest of its line.
)


@dataclass(slots=True)
class Token:
    """A bracket holds what is inside it as `items`. Commas are dropped."""

    kind: str  # string, number, word, symbol, list (a list or tuple), or group (arguments, index or braces)
    text: str  # of a string, what is between its quotes
    line: int
    is_first: bool = True  # It follows a comma, an opening bracket or a line break.
    items: list["Token"] = field(default_factory=list)


def scan(text: str) -> list[Token]:
    nest, line = [Token("group", "", 1)], 1
    is_first, is_attached = True, False
    for count, match in enumerate(TOKEN.finditer(text)):
        kind, items = str(match.lastgroup), nest[-1].items
        found = match[kind]
        if count > MAX_TOKENS or len(nest) > MAX_NESTING:
            raise LevelError("This is too long or too deeply nested. Paste only the map.", "", line)
        if kind == "symbol" and found.startswith(('"""', "'''")):
            raise LevelError(f"The quotes are not closed. End the text with {found[:3]}.", "", line)
        if found == CLOSERS.get(nest[-1].text):
            nest.pop()
            _unwrap(nest[-1].items)
        elif found in CLOSERS:
            nest.append(Token("group" if is_attached or found == "{" else "list", found, line, is_first))
            items.append(nest[-1])
        elif kind == "string":
            quotes = 3 if found.startswith(found[0] * 3) else 1
            items.append(Token(kind, found[quotes:-quotes], line, is_first))
        elif kind not in ("gap", "comma"):
            items.append(Token(kind, found.replace(" ", ""), line, is_first))
        is_first = (is_first or "\n" in found) if kind == "gap" else found in (",", *CLOSERS)
        is_attached = kind == "word" or (found in CLOSERS.values() and text.startswith("[", match.end()))
        line += found.count("\n")
    if len(nest) > 1:
        reason = f"A {nest[-1].text} is not closed. End it with {CLOSERS[nest[-1].text]}."
        raise LevelError(reason, "", text.rstrip().count("\n") + 1)
    return nest[0].items


def _unwrap(items: list[Token]) -> None:
    """Replace a last call such as `list("SF")` or `array([...], dtype=...)` by its argument."""
    if len(items) > 1 and items[-1].kind == "group" and items[-1].items:
        name, argument, *others = items[-2], *items[-1].items
        is_array = name.text.endswith("array") and argument.kind == "list"
        if is_array or (name.text in WRAPPERS and argument.kind == "string" and not others):
            argument.is_first = name.is_first
            items[-2:] = [argument]
