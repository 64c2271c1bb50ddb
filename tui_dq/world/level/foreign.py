"""Recognises other tools' maps and Python programs, so that an error can say how to use them."""

import os
import re
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePath

from tui_dq.support.shell import command_line
from tui_dq.support.words import printable
from tui_dq.world.level.source import LevelError, is_toml, read_text

NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
SAMPLE = 20_000  # Only this many characters of a file are examined.
PUNCTUATION = re.compile(r"""\A\W*\w+["']?\s*[=:]|b?["']|[\[\](),\ufeff]""")
# What Gymnasium prints beside a map: colours (whose escape character copying may lose), the last action,
# and the legend in its manual.
ANNOTATION = re.compile(r"[\x1b←]?\[[0-9;]{1,20}m|\((?:Left|Down|Right|Up)\)|\([SFHG]: [a-z ,]{1,60}\)")
QUOTED_CELLS = re.compile(r"""("{3}|'{3}|["'])([SFHG.#*_\s]++)\1""")
TEST_FILE_GRID = re.compile(r'^grid: *"{3}', re.MULTILINE)
PYTHON_SUFFIXES = (".py", ".pyw", ".ipynb")
PYTHON = re.compile(r'^(?:import \w|from [\w.]+ import |def \w+\()|"cell_type":', re.MULTILINE)
RULE = re.compile(r"^@(?:\w+\.)?rule\b", re.MULTILINE)


def format_of(text: str) -> str | None:
    """The `tui-dq import` format that the text looks like, if any."""
    sample = ANNOTATION.sub("", text[:SAMPLE])
    if TEST_FILE_GRID.search(sample):
        return "cs188"
    return _format_of_words(PUNCTUATION.sub(" ", sample).split(), is_cut=len(text) > SAMPLE)


def _format_in_program(text: str) -> str | None:
    words = ["_" if cells == " " else cells for _, cells in QUOTED_CELLS.findall(text[:SAMPLE])]
    return _format_of_words(" ".join(words).split(), is_cut=False)


def _format_of_words(words: list[str], is_cut: bool) -> str | None:
    characters = set("".join(words))
    if "F" in characters and characters <= set("SFHG"):
        return "frozenlake"
    if "*" in characters and characters <= set("SG.#*"):
        return "mushroomrl"
    # The sample may have cut the last word short.
    whole = set(words[:-1] if is_cut else words) - {"#", "S"}
    if whole and len(words) > 1 and all(word == "_" or re.fullmatch(NUMBER, word) for word in whole):
        return "cs188" if "_" in whole or "S" in words else None
    return None


def import_advice(text: str, filename: str | None) -> str:
    """A sentence to add to an error, or nothing. Without a `filename`, the map is only a part of its file."""
    name = format_of(text)
    if name is None and filename is not None and not is_toml(filename):
        name = _format_in_program(text)
    if name is None:
        return ""
    if filename is None:
        command = command_line(["tui-dq", "import", name, "FILE", "-o", "NAME.toml"])
        return f" If this is a {name} map, save its rows as a file and run: {command}"
    command = command_line(["tui-dq", "import", name, filename, "-o", _unused_name(filename)])
    return f" If this is a {name} map, run: {printable(command)}"


def python_error(path: Path, wanted: str = "a level") -> LevelError | None:
    """The error for a file that failed to open, if it is a Python program or a notebook."""
    text, filename = "", str(path)
    with suppress(LevelError):  # A notebook with pictures is too large to read.
        text = read_text(path)
    is_named_so = path.suffix.lower() in PYTHON_SUFFIXES and os.path.isfile(path)  # noqa: PTH113
    if not is_named_so and (is_toml(filename) or not PYTHON.search(text[:SAMPLE])):
        return None
    if RULE.search(text) and path.suffix == ".py":
        command = command_line(["tui-dq", "play", "--learners", filename])
        advice = f" It holds a rule, so run: {printable(command)}"
    else:
        advice = import_advice(text, filename) or (
            " To use a world that it builds, call tui_dq from the program: see docs/python.md. "
            'To convert a map in it, see "tui-dq import --help".'
        )
    return LevelError(f"This is Python, not {wanted}.{advice}", filename)


def _unused_name(filename: str) -> str:
    """A level's file name in the current folder, so that following the advice replaces nothing."""
    stem = PurePath(filename).stem
    names = chain([f"{stem}.toml"], (f"{stem}-{number}.toml" for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))
