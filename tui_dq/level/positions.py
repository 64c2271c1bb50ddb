"""Where keys, values and the map's lines are in the text of a TOML file, which tomllib does not tell."""

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from tui_dq.level.error import Key

NEWLINE = re.compile(r"\r\n?|\n")
ESCAPED_QUOTE_OR_BACKSLASH = re.compile(r'\\["\\]')
BARE_KEY = re.compile(r"[^.]+")
TOKEN = re.compile(
    r"""(?P<comment> \#[^\r\n]* )
      | (?P<newline> [\r\n]\s* )
      | (?P<string> '{3}.*?(?:'{3,5}|\Z) | "{3}.*?(?:"{3,5}|\Z) | '[^'\r\n]*'? | "[^"\r\n]*"? )
      | (?P<word> [^\s\ufeff"'\#=,\[\]{}]+ )
      | [=,\[\]{}]""",
    re.VERBOSE | re.DOTALL,
)


class Span(NamedTuple):
    """One part of a key, or a value with its quotes. Of a list or table, only the opening bracket."""

    key: Key
    start: int
    end: int
    is_value: bool


def tokens(text: str) -> Iterator[re.Match[str]]:
    # With these escapes blanked, a string simply ends at its next quote.
    return TOKEN.finditer(ESCAPED_QUOTE_OR_BACKSLASH.sub("__", text))


def spans(text: str) -> Iterator[Span]:
    """Every key and value in order. Broken TOML is followed as far as it goes, and raises nothing."""
    table: Key = ()
    key: Key = ()
    enclosing: list[Key] = []  # of an open inline table its key, and of an open list its current item's
    in_list: list[bool] = []
    last_item: dict[Key, int] = {}  # of each [[list of tables]]
    header, expecting = "", "key"
    for token in tokens(text):
        kind = token.lastgroup or token[0]
        if kind == "newline" and not enclosing:
            key, header, expecting = table, "", "key"
        elif kind in ("]", "}") and enclosing:
            del enclosing[-1], in_list[-1]
            expecting = ""
        elif kind == "," and enclosing:
            if in_list[-1]:
                enclosing[-1] = (*enclosing[-1][:-1], int(enclosing[-1][-1]) + 1)
            key, expecting = enclosing[-1], "value" if in_list[-1] else "key"
        elif expecting == "value" and kind in ("string", "word", "[", "{"):
            yield Span(key, *token.span(), is_value=True)
            expecting = {"[": "value", "{": "key"}.get(kind, "")
            if expecting:
                key = (*key, 0) if kind == "[" else key
                enclosing.append(key)
                in_list.append(kind == "[")
        elif expecting != "key":
            continue
        elif kind == "=":
            expecting = "value"
        elif kind == "[":
            key, header = (), header[:1] + "["
        elif kind == "]":
            if header == "[[":
                last_item[key] = last_item.get(key, -1) + 1
                key = (*key, last_item[key])
                yield Span(key, *token.span(), is_value=False)
            table, expecting = key, ""
        elif kind in ("string", "word"):
            for part in [token] if kind == "string" else BARE_KEY.finditer(text, *token.span()):
                item = (last_item[key],) if key in last_item else ()
                key = (*key, *item, _unquoted(text[part.start() : part.end()]))
                yield Span(key, *part.span(), is_value=False)


def find(text: str, key: Key) -> Span | None:
    """Where `key` is set, in any letter case; failing that, where the nearest table around it begins."""

    def closeness(span: Span) -> tuple[int, bool, bool]:
        return len(span.key), span.key == key[: len(span.key)], span.is_value

    wanted = _folded(key)
    around = (span for span in spans(text) if _folded(span.key) == wanted[: len(span.key)])
    return max(around, key=closeness, default=None)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + text.count("\r", 0, offset) - text.count("\r\n", 0, offset) + 1


def line_of(text: str, key: Key, within: int = 0) -> int:
    """The line of `key`; or, where its value is text such as the map, of that text's line `within`."""
    if (span := find(text, key)) is None:
        return 1
    line, written = line_at(text, span.start), text[span.start : span.end]
    # Escapes can add or remove line breaks, so that the value's lines are no longer the file's.
    if key != ("map",) or (written.startswith('"') and re.search(r"\\[n\s]", written)):
        return line
    return line + within + bool(NEWLINE.match(written, 3))


def _folded(key: Key) -> Key:
    """Keys ignore case, but the character of a tile does not."""
    lowered = tuple(part.lower() if isinstance(part, str) else part for part in key)
    return (*lowered[:1], *key[1:2], *lowered[2:]) if lowered[:1] == ("tiles",) else lowered


def _unquoted(part: str) -> str:
    if part[0] == '"' and "\\" in part:
        try:
            return str(tomllib.loads(f"key = {part}")["key"])
        except tomllib.TOMLDecodeError:
            return part
    return part[1:-1] if part[0] in "\"'" else part
