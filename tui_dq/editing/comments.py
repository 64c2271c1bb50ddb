"""Puts back the comments that rewriting part of a TOML text has dropped."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from tui_dq.level.positions import tokens


class TomlToken(NamedTuple):
    kind: str | None
    text: str
    start: int


def with_comments_of(old: str, new: str) -> str:
    """`new`, with each comment that only `old` has on a line of its own, near where it was."""
    before, after = _tokens(old), _tokens(new)
    missing = _comments(before) - _comments(after)
    if not missing:
        return new
    matcher = SequenceMatcher(None, [each.text for each in before], [each.text for each in after])
    additions = []
    for kind, start, end, place, _ in matcher.get_opcodes():
        for comment in before[start:end] if kind != "equal" else ():
            if missing[comment.text]:
                missing[comment.text] -= 1
                additions.append((_line_start(after, place), comment.text))
    for offset, text in reversed(additions):
        new = f"{new[:offset]}{text}\n{new[offset:]}"
    return new


def _tokens(text: str) -> list[TomlToken]:
    return [
        TomlToken(each.lastgroup, text[each.start() : each.end()].rstrip(" \t"), each.start())
        for each in tokens(text)
    ]


def _comments(found: list[TomlToken]) -> Counter[str]:
    return Counter(each.text for each in found if each.kind == "comment")


def _line_start(found: list[TomlToken], index: int) -> int:
    """The offset of the line that a token is on or, for a newline, begins. It is never inside a string."""
    newlines = (each for each in found[index::-1] if each.kind == "newline")
    return next((each.start + len(each.text) for each in newlines), 0)
