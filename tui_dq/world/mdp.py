"""The `MDP` class, and the builders of its arrays of rewards and weighted outcomes."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.world.arrays import ReadOnlyArrays, read_only
from tui_dq.world.dynamics import CHOICE, END, NORMAL, START_GROUP, UNIFORM, Dynamics, alias_table
from tui_dq.world.level.schema import RandomReward, Reward, choices, expected

NO_LIMIT = 2**62
Label = int | tuple[int, int]  # what users know a state by: its number, unless a subclass says otherwise


class ActionNames(NamedTuple):
    lists: list[list[str]]  # States that have the same actions share a list.
    list_of_state: NDArray[np.intp]


class MDP(ReadOnlyArrays):
    """States and actions are numbered from 0. An *entry* numbers one action of one state."""

    def __init__(self, dynamics: Dynamics, reward_means: NDArray[np.float64], names: ActionNames) -> None:
        self.dynamics, self.reward_means, self.names = dynamics, reward_means, names
        self.first_entry: NDArray[np.int32] = dynamics.first_entry  # by state, and one past the last
        self.states, self.entries = len(self.first_entry) - 1, int(self.first_entry[-1])
        self.starts: NDArray[np.int32] = dynamics.members[: dynamics.first_member[START_GROUP + 1]]
        self.max_steps = None if dynamics.max_steps == NO_LIMIT else dynamics.max_steps
        self.__post_init__()

    def row(self, state: int) -> slice:
        """Where a state's entries are."""
        return slice(int(self.first_entry[state]), int(self.first_entry[state + 1]))

    def label(self, state: int) -> Label:
        return int(state)

    def state_of(self, label: object) -> int | None:
        """The state that has this label, if any has."""
        return int(label) if isinstance(label, Integral) and 0 <= int(label) < self.states else None

    def describe(self, state: int) -> str:
        """How a message names a state."""
        return f"state {state}"

    def action_names(self, state: int) -> list[str]:
        return list(self.names.lists[int(self.names.list_of_state[state])])

    @cached_property
    def all_action_names(self) -> frozenset[str]:
        return frozenset(name for names in self.names.lists for name in names)

    def is_reward_random(self, outcome: int) -> bool:
        dynamics = self.dynamics
        reward = dynamics.reward[outcome]
        values = dynamics.slot_values[2 * dynamics.first_slot[reward] : 2 * dynamics.first_slot[reward + 1]]
        return bool(dynamics.reward_spread[reward] or values.min() != values.max())

    def is_ending(self) -> NDArray[np.bool_]:
        """By outcome, whether it ends the episode."""
        ends: NDArray[np.bool_] = self.dynamics.destination == END
        return ends

    def endings(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """For each kind of ending, its name and, by outcome, whether it is of that kind."""
        if self.has_endings:
            yield "end", self.is_ending()

    @cached_property
    def state_of_entry(self) -> NDArray[np.intp]:
        return read_only(np.repeat(np.arange(self.states), np.diff(self.first_entry)))

    @cached_property
    def common_actions(self) -> int:
        """The number of actions, if every state has the same; else 0."""
        counts = np.diff(self.first_entry)
        return int(counts[0]) if (counts == counts[0]).all() else 0

    @cached_property
    def most_actions(self) -> int:
        """The largest number of actions that a state has."""
        return int(np.diff(self.first_entry).max())

    @cached_property
    def has_endings(self) -> bool:
        return bool(self.is_ending().any())

    @property
    def can_end(self) -> bool:
        """Whether an ending or a step limit can finish an episode."""
        return self.has_endings or self.max_steps is not None

    @cached_property
    def digest(self) -> str:
        """Equal for two MDPs only if their states, actions, chances and rewards are."""
        digest = hashlib.sha256()
        for field in self.dynamics._replace(max_steps=0):  # Q* ignores the step limit.
            digest.update(np.ascontiguousarray(field).data)
        return digest.hexdigest()


class RewardTable:
    """Numbers a world's distinct rewards as they are met, and then builds their arrays."""

    def __init__(self) -> None:
        self._numbers: dict[Reward, int] = {}

    def number(self, reward: Reward) -> int:
        return self._numbers.setdefault(reward, len(self._numbers))

    def means(self) -> NDArray[np.float64]:
        return np.array([expected(reward) for reward in self._numbers], np.float64)

    def arrays(self) -> dict[str, Any]:
        """The fields of `Dynamics` that describe rewards."""
        shapes, spreads, weighted = zip(*map(_parts, self._numbers), strict=True)
        table = alias_table([tuple(weight for _, weight in pairs) for pairs in weighted])
        values = np.array([value for pairs in weighted for value, _ in pairs], np.float64)
        return {
            "reward_shape": np.array(shapes, np.int32),
            "reward_spread": np.array(spreads, np.float64),
            "first_slot": table.first_slot,
            "slot_values": values[table.items],
            "slot_split": table.split,
        }


def _parts(reward: Reward) -> tuple[int, float, list[tuple[float, float]]]:
    """Its shape, its spread, and the values that any noise is added to, with their weights."""
    if not isinstance(reward, RandomReward):
        return CHOICE, 0.0, [(reward, 1.0)]
    if reward.mean is not None and reward.sd is not None:
        return NORMAL, reward.sd, [(reward.mean, 1.0)]
    if reward.low is not None and reward.high is not None:
        return UNIFORM, reward.high - reward.low, [(reward.low, 1.0)]
    return CHOICE, 0.0, choices(reward)


class OutcomeTable:
    """Collects the chances of the outcomes of WEIGHTED states, and then builds their arrays."""

    def __init__(self) -> None:
        self._choices: list[tuple[float, ...]] = []

    def add(self, actions: Sequence[tuple[float, ...]]) -> int:
        """Add the chances of each action's outcomes in one state. Returns the state's `first_choice`."""
        self._choices += actions
        return len(self._choices) - len(actions)

    def arrays(self) -> dict[str, Any]:
        """The fields of `Dynamics` that describe weighted outcomes."""
        table = alias_table(self._choices)
        return {
            "first_outcome_slot": table.first_slot,
            "outcome_items": table.items,
            "outcome_split": table.split,
            "item_chance": np.fromiter(chain.from_iterable(self._choices), np.float64),
        }
