"""`Rule`, and the `@rule` decorator that makes one from a function."""

import inspect
import math
import pickle
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tui_dq.learning.rows import MAX_TABLES, Lookup
from tui_dq.support.errors import InputError

RuleFunction = Callable[..., Lookup]
ActsOn = Literal["mean", "minimum"]
SHARED_OPTIONS = ("alpha", "epsilon", "initial", "coin", "tables", "gamma")


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    title: str
    look_up: RuleFunction
    tables: int
    acts_on: ActsOn
    at_least: Mapping[str, float] = field(default_factory=dict)
    source: str = ""  # of a rule from a file, as it was when loaded
    modules: Mapping[Path, bytes] = field(default_factory=dict)  # those that it imported from beside it

    @property
    def summary(self) -> str:
        """The first line of the function's docstring, without its citation."""
        return re.sub(r" \(.*\)", "", (self.look_up.__doc__ or "").strip().partition("\n")[0])

    @property
    def takes_transition(self) -> bool:
        return _takes_transition(self.look_up)

    @property
    def options(self) -> dict[str, float]:
        """The function's options, with their defaults."""
        return {each.name: self.option_value(each.name, each.default) for each in _options(self.look_up)}

    def option_value(self, name: str, value: float) -> float:
        """An int where both the value and the option's default are whole, so that it can be an index."""
        default = inspect.signature(self.look_up).parameters[name].default
        is_whole = isinstance(default, int) and value == int(value) and abs(value) < 2**53
        return int(value) if is_whole else float(value)

    def __deepcopy__(self, memo: object) -> "Rule":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would look for the function by its name, which the decorator has bound to the rule."""
        if self.look_up.__module__.startswith("tui_dq."):
            return pkgutil.resolve_name, (f"{self.look_up.__module__}:{self.look_up.__name__}",)
        import cloudpickle

        return _unpickled_rule, (cloudpickle.dumps(vars(self)),)


def _unpickled_rule(fields: bytes) -> Rule:
    return Rule(**pickle.loads(fields))


def rule(
    *,
    tables: int,
    name: str = "",
    title: str = "",
    acts_on: ActsOn = "mean",
    at_least: Mapping[str, float] | None = None,
) -> Callable[[RuleFunction], Rule]:
    """Declare `function(tables, coin, option=default, ...)` a rule with this many tables.

    A third parameter with no default gets the `Transition`. `name` defaults to the function's.
    Its learner is greedy on the tables' mean or their minimum. `at_least` gives options their lowest values;
    one for "tables" makes the number of tables an option too.
    """

    def declare(look_up: RuleFunction) -> Rule:
        if not isinstance(tables, int) or not 1 <= tables <= MAX_TABLES:
            raise InputError(f"tables is {tables!r}. A rule has from 1 to {MAX_TABLES} tables.")
        if acts_on not in ("mean", "minimum"):
            raise InputError(f'acts_on is {acts_on!r}. Write "mean" or "minimum".')
        _check_parameters(look_up)
        return Rule(str(name) or look_up.__name__, str(title), look_up, tables, acts_on, dict(at_least or {}))

    return declare


def _takes_transition(look_up: RuleFunction) -> bool:
    parameters = list(inspect.signature(look_up).parameters.values())
    return len(parameters) > 2 and parameters[2].default is inspect.Parameter.empty


def _options(look_up: RuleFunction) -> list[inspect.Parameter]:
    return list(inspect.signature(look_up).parameters.values())[3 if _takes_transition(look_up) else 2 :]


def _check_parameters(look_up: RuleFunction) -> None:
    parameters = list(inspect.signature(look_up).parameters.values())
    if len(parameters) < 2 or any(each.kind > each.POSITIONAL_OR_KEYWORD for each in parameters):
        raise InputError(
            "A rule takes the tables, the coin, the transition if it needs it, and any options: "
            f"def {look_up.__name__}(tables, coin, transition, c=1.0)."
        )
    for option in _options(look_up):
        if not isinstance(option.default, int | float) or not math.isfinite(option.default):
            raise InputError(
                f"The option {option.name} needs a number as its default, as in {option.name}=1.0."
            )
        if option.name in SHARED_OPTIONS or not option.name.islower():
            raise InputError(
                f"An option cannot be called {option.name}. Give it another name, in lower case."
            )
