"""The state that the playground's panels are drawn from."""

from collections.abc import Sequence
from enum import Enum

from msgspec import Struct

from tui_dq.drawing.styles import Styles
from tui_dq.learning.learner import full_names, short_names
from tui_dq.runs.narration import Phase
from tui_dq.runs.record import Record
from tui_dq.runs.run import Run
from tui_dq.world.world import Cell


class Tab(Enum):
    """The playground's four views, in the order of their keys."""

    UPDATE = "Update"
    MAPS = "Maps"
    CURVES = "Curves"
    TABLE = "Table"


class MapLayer(Enum):
    """What the maps show."""

    VALUES = "values"
    ERROR = "error against Q*"
    DIFFERENCE = "A minus B"
    COUNTS = "update counts"
    TRUTH = "true Q*"


class Scene(Struct, frozen=True):
    run: Run
    styles: Styles
    map_layer: MapLayer
    cursor: Cell | None
    phase: Phase | None  # how much of the latest update slow mode has shown
    shown: range  # the learners whose updates are on screen
    problem: str  # why there can be no Q*, if that is so
    is_slow: bool
    shows_rows_early: bool  # whether a card shows the next cell's values before the phase that marks them
    hides_hints: bool  # whether the welcome leaves out its keys
    policy_values: Sequence[float | None] = ()  # of each learner's greedy policy, where known
    is_focused: bool = False  # whether one subject is shown, without the figures around it
    numbers_learners: bool = False  # whether each learner's name follows its number

    @property
    def no_truth(self) -> str:
        """What to say in place of Q*, while there is none."""
        return self.problem or "Solving for Q*…"

    @property
    def reached(self) -> Phase:
        """The last phase of the latest update that is shown."""
        return Phase.WRITE if self.phase is None else self.phase

    def name(self, learner: int, is_short: bool = False) -> str:
        name = (short_names if is_short else full_names)(self.run.learners)[learner]
        return f"{learner + 1} {name}" if self.numbers_learners else name

    def policy_value(self, learner: int) -> float | None:
        return self.policy_values[learner] if learner < len(self.policy_values) else None

    def unwritten(self, learner: int) -> Record | None:
        """The latest update, if it is in the tables but slow mode has not yet shown its write."""
        return self.run.records[learner] if self.run.records and self.reached < Phase.WRITE else None

    def position(self, learner: int) -> Cell:
        """Where to draw a learner: where its latest move led, even if its next episode has begun."""
        if not self.run.records:
            return self.run.world.cell(self.run.position(learner))
        record = self.run.records[learner]
        return record.landed if record.terminated else record.world.cell(record.update.next)
