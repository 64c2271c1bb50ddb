"""A terminal playground for Double Q-learning. docs/python.md describes the names below."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_dq.comparing.study import Comparison, Study, SweepResult, compare, sweep
    from tui_dq.explaining.account import Account
    from tui_dq.explaining.why import why
    from tui_dq.learning.rows import Lookup, Row, Tables
    from tui_dq.learning.rule import rule
    from tui_dq.learning.transition import Transition
    from tui_dq.runs.loading import load, solve
    from tui_dq.runs.record import Record
    from tui_dq.runs.run import Run
    from tui_dq.runs.saved import read_run, save_run
    from tui_dq.runs.settings import Settings
    from tui_dq.solver import NoFiniteAnswer, Solution
    from tui_dq.support.errors import InputError
    from tui_dq.world.world import World, from_transitions, loads

__version__ = "0.2.0"
__all__ = [
    "Account",
    "Comparison", "InputError", "Lookup", "NoFiniteAnswer", "Record", "Row", "Run", "Settings", "Solution",
    "Study", "SweepResult", "Tables", "Transition", "World", "compare", "from_transitions", "load", "loads",
    "read_run", "rule", "save_run", "solve", "sweep", "why",
]  # fmt: skip

# Each name is imported when first used, so that a command loads only what it needs.
_NAMES_BY_MODULE = {
    "comparing.study": "Comparison Study SweepResult compare sweep",
    "explaining.account": "Account",
    "explaining.why": "why",
    "learning.rows": "Lookup Row Tables",
    "learning.rule": "rule",
    "learning.transition": "Transition",
    "runs.loading": "load solve",
    "runs.record": "Record",
    "runs.run": "Run",
    "runs.saved": "read_run save_run",
    "runs.settings": "Settings",
    "solver": "NoFiniteAnswer Solution",
    "support.errors": "InputError",
    "world.world": "World from_transitions loads",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
