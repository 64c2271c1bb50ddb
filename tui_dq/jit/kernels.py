"""The compiled form of the loop: one kernel for each algorithm, kept in memory and cached on disk."""

import threading
from collections.abc import Callable
from typing import Any

from tui_dq.jit.cache import CachedKernel
from tui_dq.learning.guarding import Guarded
from tui_dq.learning.loop import advance
from tui_dq.learning.step import Algorithm

Kernel = Callable[..., None]

_kernels: dict[Algorithm, Kernel] = {}
_by_identity: dict[object, Kernel] = {}  # Copies of one rule in several files share a kernel.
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
    if algorithm in _kernels or algorithm in _refusals:
        return False
    cache = _cache_for(algorithm)
    return cache is not None and not cache.is_whole()


def compile_kernel(algorithm: Algorithm, example: tuple[Any, ...]) -> None:
    """Compile for arguments like `example`, or load from the disk cache."""
    with _compiling:
        if algorithm in _kernels or algorithm in _refusals:
            return
        from tui_dq.jit import user_code

        rule = algorithm.look_up
        if not isinstance(rule, Guarded):
            _kernels[algorithm] = _compile(algorithm, rule, example)
        elif rule.obstacle:
            _refusals[algorithm] = rule.obstacle
        else:
            user_code.register(rule.functions)
            try:
                _kernels[algorithm] = _compile(algorithm, rule.checked, example)
            except Exception as error:
                _refusals[algorithm] = user_code.in_brief(error, rule.functions[0].__code__.co_filename)


def _compile(algorithm: Algorithm, look_up: Any, example: tuple[Any, ...]) -> Kernel:
    from tui_dq.jit.compiler import compile_with

    identity = _identity(algorithm)
    if identity not in _by_identity:
        constants = {
            "LOOK_UP": look_up,
            "ACTS_ON": algorithm.acts_on,
            "TABLES": algorithm.tables,
            "ACTIONS": algorithm.actions,
        }
        _by_identity[identity] = compile_with(_kernel, constants, example, _cache_for(algorithm))
    return _by_identity[identity]


def _cache_for(algorithm: Algorithm) -> CachedKernel | None:
    from tui_dq.jit.compiler import cache_for

    rule = algorithm.look_up
    if isinstance(rule, Guarded) and (rule.obstacle or not rule.is_cacheable):
        return None
    return cache_for(_kernel, _identity(algorithm))


def _identity(algorithm: Algorithm) -> object:
    """Equal for two algorithms only if their kernels would be."""
    rule = algorithm.look_up
    code = rule.identity if isinstance(rule, Guarded) else rule.__name__
    return code, algorithm.acts_on.__name__, algorithm.tables, algorithm.actions
