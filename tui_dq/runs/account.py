"""An exact account of a value's error: luck, selection, initial values, typed values and the rule's."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.learner import Learner
from tui_dq.read_only import ReadOnlyArrays
from tui_dq.runs.entry import Entry

PARTS = ("luck", "selection", "initial", "typed", "rule")


class Link(NamedTuple):
    """An update on the way from a step to the value that was asked about."""

    step: int
    entry: Entry  # the one that it wrote
    share: float  # the weight that its target has in that value now


@dataclass(frozen=True)
class LuckyStep:
    step: int
    luck: float  # what is left in the value of this step's luck
    chain: list[Link]  # this step, then the heaviest chain of updates that each looked up the one before
    is_chain_whole: bool


@dataclass(frozen=True)
class Account(ReadOnlyArrays):
    """The five parts add up to `value - true`."""

    entry: Entry
    name: str  # of the entry, such as Q(2,0) right
    learner: Learner
    updates: int  # how many have written the entry
    was_typed: bool  # whether a value has been typed into it
    was_reached: bool  # whether a reward has weight in it, or any of its targets was other than 0
    step: int
    value: float
    true: float
    luck: float  # in rewards and moves
    selection: float  # the true cost of looking up actions that are not the best
    initial: float  # what is left of the initial values' errors
    typed: float  # the same, of values typed in
    rule: float  # what a user's rule added to its evaluator's values
    steps: list[LuckyStep]  # those with the largest luck by size, largest first
    steps_with_luck: int  # how many there are in all
    luck_by_state: NDArray[np.float64]

    @property
    def error(self) -> float:
        return self.value - self.true

    @property
    def parts(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in PARTS}

    def as_dict(self) -> dict[str, Any]:
        """The fields of `why --json`."""
        steps = [{"step": each.step, "luck": each.luck} for each in self.steps]
        return {"value": self.value, "true": self.true, **self.parts, "steps": steps}
