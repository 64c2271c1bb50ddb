"""The user's shell: commands to paste into it, and the file names that it leaves unexpanded on Windows."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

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


def as_argument(name: str) -> list[str]:
    """The words that give a command a name, which must not be taken for a flag."""
    return ["--", name] if name.startswith("-") else [name]


def install_advice(package: str) -> str:
    """How to add a package to the running environment. Those that uv and pipx make may have no pip."""
    environment = Path(sys.prefix)
    with_pip = command_line([sys.executable, "-m", "pip", "install", package])
    if (environment / "pipx_metadata.json").exists():
        return f"Run: {command_line(['pipx', 'inject', environment.name, package])}"
    if find_spec("pip"):
        return f"Run: {with_pip}"
    settings = environment / "pyvenv.cfg"
    if settings.exists() and b"uv" in settings.read_bytes().split():
        return f"Run: {command_line(['uv', 'pip', 'install', '--python', sys.executable, package])}"
    return f"Run: {command_line([sys.executable, '-m', 'ensurepip'])} and then: {with_pip}"


def with_home(name: str) -> str:
    """On Windows, where no shell does it, expand a leading ~."""
    return os.path.expanduser(name) if sys.platform == "win32" else name  # noqa: PTH111 (Path would tidy it)


def matching_files(name: str) -> list[str]:
    """On Windows, where no shell does it, expand ~ and wildcards. A name with no match stays as it is."""
    name = with_home(name)
    if sys.platform != "win32" or os.path.lexists(name):
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 (the pattern may be absolute)
