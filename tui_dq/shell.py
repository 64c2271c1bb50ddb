"""Writes a command so that it can be pasted into the user's shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

# What cmd.exe and PowerShell both pass on unquoted. PowerShell splits a word such as -a.txt at its dot.
PLAIN_ON_WINDOWS = re.compile(r"(?!-[^-\d].*[.:])[\w./\\:=+-]+")
ACTIVE_IN_POWERSHELL_QUOTES = re.compile('[$`"“”„]')


def command_line(words: Iterable[str]) -> str:
    """The words as one line: for a POSIX shell, or on Windows for cmd.exe and PowerShell."""
    if sys.platform != "win32":
        return shlex.join(words)
    # Most lines suit both shells. For the rest: cmd.exe sets PROMPT, and PowerShell does not.
    if "PROMPT" in os.environ:
        return " ".join(map(_for_cmd, words))
    line = " ".join(map(_for_powershell, words))
    return f"& {line}" if line.startswith(('"', "'")) else line  # A quoted program needs the call operator.


def as_argument(name: str) -> list[str]:
    """The words that give a command a name, which must not be taken for a flag."""
    return ["--", name] if name.startswith("-") else [name]


def _for_cmd(word: str) -> str:
    if word.count("%") < 2:
        return _quoted_if_needed(word)
    # %NAME% is expanded even between quotes, and a caret escapes only outside them.
    return "^%".join(_in_double_quotes(part) if part else "" for part in word.split("%"))


def _for_powershell(word: str) -> str:
    if ACTIVE_IN_POWERSHELL_QUOTES.search(word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return _quoted_if_needed(word)


def _quoted_if_needed(word: str) -> str:
    return word if PLAIN_ON_WINDOWS.fullmatch(word) else _in_double_quotes(word)


def _in_double_quotes(word: str) -> str:
    # Backslashes are escapes only before a quote.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
