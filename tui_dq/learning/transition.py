"""What a rule may ask for, beyond the rows of the next state."""

from dataclasses import dataclass

from tui_dq.learning.algorithm import Algorithm
from tui_dq.learning.rows import COUNTS, COUNTS_HERE, PREVIOUS, VALUES_HERE, Tables
from tui_dq.learning.state import LearnerState
from tui_dq.support.compilable import Flat, compilable, window
from tui_dq.world.draws import TIE
from tui_dq.world.dynamics import Dynamics, actions_in

UNPREPARED = "read this in the rule's own function, or in a plain function that it calls"


@compilable
@dataclass(slots=True)
class Transition:
    """The move from s to s′ that is being learned from. A rule gets it by having a third parameter.

    The learner prepares `next_action`, `epsilon` and `previous` only if the rule's code names them.
    """

    action: int
    reward: float
    # The rest of the fields serve the properties.
    algorithm: Algorithm
    dynamics: Dynamics
    learner_state: LearnerState
    draws: int
    from_state: int
    to_state: int
    chosen_action: int
    coming_epsilon: float

    @property
    def next_action(self) -> int:
        """a′: the action that the learner has chosen at s′, and will take next."""
        if not self.algorithm.uses_next_action:
            raise AttributeError(UNPREPARED)
        return self.chosen_action

    @property
    def epsilon(self) -> float:
        """The chance of exploring at the coming visit to s′."""
        if not self.algorithm.uses_epsilon:
            raise AttributeError(UNPREPARED)
        return self.coming_epsilon

    @property
    def previous(self) -> Tables:
        """At s′, each value as it was before its last update."""
        if not self.algorithm.uses_previous:
            raise AttributeError(UNPREPARED)
        return self.rows_of(self.learner_state.previous, PREVIOUS, self.to_state)

    @property
    def here(self) -> Tables:
        """The rows of s."""
        return self.rows_of(self.learner_state.values, VALUES_HERE, self.from_state)

    @property
    def counts(self) -> Tables:
        """At s′, how often each value has been updated."""
        return self.rows_of(self.learner_state.updates, COUNTS, self.to_state)

    @property
    def counts_here(self) -> Tables:
        """The same at s, not counting the update under way."""
        return self.rows_of(self.learner_state.updates, COUNTS_HERE, self.from_state)

    def rows_of(self, numbers: Flat, kind: int, state: int) -> Tables:
        """From an array that is laid out as the values are."""
        algorithm, actions = self.algorithm, actions_in(self.dynamics, state)
        rows = window(
            numbers, self.dynamics.first_entry[state] * algorithm.tables, actions * algorithm.tables
        )
        return Tables(rows, None, kind, algorithm.tables, algorithm.actions, actions, self.draws, TIE)
