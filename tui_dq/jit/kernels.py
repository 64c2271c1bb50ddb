"""The compiled forms of the learning loop, kept in memory and cached on disk."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tui_dq.compilable import compilable
from tui_dq.jit.cache import CachedKernel
from tui_dq.learning.algorithm import Algorithm, with_every_argument
from tui_dq.learning.learner import Learner
from tui_dq.learning.loop import advance

_compiled: dict[object, Callable[..., None]] = {}
_refusals: dict[object, str] = {}
_compiling = threading.Lock()

# Each kernel is compiled with its own values for these.
LOOK_UP: Any = None
ACTS_ON: Any = None
TABLES = ACTIONS = USES_NEXT_ACTION = USES_EPSILON = USES_PREVIOUS = 0


def _kernel(
    parameters: Any, mdp: Any, sampling: Any, states: Any, metrics: Any, samples: Any, actions: Any, log: Any,
    coin: int, steps: int,
) -> None:  # fmt: skip
    algorithm = Algorithm(LOOK_UP, ACTS_ON, TABLES, ACTIONS, USES_NEXT_ACTION, USES_EPSILON, USES_PREVIOUS)
    advance(algorithm, parameters, mdp, sampling, states, metrics, samples, actions, log, coin, steps)


@dataclass(frozen=True)
class Kernel:
    """Names one compiled form of `advance`, whether or not it has been compiled yet."""

    learner: Learner
    actions: int  # in every state, or 0 for any number
    is_detailed: bool  # for a single run, not a comparison

    @cached_property
    def identity(self) -> object:
        """Equal for two kernels only if their machine code would be."""
        learner = self.learner
        code = learner.guarded.identity if learner.guarded else learner.rule.name
        option_types = tuple(type(option).__name__ for option in learner.options)
        return code, option_types, learner.rule.acts_on, learner.tables, self.actions, self.is_detailed

    @property
    def function(self) -> Callable[..., None] | None:
        """`advance` without its first argument, once it has been compiled in this process."""
        return _compiled.get(self.identity)

    @property
    def refusal(self) -> str:
        """Why a user's rule could not be compiled, if it could not."""
        return _refusals.get((self.identity, self.learner.guarded), "")

    @property
    def is_settled(self) -> bool:
        """Whether compiling has done all that it can."""
        return bool(self.function or self.refusal)

    def would_be_slow(self) -> bool:
        """Whether `compile` would have to compile, where a disk cache filled first could spare it that."""
        cache = None if self.is_settled else self._cache()
        return cache is not None and not cache.is_whole()

    def compile(self, example: tuple[Any, ...]) -> None:
        """Compile for arguments like `example`, or load from the disk cache."""
        with _compiling:
            guarded = self.learner.guarded
            if self.is_settled:
                return
            if guarded is None:
                self._compile(self.learner.rule.look_up, example)
            elif guarded.obstacle:
                _refusals[self.identity, guarded] = guarded.obstacle
            else:
                from tui_dq.jit import user_code

                user_code.register(guarded.functions)
                try:
                    self._compile(guarded.checked, example)
                except Exception as error:
                    file = guarded.frozen.function.__code__.co_filename
                    _refusals[self.identity, guarded] = user_code.in_brief(error, file)

    def _compile(self, rule: Callable[..., Any], example: tuple[Any, ...]) -> None:
        from tui_dq.jit.compiler import compile_with

        algorithm = self.learner.algorithm(self.actions)
        constants = {name.upper(): getattr(algorithm, name) for name in algorithm.__slots__}
        constants["LOOK_UP"] = compilable(with_every_argument(rule, self.learner.rule.takes_transition))
        _compiled[self.identity] = compile_with(_kernel, constants, example, self._cache())

    def _cache(self) -> CachedKernel | None:
        from tui_dq.jit.compiler import cache_for

        guarded = self.learner.guarded
        if guarded is not None and (guarded.obstacle or not guarded.is_cacheable):
            return None
        return cache_for(_kernel, self.identity)
