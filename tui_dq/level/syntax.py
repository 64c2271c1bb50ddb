"""Reads a level's TOML within bounded memory, and explains broken TOML in plain words."""

import re
import tomllib
from typing import Any

from tui_dq.level.error import LevelError
from tui_dq.level.positions import NEWLINE, line_at, spans, tokens
from tui_dq.level.schema import MAX_DEPTH, MAX_KEYS_AND_VALUES, MAX_WORD
from tui_dq.wording import character_name

WALL_ENTRY = re.compile(r"#[ \t]*=[ \t]*\{")
LOOKALIKES = re.compile("[‘’“”−–\u00a0\u200b\ufeff]")
NOT_A_SETTING = (
    'This line is not a setting. Write key = value, and put quotes around a tile that is a symbol: "~" = {}.'
)
# By how tomllib's message begins.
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


def parse_toml(text: str, filename: str) -> dict[str, Any]:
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
    """Refuse what would cost tomllib gigabytes. Gives the line of the last key or value."""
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
