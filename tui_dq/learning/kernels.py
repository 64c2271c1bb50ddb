"""The compiled form of the loop: one kernel for each algorithm, kept in memory and cached on disk."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tui_dq.learning.loop import advance
from tui_dq.learning.step import Algorithm

Kernel = Callable[..., None]

_PACKAGE = Path(__file__).parent.parent
_SOURCES = sorted([_PACKAGE / "compilable.py", *_PACKAGE.glob("learning/*.py"), *_PACKAGE.glob("world/*.py")])
_SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()
_kernels: dict[Algorithm, Kernel] = {}
_compiling = threading.Lock()

# Each kernel is compiled with its own values for these.
LOOK_UP: Any = None
ACTS_ON: Any = None
TABLES = ACTIONS = 0


def _kernel(
    parameters: Any, world: Any, gauges: Any, memories: Any, lead: Any, tape: Any, in_full: bool, steps: int
) -> None:
    advance(
        Algorithm(LOOK_UP, ACTS_ON, TABLES, ACTIONS),
        parameters,
        world,
        gauges,
        memories,
        lead,
        tape,
        in_full,
        steps,
    )


def compiled(algorithm: Algorithm) -> Kernel | None:
    """`advance` for this algorithm, if it has been compiled in this process."""
    return _kernels.get(algorithm)


def compile_kernel(algorithm: Algorithm, example: tuple[Any, ...]) -> None:
    """Compile for arguments like `example`, or load from the disk cache."""
    with _compiling:
        if algorithm not in _kernels:
            from tui_dq.learning.compiler import compile_with

            look_up, acts_on = algorithm.look_up, algorithm.acts_on
            constants = {
                "LOOK_UP": look_up,
                "ACTS_ON": acts_on,
                "TABLES": algorithm.tables,
                "ACTIONS": algorithm.actions,
            }
            identity = (
                _SOURCE_DIGEST,
                look_up.__name__,
                acts_on.__name__,
                algorithm.tables,
                algorithm.actions,
            )
            name = f"kernel_{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}"
            _kernels[algorithm] = compile_with(_kernel, constants, name, example)
