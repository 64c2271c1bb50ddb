"""What makes a function an update rule."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tui_dq.compilable import compilable
from tui_dq.learning.rows import Lookup

LookUp = Callable[..., Lookup]
ActsOn = Literal["mean", "minimum"]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    look_up: LookUp
    tables: int
    acts_on: ActsOn

    @property
    def summary(self) -> str:
        """The first line of the function's docstring, without its citation."""
        return re.sub(r" \(.*\)", "", (self.look_up.__doc__ or "").strip().partition("\n")[0])

    @property
    def options(self) -> dict[str, float]:
        """The function's parameters after the tables and the coin, with their defaults."""
        parameters = list(inspect.signature(self.look_up).parameters.values())[2:]
        return {parameter.name: float(parameter.default) for parameter in parameters}


def rule(*, title: str, tables: int, acts_on: ActsOn = "mean") -> Callable[[LookUp], Rule]:
    """Declare a rule with this many tables, whose learner is greedy on their mean or their minimum."""

    def declare(look_up: LookUp) -> Rule:
        return Rule(look_up.__name__, title, compilable(look_up), tables, acts_on)

    return declare
