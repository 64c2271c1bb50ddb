"""Numbers the actions whose outcomes have chances of their own, and lays them out as flat arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from tui_dq.mdp.alias import alias_table


class OutcomeTable:
    def __init__(self) -> None:
        self._choices: list[tuple[float, ...]] = []

    def add(self, actions: Sequence[tuple[float, ...]]) -> int:
        """Keep the chances of the outcomes of each of a state's actions. Gives the state's `first_choice`."""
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
