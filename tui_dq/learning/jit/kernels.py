"""Kernels: compiled functions, such as the learning loop, kept in memory and cached on disk."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tui_dq.learning.algorithm import Algorithm, with_every_argument
from tui_dq.learning.jit.cache import CachedKernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.loop import advance
from tui_dq.support.compilable import compilable

_compiled: dict[object, Callable[..., None]] = {}
_refusals: dict[object, str] = {}
_compiling = threading.Lock()

# Each kernel is compiled with its own values for these.
LOOK_UP: Any = None
ACTS_ON: Any = None
FUNCTION: Any = None
TABLES = ACTIONS = USES_NEXT_ACTION = USES_EPSILON = USES_PREVIOUS = 0


def _kernel(
    parameters: Any, mdp: Any, sampling: Any, states: Any, metrics: Any, samples: Any, actions: Any, log: Any,
    shares: Any, coin: int, steps: int,
) -> None:  # fmt: skip
    algorithm = Algorithm(LOOK_UP, ACTS_ON, TABLES, ACTIONS, USES_NEXT_ACTION, USES_EPSILON, USES_PREVIOUS)
    advance(algorithm, parameters, mdp, sampling, states, metrics, samples, actions, log, shares, coin, steps)


def _function_kernel(arguments: Any) -> None:
    FUNCTION(*arguments)


class Kernel(ABC):
    """Names one compiled function, whether or not it has been compiled yet."""

    @property
    def refusal(self) -> str:
        """Why it could not be compiled, if it could not."""
        return _refusals.get(self.identity, "")

    @property
    @abstractmethod
    def identity(self) -> object:
        """Equal for two kernels only if their machine code would be."""

    @property
    def function(self) -> Callable[..., None] | None:
        """The function, once it has been compiled in this process."""
        return _compiled.get(self.identity)

    @property
    def is_settled(self) -> bool:
        """Whether it has been compiled or refused."""
        return bool(self.function or self.refusal)

    def would_be_slow(self) -> bool:
        """Whether it is still to be compiled, and another process could do that into the disk cache."""
        cache = None if self.is_settled else self._cache()
        return cache is not None and not cache.is_whole()

    def is_cached(self) -> bool:
        """Whether `compile` would only have to load it."""
        cache = self._cache()
        return cache is not None and cache.is_whole()

    def compile(self, example: tuple[Any, ...]) -> None:
        """Compile for arguments like `example`, or load from the disk cache."""
        from tui_dq.learning.jit.compiler import is_disabled

        with _compiling:
            if is_disabled():
                _refusals[self.identity] = "NUMBA_DISABLE_JIT is set"
            if not self.is_settled:
                self._compile(example)

    @abstractmethod
    def _compile(self, example: tuple[Any, ...]) -> None: ...

    def _cache(self) -> CachedKernel | None:
        from tui_dq.learning.jit.compiler import cache_for

        return cache_for(_kernel, self.identity)


@dataclass(frozen=True)
class LearningKernel(Kernel):
    """`advance` for one learner, without its first argument."""

    learner: Learner
    actions: int  # in every state, or 0 for any number
    is_detailed: bool  # for a single run, or for shared experience
    caches_argmax: bool = False

    @property
    def identity(self) -> object:
        learner = self.learner
        code = learner.guarded.identity if learner.guarded else learner.rule.name
        option_types = tuple(type(option).__name__ for option in learner.options)
        variant = self.actions, self.is_detailed, self.caches_argmax
        return code, option_types, learner.rule.acts_on, learner.tables, variant

    @property
    def refusal(self) -> str:
        return super().refusal or _refusals.get(self.learner.guarded, "")

    def _compile(self, example: tuple[Any, ...]) -> None:
        guarded = self.learner.guarded
        if guarded is None:
            self._compile_with(self.learner.rule.look_up, example)
        elif guarded.obstacle:
            _refusals[guarded] = guarded.obstacle
        else:
            from tui_dq.learning.jit import user_code

            user_code.register(guarded.functions, guarded.checked)
            try:
                self._compile_with(guarded.checked, example)
            except (Exception, user_code.RuleRefused) as error:
                file = guarded.frozen.function.__code__.co_filename
                _refusals[guarded] = user_code.in_brief(error, file)

    def _compile_with(self, rule: Callable[..., Any], example: tuple[Any, ...]) -> None:
        from tui_dq.learning.jit.compiler import compile_with

        algorithm = self.learner.algorithm(self.actions)
        constants = {name.upper(): getattr(algorithm, name) for name in algorithm.__slots__}
        constants["LOOK_UP"] = compilable(with_every_argument(rule, self.learner.rule.takes_transition))
        _compiled[self.identity] = compile_with(_kernel, constants, example, self._cache())

    def _cache(self) -> CachedKernel | None:
        guarded = self.learner.guarded
        if guarded is not None and (guarded.obstacle or not guarded.is_cacheable):
            return None
        return super()._cache()


@dataclass(frozen=True)
class FunctionKernel(Kernel):
    """A compilable function, with its arguments in a tuple. Its file must be in `compiler._SOURCES`."""

    interpreted: Callable[..., None]
    example_arguments: Callable[[], tuple[Any, ...]]

    @property
    def identity(self) -> object:
        return self.interpreted.__name__

    def _compile(self, example: tuple[Any, ...]) -> None:
        from tui_dq.learning.jit.compiler import compile_with

        constants = {"FUNCTION": self.interpreted}
        _compiled[self.identity] = compile_with(_function_kernel, constants, (example,), self._cache())
