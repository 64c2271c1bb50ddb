"""One update, with its states and actions under the names that the level gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from msgspec import UNSET

from tui_dq.learning.learner import Learner
from tui_dq.learning.metrics import Split, split_error
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.step import Update
from tui_dq.runs.row_names import name_of
from tui_dq.runs.trace_fields import UpdateColumns, choice_of, fields_of, slip_of, wind_of
from tui_dq.solver import Solution
from tui_dq.world.dynamics import END
from tui_dq.world.level.schema import Direction
from tui_dq.world.mdp import Label
from tui_dq.world.world import Cell, World


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """One learner's update. Its rows are copies, made before the write, so later steps do not change it."""

    world: World
    learner: Learner
    step: int
    episode: int
    update: Update
    leader: "Record | None"  # with shared experience, the record of the learner that chose the action
    is_driven: bool
    is_coin_forced: bool

    def __repr__(self) -> str:
        entry = f"{self.updated}({self.state}, {self.action!r})"
        change = (
            f"{entry} {self.old:.4g} → {self.new:.4g}, reward {self.reward:.4g}, target {self.target:.4g}"
        )
        return f"<Record of {self.learner.label} at step {self.step:,}: {change}>"

    @property
    def acting_row(self) -> Row | None:
        """The values that the action was chosen on, if this learner chose it, and in this step."""
        if self.leader or self.is_driven or self.update.was_planned:
            return None
        return self.learner.acting_row(self.update.here)

    @property
    def choice(self) -> str:
        """How the action was chosen, such as "greedy" or "exploring"."""
        update, row = self.update, self.acting_row
        tied = 1 if row is None or update.explored else ties(row, update.action)
        return choice_of(update.was_planned, self.is_driven, self.leader is not None, self.explored, tied)

    @property
    def explored(self) -> bool:
        return bool((self.leader or self).update.explored)

    @property
    def coin(self) -> int:
        return self.update.coin

    @property
    def truncated(self) -> bool:
        return self.update.ended_episode and not self.terminated

    @property
    def state(self) -> Label:
        """Its cell, or its number in a world with no map."""
        return self.world.label(self.update.state)

    @property
    def cell(self) -> Cell:
        return self.world.cell(self.update.state)

    @property
    def action(self) -> str:
        return self.world.action_names(self.update.state)[self.update.action]

    @property
    def entry(self) -> int:
        return int(self.world.first_entry[self.update.state]) + self.update.action

    @property
    def terminated(self) -> bool:
        return self.update.next == END

    @property
    def next(self) -> Label | None:
        return None if self.terminated else self.world.label(self.update.next)

    @property
    def updated(self) -> str:
        return self.learner.table_names[self.update.lookup.updated.index]

    @property
    def lookup(self) -> Lookup | None:
        """What the rule selected and looked up. At an ending there is nothing."""
        return None if self.terminated else self.update.lookup

    @property
    def reward(self) -> float:
        return self.update.reward

    @property
    def is_reward_random(self) -> bool:
        """Whether the same move, landing in the same place, could have paid something else."""
        return self.world.is_reward_random(self.update.outcome)

    @property
    def target(self) -> float:
        return self.update.target

    @property
    def old(self) -> float:
        return self.update.old

    @property
    def new(self) -> float:
        return self.update.new

    @property
    def looked_up(self) -> float:
        return 0.0 if self.terminated else self.update.lookup.value

    @property
    def selected_action(self) -> int | None:
        """None at an ending, and where the rule mixes the actions."""
        selected = self.update.lookup.selected
        return None if self.terminated or isinstance(selected, Row) else selected

    @property
    def selected(self) -> str | None:
        action = self.selected_action
        return None if action is None else self.world.action_names(self.update.next)[action]

    @property
    def weights(self) -> dict[str, float] | None:
        """Each action's share of the lookup, where the rule mixes them."""
        chances = self.update.lookup.selected
        if self.terminated or not isinstance(chances, Row):
            return None
        return {
            name: chances.at(action) for action, name in enumerate(self.world.action_names(self.update.next))
        }

    @property
    def selected_explored(self) -> bool | None:
        """Where the selected action is the learner's a′, whether that was an exploring choice."""
        return bool(self.update.next_explored) if self.selected_action == self.update.next_action else None

    @property
    def looked_up_action(self) -> int | None:
        """The action whose value in the evaluating row was looked up. Usually it is the selected one."""
        if self.selected_action is None:
            return None
        evaluator = self.update.lookup.evaluator
        candidates = chain([self.selected_action], range(len(evaluator)))
        return next((action for action in candidates if evaluator.at(action) == self.looked_up), None)

    @property
    def slipped(self) -> Direction | None:
        """The direction that the move really went, if not the intended one."""
        return slip_of(self.world, self.update.state, self.update.action, self.update.outcome)

    @property
    def pushed(self) -> int:
        """The strength of the wind that followed the move."""
        return wind_of(self.world, self.update.state, self.update.outcome)

    @property
    def landed(self) -> Cell:
        """Where the move landed, before any `to` sent the agent on."""
        return self.world.landing(self.update.outcome)

    @property
    def own_max_new(self) -> float:
        """What would have been written, had the updated table looked up its own max."""
        return self.new_with(
            0.0 if self.terminated else self.update.there[self.update.lookup.updated.index].max()
        )

    def new_with(self, lookup: float) -> float:
        """What would have been written, had this been looked up."""
        return self.old + self.update.alpha * (self.reward + self.learner.gamma * lookup - self.old)

    def split(self, solution: Solution) -> Split:
        """The target's error against Q*, in its parts."""
        parts = split_error(
            self.learner.gamma,
            self.world.first_entry,
            solution.q,
            solution.values,
            self.update,
        )
        return Split(*map(float, parts))

    def as_dict(self) -> dict[str, Any]:
        """The fields of `trace --json`."""
        fields = fields_of(self.world, self.learner, columns_of([self]))
        return {name: value for name, (value,) in fields.items() if value is not UNSET}


def columns_of(records: Sequence[Record]) -> UpdateColumns:
    return UpdateColumns(*zip(*map(_in_column_order, records), strict=True))


def _in_column_order(record: Record) -> tuple[Any, ...]:
    update, lookup = record.update, record.update.lookup
    selected = lookup.selected
    return (
        record.step, record.episode, update.state, update.action, record.explored,
        update.outcome, update.reward, update.next, update.ended_episode,
        lookup.updated.index, name_of(lookup.selector), name_of(lookup.evaluator),
        [*map(selected.at, range(len(selected)))] if isinstance(selected, Row) else selected,
        record.selected_explored, lookup.value, update.target, update.alpha, update.old, update.new,
    )  # fmt: skip


def ties(row: Row, action: int) -> int:
    """How many of a row's actions have the same value as this one."""
    values = [*map(row.at, range(len(row)))]
    return values.count(values[action])
