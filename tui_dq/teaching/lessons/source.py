"""Parses a lesson's TOML, keeping TeX's backslashes, and recognises a file of the wrong kind."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from tui_dq.runs.loading import is_saved_run
from tui_dq.support.shell import as_argument, command_line
from tui_dq.support.words import printable
from tui_dq.world.level.foreign import python_error
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.source import (
    NOT_A_SETTING,
    LevelError,
    line_at,
    line_of,
    parse_toml,
    read_text,
    tokens,
)

# The escapes that a lesson may use. Other backslashes are doubled, so TOML 1.1's new escapes stay text.
ESCAPE = r"n|t(?![a-z])|r(?![A-Za-z])|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[ \t]*[\r\n]"
# Only its spelling tells \neq from a line break before a word. Saved lessons rely on these.
TEX = re.compile(rf"\\(?!{ESCAPE})|\\(?=n(?:abla|eg|eq|otin)(?![A-Za-z]))")
NE_OR_NU = re.compile(r"\\(?=n[eu](?![A-Za-z]|\.[a-z]))")
# An ambiguous \n is refused only in a string that is not valid TOML, so that saved lessons still open.
NOT_TOML = re.compile(r"\\(?![bfnrt\s]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
WORD_WITH_N = re.compile(r"(?<=[\s$({=])\\n[a-z]+(?![a-z]|\.[a-z])")


def parse_lesson_toml(text: str, path: Path) -> dict[str, Any]:
    return parse_toml(_with_backslashes_kept(text, str(path)), str(path))


def _with_backslashes_kept(toml: str, filename: str) -> str:
    """Double each backslash that does not start an escape. Line numbers do not change."""
    offsets = []
    for token in tokens(toml):  # In a token, \\ and \" are blanked.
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


def explain_as_lesson(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a lesson."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if is_saved_run(path):
        return _wrong_kind_error(path, "a saved run, not a lesson", "format", "play")
    if not keys and (python := python_error(path, "a lesson")):
        return python
    if "pages" not in keys and ("map" in keys or _is_level(path)):
        return _wrong_kind_error(path, "a level, not a lesson", "map", "play")
    if "bare map" in error.reason or error.reason == NOT_A_SETTING:  # advice that suits only a level
        reason = 'This line is not a setting. A lesson is a TOML file of lines such as title = "Luck".'
        return LevelError(reason, error.filename, error.line)
    return error


def explain_as_level(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a level."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if "pages" in keys and "map" not in keys:
        return _wrong_kind_error(path, "a lesson, not a level", "pages", "learn")
    return error


def _top_keys(path: Path) -> set[str]:
    with suppress(LevelError):
        return {key.lower() for key in parse_lesson_toml(read_text(path), path)}
    return set()


def _is_level(path: Path) -> bool:
    with suppress(LevelError):
        read_level(path)
        return True
    return False


def _wrong_kind_error(path: Path, kind: str, key: str, command: str) -> LevelError:
    line = 1
    with suppress(LevelError):
        line = line_of(read_text(path), (key,))
    opener = printable(command_line(["tui-dq", command, *as_argument(str(path))]))
    return LevelError(f"This is {kind}. Open it with: {opener}", str(path), line)
