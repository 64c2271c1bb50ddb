"""One update, as the step function made it, in the level's own words."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

from tui_dq.learning.gauge import Split, split_error
from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.step import Move, Update
from tui_dq.level.schema import Direction
from tui_dq.mdp.dynamics import END
from tui_dq.solver import Solution
from tui_dq.world.world import Cell, World


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """Its rows are copies, made before the write, so a record stays true as the run goes on."""

    world: World
    learner: Learner
    step: int
    episode: int
    move: Move
    update: Update
    coin: int
    truncated: bool
    acting_row: Row | None  # None when the move was another learner's, or the user's
    is_driven: bool
    is_coin_forced: bool

    @property
    def state(self) -> Cell:
        return self.world.cell(self.move.state)

    @property
    def action(self) -> str:
        return self.world.action_names(self.move.state)[self.move.action]

    @property
    def entry(self) -> int:
        return int(self.world.first_entry[self.move.state]) + self.move.action

    @property
    def terminated(self) -> bool:
        return self.move.next == END

    @property
    def next(self) -> Cell | None:
        return None if self.terminated else self.world.cell(self.move.next)

    @property
    def updated(self) -> str:
        return self.update.lookup.updated.name

    @property
    def lookup(self) -> Lookup | None:
        """What the rule selected and looked up. At an ending there is nothing."""
        return None if self.terminated else self.update.lookup

    @property
    def reward(self) -> float:
        return self.move.reward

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
    def looked_up_action(self) -> int | None:
        """Whose value in the evaluating row was looked up: the selected action's, unless a rule strays."""
        lookup = self.update.lookup
        candidates = chain([lookup.selected], range(len(lookup.evaluator)))
        return next((action for action in candidates if lookup.evaluator.at(action) == lookup.value), None)

    @property
    def selected(self) -> str | None:
        return (
            None if self.terminated else self.world.action_names(self.move.next)[self.update.lookup.selected]
        )

    @property
    def slipped(self) -> Direction | None:
        """The way that the move really went, if not the intended one."""
        way, _ = self.world.way_and_gust(self.move.state, self.move.outcome)
        return None if way == self.move.action else self.world.ways[way]

    @property
    def pushed(self) -> int:
        """The strength of the wind that followed the move."""
        _, gust = self.world.way_and_gust(self.move.state, self.move.outcome)
        return self.world.tile(self.state).gusts[gust]

    @property
    def landed(self) -> Cell:
        """Where the move landed, before any `to` sent the agent on."""
        return self.world.landing(self.move.outcome)

    @property
    def own_max_new(self) -> float:
        """What would have been written, had the updated table looked up its own max."""
        return self.new_with(0.0 if self.terminated else self.update.lookup.updated.max())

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
            self.move,
            self.update.lookup,
        )
        return Split(*map(float, parts))

    def as_dict(self) -> dict[str, Any]:
        """The fields of `trace --json`."""
        lookup, update = self.lookup, self.update
        return {
            "step": self.step,
            "episode": self.episode,
            "learner": self.learner.label,
            "state": self.state,
            "action": self.action,
            "explored": self.move.explored,
            "slipped": self.slipped,
            "reward": self.move.reward,
            "next": self.next,
            "terminated": self.terminated,
            "truncated": self.truncated,
            "updated": self.updated,
            "selector": None if lookup is None else lookup.selector.name,
            "selected": self.selected,
            "evaluator": None if lookup is None else lookup.evaluator.name,
            "lookup": self.looked_up,
            "target": update.target,
            "alpha": update.alpha,
            "old": update.old,
            "new": update.new,
        }


def ties(row: Row, action: int) -> int:
    """How many of a row's actions have the same value as this one."""
    value = row[action]
    return sum(row.at(other) == value for other in range(len(row)))
