"""Loads a rule from a Python file. That runs the file, so it is done only for a path that the user gave."""

import ast
import builtins
import importlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from tui_dq.learning.rule import Rule
from tui_dq.learning.rules import RULES
from tui_dq.learning.user_rules.origin import located
from tui_dq.learning.user_rules.time_limit import call_within
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, printable
from tui_dq.world.level.source import read_text

LONGEST_LOAD_SECONDS = 5

_loaded: dict[tuple[str, str], Rule] = {}


def load_rule(path: str) -> Rule:
    """The file is read every time, and run again only if it has changed, or a module beside it has."""
    key = str(Path(path).absolute()), read_text(Path(path)).removeprefix("\ufeff")
    if key not in _loaded or _contents(_loaded[key].modules) != _loaded[key].modules:
        _loaded[key] = _run(*key)
    return _loaded[key]


def _contents(files: Iterable[Path]) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in sorted(files) if file.is_file()}


def _run(path: str, source: str) -> Rule:
    # Named apart from any real module, whose functions would be taken never to change.
    module, folder = ModuleType("<rule file>"), Path(path).resolve().parent
    module.__file__ = path
    try:
        with _as_script(module, folder) as beside:
            call_within(LONGEST_LOAD_SECONDS, _execute, module, ast.parse(source, path), folder)
    except (Exception, SystemExit) as error:
        raise InputError(located(error, path)) from None
    named = dict.fromkeys(each for each in vars(module).values() if isinstance(each, Rule))
    rules = [each for each in named if each not in RULES.values()]
    if len(rules) != 1:
        found = f"the rules {listed([each.name for each in rules], 'and')}" if rules else "no rule"
        raise InputError(
            f"{printable(Path(path).name)} defines {found}. "
            "It needs one function under @rule(...): see tui-dq rule-template."
        )
    modules = _contents(Path(each.__file__ or "") for each in beside.values())
    return replace(rules[0], source=source, title=printable(rules[0].title), modules=modules)


def _execute(module: ModuleType, tree: ast.Module, folder: Path) -> None:
    exec(compile(tree, module.__file__ or "", "exec"), vars(module))
    # An import inside a function runs later, when the folder is no longer on the path.
    for name in _imported_in_functions(tree):
        if (folder / f"{name}.py").is_file():
            importlib.import_module(name)


def _imported_in_functions(tree: ast.Module) -> Iterator[str]:
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    for node in (inner for function in functions for inner in ast.walk(function)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


@contextmanager
def _as_script(module: ModuleType, folder: Path) -> Iterator[dict[str, ModuleType]]:
    """Let a module import those beside it, and be found by name, as dataclasses need.

    Afterwards only this module can still import them, since a rule in another folder may have a `helpers.py`
    of its own. The dictionary then holds them.
    """
    beside: dict[str, ModuleType] = {}

    def own_import(name: str, *arguments: Any, **options: Any) -> ModuleType:
        return beside.get(name) or __import__(name, *arguments, **options)

    vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
    known, wrote_no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Cached bytecode misses an edit made within the same second.
    try:
        yield beside
    finally:
        sys.dont_write_bytecode = wrote_no_bytecode
        sys.path.remove(str(folder))
        sys.modules.pop(module.__name__, None)
        for name in set(sys.modules) - known:
            package, file = name.partition(".")[0], Path(getattr(sys.modules[name], "__file__", None) or "")
            if package not in known and (file.parent == folder or file.is_relative_to(folder / package)):
                beside[name] = sys.modules.pop(name)
