"""The compiled form of the loop: one kernel for each algorithm, kept in memory and cached on disk."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tui_dq.learning.guarding import Guarded
from tui_dq.learning.loop import advance
from tui_dq.learning.step import Algorithm

Kernel = Callable[..., None]

_PACKAGE = Path(__file__).parent.parent
_SOURCES = sorted([_PACKAGE / "compilable.py", *_PACKAGE.glob("learning/*.py"), *_PACKAGE.glob("world/*.py")])
_SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()
_kernels: dict[Algorithm, Kernel] = {}
_by_name: dict[str, Kernel] = {}  # Copies of one rule in several files share a kernel.
_refusals: dict[Algorithm, str] = {}
_compiling = threading.Lock()

# Each kernel is compiled with its own values for these.
LOOK_UP: Any = None
ACTS_ON: Any = None
TABLES = ACTIONS = 0


def _kernel(
    parameters: Any, world: Any, gauges: Any, memories: Any, lead: Any, tape: Any, in_full: bool, steps: int
) -> None:
    algorithm = Algorithm(LOOK_UP, ACTS_ON, TABLES, ACTIONS)
    advance(algorithm, parameters, world, gauges, memories, lead, tape, in_full, steps)


def compiled(algorithm: Algorithm) -> Kernel | None:
    """`advance` for this algorithm, if it has been compiled in this process."""
    return _kernels.get(algorithm)


def refusal(algorithm: Algorithm) -> str:
    """Why a user's rule could not be compiled, if it could not."""
    return _refusals.get(algorithm, "")


def would_be_slow(algorithm: Algorithm) -> bool:
    """Whether `compile_kernel` would have to compile, where a disk cache filled first could spare it that."""
    from tui_dq.learning import compiler

    rule = algorithm.look_up
    can_be_cached = not isinstance(rule, Guarded) or (rule.is_lasting and not rule.obstacle)
    is_settled = algorithm in _kernels or algorithm in _refusals
    return can_be_cached and not is_settled and not compiler.is_cached(_kernel, _name(algorithm))


def compile_kernel(algorithm: Algorithm, example: tuple[Any, ...]) -> None:
    """Compile for arguments like `example`, or load from the disk cache."""
    with _compiling:
        if algorithm in _kernels or algorithm in _refusals:
            return
        from tui_dq.learning import compiler

        def kernel(look_up: Any, cache: bool) -> Kernel:
            name = _name(algorithm)
            if name not in _by_name:
                constants = {
                    "LOOK_UP": look_up,
                    "ACTS_ON": algorithm.acts_on,
                    "TABLES": algorithm.tables,
                    "ACTIONS": algorithm.actions,
                }
                _by_name[name] = compiler.compile_with(_kernel, constants, name, example, cache)
            return _by_name[name]

        rule = algorithm.look_up
        if not isinstance(rule, Guarded):
            _kernels[algorithm] = kernel(rule, cache=True)
        elif rule.obstacle:
            _refusals[algorithm] = rule.obstacle
        else:
            compiler.admit(rule.functions)
            try:
                _kernels[algorithm] = kernel(rule.checked, rule.is_lasting)
            except Exception as error:
                _refusals[algorithm] = compiler.in_brief(error, rule.functions[0].__code__.co_filename)


def _name(algorithm: Algorithm) -> str:
    """A name that changes whenever the kernel's code would."""
    rule = algorithm.look_up
    identity = rule.fingerprint if isinstance(rule, Guarded) else rule.__name__
    facts = _SOURCE_DIGEST, identity, algorithm.acts_on.__name__, algorithm.tables, algorithm.actions
    return f"kernel_{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"
