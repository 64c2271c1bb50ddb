"""Reads a text file and parses TOML, within size limits, and finds the line of a key for an error."""

import re
import stat
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tui_dq.support.errors import InputError
from tui_dq.support.words import character_name, printable
from tui_dq.world.level.schema import MAX_DEPTH, MAX_FILE_BYTES, MAX_KEYS_AND_VALUES, MAX_WORD

# The path to a value in a TOML file, such as ("tiles", "B", "actions", 0, "to").
Key = tuple[str | int, ...]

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

NOT_UTF_8 = "This is not UTF-8 text. Save it again from a text editor, with the encoding UTF-8."
FENCE = re.compile(r"\ufeff?\s*(```)[a-z]*\s")
WALL_ENTRY = re.compile(r"#[ \t]*=[ \t]*\{")
LOOKALIKES = re.compile("[‘’“”−–\u00a0\u200b\ufeff]")
NOT_A_SETTING = (
    'This line is not a setting. Write key = value, and put quotes around a tile that is a symbol: "~" = {}.'
)
# Plainer words for tomllib's errors, by how its message begins.
EXPLANATIONS = {
    ("Cannot", "Duplicate"): "This key or section is set twice. Keep one of them, or merge the two.",
    ("Invalid value", "Invalid date"): (
        "A value is missing or mistyped. Put text in quotes, write true and false in lower case, "
        "and write numbers like 0.5."
    ),
    ("Expected newline",): (
        "Something follows the value. Write one setting to a line, and numbers like 0.5 or 1000."
    ),
    ("Unclosed array",): "A list is not closed. Put commas between its items, and end it with ].",
    ("Unclosed inline",): (
        "A { table } is not closed. Keep it on one line, put commas between its keys, and end it with }."
    ),
    ("Invalid initial",): (
        'A key is missing or needs quotes, as a symbol such as "~" does. '
        "Keep a { table } on one line, with no comma before its }."
    ),
    ("Expected ']",): 'A section heading is mistyped. Write it like [world] or [tiles."~"].',
    ("Unescaped", "Invalid hex", "Escaped"): (
        "A backslash has a special meaning between double quotes. Write it twice, or use single quotes."
    ),
    ("Unterminated", "Illegal character '\\n'", "Found invalid character '\\n'", 'Expected "'): (
        "The quotes are not closed. Close them, and put text of several lines between ''' and '''."
    ),
    ("Illegal character", "Found invalid"): "This line holds a control character. Remove it.",
}


class LevelError(InputError):
    """`reason` gives the cause and the fix. `line` counts from 1, and `cell` is (row, column) from 0."""

    def __init__(
        self, reason: str, filename: str = "", line: int | None = None, cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.reason, self.filename, self.line, self.cell = reason, filename, line, cell

    def __str__(self) -> str:
        place = self.filename if self.line is None else f"{self.filename}:{self.line}"
        return f"{printable(place)}: {self.reason}"


class SourceError(Exception):
    """A mistake at a key, or on a line of the map (from 0). `parse_level` finds its line in the file."""

    def __init__(
        self, reason: str, key: Key = ("map",), map_line: int = 0, cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.reason, self.key, self.map_line, self.cell = reason, key, map_line, cell


def is_toml(filename: str) -> bool:
    """Whether the name ends in .toml. Any other level file is a bare map."""
    return filename.lower().endswith(".toml")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text exactly as saved, with its line endings and any byte-order mark."""
    try:
        # A pipe or a terminal could keep us waiting for ever.
        if not stat.S_ISREG(mode := path.stat().st_mode):
            kind = "folder" if stat.S_ISDIR(mode) else "device or a pipe"
            raise LevelError(f"This is a {kind}. Give the path of a file.", str(path))
        with path.open("rb") as file:
            return read_stream(file, str(path), limit)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LevelError(
            f"Cannot read the file ({cause}). Check its path and permissions.", str(path)
        ) from None


def read_stream(stream: BinaryIO, filename: str, limit: int = MAX_FILE_BYTES) -> str:
    data = stream.read(limit + 1)
    check_size(len(data), filename, limit)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise LevelError(NOT_UTF_8, filename, data.count(b"\n", 0, error.start) + 1) from None


def check_size(size: int, filename: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise LevelError(f"The file is larger than the limit of {limit / 2**20:g} MB. Shorten it.", filename)


def check_plain_text(text: str, filename: str) -> None:
    """Refuse text that is too long, holds a NUL, or begins with a Markdown fence."""
    check_size(len(text.encode("utf-8", "replace")), filename)
    if "\0" in text:
        raise LevelError(NOT_UTF_8, filename, line_at(text, text.index("\0")))
    if fence := FENCE.match(text):
        reason = "This is the edge of a Markdown code block. Remove the ``` lines at the top and the bottom."
        raise LevelError(reason, filename, line_at(text, fence.start(1)))


def parse_toml(text: str, filename: str) -> dict[str, Any]:
    """The file's values, or a `LevelError` that explains the mistake in its syntax."""
    last_line = _check_limits(text, filename)
    plain = NEWLINE.sub("\n", text.removeprefix("\ufeff"))
    try:
        document = tomllib.loads(plain)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+), column (\d+)\)$", str(error))
        line, column = (int(place[1]), int(place[2])) if place else (last_line, 1)
        reason = next(
            (text for starts, text in EXPLANATIONS.items() if str(error).startswith(starts)), NOT_A_SETTING
        )
        written = plain.split("\n", line)[line - 1]
        if reason.startswith("The quotes are not closed") and written.rstrip().endswith(("”", "’")):
            reason = "The closing quote is a curly one, which TOML does not allow. Retype it as plain text."
        elif lookalike := LOOKALIKES.match(written, column - 1):
            reason = f"TOML does not allow {character_name(lookalike[0])} here. Retype it as plain text."
        elif reason == NOT_A_SETTING and "=" not in plain:
            reason = "This is not TOML. If it is a bare map, rename the file to end in .txt."
        raise LevelError(reason, filename, line) from None
    if WALL_ENTRY.search(text):
        _refuse_wall_entry(text, filename)
    return document


