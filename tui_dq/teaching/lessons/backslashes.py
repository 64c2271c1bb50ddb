"""Keeps TeX commands in a lesson's double-quoted strings from being read as TOML's escapes."""

import re

from tui_dq.level.positions import tokens

# No lesson can mean a backspace or a form feed. It can mean a tab or a line break, so of the commands that
# begin like those, only the usual ones count. TOML refuses other letters, and the message says what to do.
LIKE_WHITESPACE = (
    *("tau", "text", "textbf", "textit", "tfrac", "theta", "tilde", "times", "to", "top"),
    *("nabla", "ne", "neg", "neq", "notin", "nu"),
    *("rangle", "rho", "right", "rightarrow"),
)
TEX_BACKSLASH = re.compile(rf"\\(?=[bf]|({'|'.join(LIKE_WHITESPACE)})(?![A-Za-z]))")
ALSO_PROSE = ("ne", "nu")  # A line may well begin with "e.g.", or with the key e or u.


def with_tex_escaped(toml: str) -> str:
    """The text with the backslash of each such command doubled. Its lines keep their numbers."""
    offsets = [
        token.start() + offset
        for token in tokens(toml)  # A backslash that is doubled already is blanked in these.
        if token[0].startswith('"')
        for offset in _tex_backslashes(token[0])
    ]
    return "\\".join(toml[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True))


def _tex_backslashes(string: str) -> list[int]:
    """Those that could be prose count only in a string that has other TeX."""
    found = list(TEX_BACKSLASH.finditer(string))
    return [each.start() for each in found] if any(each[1] not in ALSO_PROSE for each in found) else []
