"""Loads a rule from a Python file. That runs the file, so it is done only for a path that the user gave."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from tui_dq.errors import InputError
from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.time_limit import call_within
from tui_dq.level.files import read_text
from tui_dq.wording import listed, printable

LONGEST_LOAD_SECONDS = 5


_loaded: dict[tuple[str, str], tuple[Rule, dict[Path, bytes]]] = {}  # with the modules imported beside it


def load_rule(path: str) -> Rule:
    """The file is read every time, and run again only if it has changed, or a module beside it has."""
    key = str(Path(path).absolute()), read_text(Path(path)).removeprefix("\ufeff")
    if key not in _loaded or _contents(_loaded[key][1]) != _loaded[key][1]:
        _loaded[key] = _run(*key)
    return _loaded[key][0]


def _contents(files: Iterable[Path]) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in files if file.is_file()}


def _run(path: str, source: str) -> tuple[Rule, dict[Path, bytes]]:
    # Named apart from any real module, whose functions would be taken never to change.
    module, name = ModuleType("<rule file>"), printable(Path(path).name)
    module.__file__ = path
    try:
        with _as_script(module, Path(path).resolve().parent) as beside:
            call_within(LONGEST_LOAD_SECONDS, exec, compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(located(error, path)) from None
    rules = list(
        {
            each: None
            for each in vars(module).values()
            if isinstance(each, Rule) and each not in RULES.values()
        }
    )
    if len(rules) != 1:
        found = f"the rules {listed([each.name for each in rules], 'and')}" if rules else "no rule"
        raise InputError(
            f"{name} defines {found}. It needs one function under @rule(...): see tui-dq rule-template."
        )
    return replace(rules[0], source=source, title=printable(rules[0].title)), _contents(beside)


@contextmanager
def _as_script(module: ModuleType, folder: Path) -> Iterator[list[Path]]:
    """Let a module import those beside it, and be found by name, as dataclasses need.

    They are all forgotten afterwards, since a rule in another folder may have a `helpers.py` of its own.
    The list then holds their files.
    """
    known, wrote_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Cached bytecode misses an edit made within the same second.
    beside: list[Path] = []
    try:
        yield beside
    finally:
        sys.dont_write_bytecode = wrote_no_bytecode
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports inside functions; last, so that it hides no library
        for name in set(sys.modules) - known:
            package, file = name.partition(".")[0], Path(getattr(sys.modules[name], "__file__", None) or "")
            if package not in known and (file.parent == folder or file.is_relative_to(folder / package)):
                beside.append(file)
                del sys.modules[name]
        sys.modules.pop(module.__name__, None)


def located(error: BaseException, path: str, otherwise: int = 0) -> str:
    """An error as `file:line: what`, at the innermost line of the user's file that it passed through."""
    lines = [
        line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path
    ]
    what = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == path:
        lines, what = [error.lineno or 0], f"{type(error).__name__}: {error.msg}"
    line = lines[-1] if lines else otherwise
    return printable(f"{Path(path).name}{f':{line}' * bool(line)}: {what}")