def _check_limits(text: str, filename: str) -> int:
    """Refuse what would cost tomllib gigabytes. Returns the line of the last key or value."""
    start = 0
    for count, (key, start, end, is_value) in enumerate(spans(text), 1):
        if count > MAX_KEYS_AND_VALUES:
            reason = f"The file has more than {MAX_KEYS_AND_VALUES:,} keys and values. Use fewer."
        elif len(key) > MAX_DEPTH:
            reason = "Keys or brackets are nested deeper than in any level. Check the dots and brackets."
        elif is_value and end - start > MAX_WORD and text[start] not in "\"'":
            reason = f"A number is longer than {MAX_WORD} characters. Shorten it."
        else:
            continue
        raise LevelError(reason, filename, line_at(text, start))
    return line_at(text, start)


def _refuse_wall_entry(text: str, filename: str) -> None:
    for token in tokens(text):
        if WALL_ENTRY.match(token[0]):
            reason = 'A bare # begins a comment, so this entry would be ignored. Write "#" = { ... }.'
            raise LevelError(reason, filename, line_at(text, token.start()))


class Span(NamedTuple):
    """One part of a key, or a value with its quotes. Of a list or table, only the opening bracket."""

    key: Key
    start: int
    end: int
    is_value: bool


def tokens(text: str) -> Iterator[re.Match[str]]:
    """TOML's tokens. Use their positions to read `text`, since escapes in the matches are blanked."""
    # With these escapes blanked, a string simply ends at its next quote.
    return TOKEN.finditer(ESCAPED_QUOTE_OR_BACKSLASH.sub("__", text))


def spans(text: str) -> Iterator[Span]:
    """Every key and value in order. Broken TOML is followed as far as it goes, and raises nothing."""
    table: Key = ()
    key: Key = ()
    enclosing: list[Key] = []  # for each open bracket: an inline table's key, or a list's current item's
    in_list: list[bool] = []
    last_item: dict[Key, int] = {}  # the latest index in each [[list of tables]]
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


def _unquoted(part: str) -> str:
    if part[0] == '"' and "\\" in part:
        try:
            return str(tomllib.loads(f"key = {part}")["key"])
        except tomllib.TOMLDecodeError:
            return part
    return part[1:-1] if part[0] in "\"'" else part


def find(text: str, key: Key) -> Span | None:
    """Where `key` is set, in any letter case; failing that, where the nearest table around it begins."""

    def closeness(span: Span) -> tuple[int, bool, bool]:
        return len(span.key), span.key == key[: len(span.key)], span.is_value

    wanted = _folded(key)
    around = (span for span in spans(text) if _folded(span.key) == wanted[: len(span.key)])
    return max(around, key=closeness, default=None)


def _folded(key: Key) -> Key:
    """Keys ignore case, but the character of a tile does not."""
    lowered = tuple(part.lower() if isinstance(part, str) else part for part in key)
    return (*lowered[:1], *key[1:2], *lowered[2:]) if lowered[:1] == ("tiles",) else lowered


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
