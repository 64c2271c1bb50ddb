"""Keeps the backslashes in a lesson's double-quoted strings as typed, but for TOML's usual escapes."""

import re

from tui_dq.level.error import LevelError
from tui_dq.level.positions import line_at, tokens

# All else is doubled before tomllib sees it, so the escapes that TOML 1.1 adds change nothing.
ESCAPE = r"n|t(?![a-z])|r(?![A-Za-z])|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[ \t]*[\r\n]"
# Only its spelling tells \neq from a line break before a word. Saved lessons rely on these.
TEX = re.compile(rf"\\(?!{ESCAPE})|\\(?=n(?:abla|eg|eq|otin)(?![A-Za-z]))")
NE_OR_NU = re.compile(r"\\(?=n[eu](?![A-Za-z]|\.[a-z]))")
# Only a text with an escape that TOML lacks can be refused: any other may be that of a saved lesson.
NOT_TOML = re.compile(r"\\(?![bfnrt\s]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
WORD_WITH_N = re.compile(r"(?<=[\s$({=])\\n[a-z]+(?![a-z]|\.[a-z])")


def with_backslashes_kept(toml: str, filename: str) -> str:
    """The text with each backslash that is no escape doubled. Its lines keep their numbers."""
    offsets = []
    for token in tokens(toml):  # In these, \\ and \" are blanked.
        if not (string := token[0]).startswith('"'):
            continue
        kept = {each.start() for each in TEX.finditer(string)}
        if kept:
            kept |= {each.start() for each in NE_OR_NU.finditer(string)}
        for word in WORD_WITH_N.finditer(string):
            if word.start() not in kept and NOT_TOML.search(string):
                reason = (
                    f"{word[0]} could be TeX, or a line break before a word. "
                    f"Write \\{word[0]} for TeX, or put a space after the \\n."
                )
                raise LevelError(reason, filename, line_at(toml, token.start() + word.start()))
        offsets += sorted(token.start() + offset for offset in kept)
    return "\\".join(toml[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True))
