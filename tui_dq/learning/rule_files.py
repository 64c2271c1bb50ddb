"""Loads a rule from a Python file. That runs the file, so it is done only for a path that the user gave."""

import traceback
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from tui_dq.errors import InputError
from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.level.files import read_text
from tui_dq.level.wording import listed, printable


def load_rule(path: str) -> Rule:
    """The file is read every time, and run again only if its text has changed."""
    return _run(str(Path(path).absolute()), read_text(Path(path)).removeprefix("\ufeff"))


@lru_cache(maxsize=64)
def _run(path: str, source: str) -> Rule:
    # Named apart from any real module, whose functions would be taken never to change.
    module, name = ModuleType("<rule file>"), printable(Path(path).name)
    module.__file__ = path
    try:
        exec(compile(source, path, "exec"), vars(module))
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
    return replace(rules[0], source=source, title=printable(rules[0].title))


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
