"""Single steps in plain Python, which wait for no compiler and keep everything that the rule returned."""

from tui_dq.learning.gauge import start_value
from tui_dq.learning.loop import experience, next_draws
from tui_dq.learning.memory import EPISODE_STEP, EPISODES, STATE, STEP
from tui_dq.learning.rows import Tables
from tui_dq.learning.step import Move, act, tables_at, toss
from tui_dq.runs.record import Record
from tui_dq.runs.team import Member
from tui_dq.world.dynamics import END, opened


class Stepper:
    """Steps the first lane of a team's member."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.memory = opened(member.memory, 0)
        self._world = opened(member.world.dynamics, 0)
        self._gauge = opened(member.gauge, 0)
        self._parameters = opened(member.parameters, 0)

    def step(self, lead: Move | None) -> Record:
        """Act, or follow another learner's move, and learn."""
        algorithm, parameters, world, memory = (
            self.member.algorithm,
            self._parameters,
            self._world,
            self.memory,
        )
        tally, draws = memory.tally, next_draws(memory)
        episode = tally[EPISODES] + 1
        acting_row = None if lead else algorithm.acts_on(self._copied(tally[STATE]))
        move = lead or act(algorithm, parameters, world, memory, draws)
        coin = toss(algorithm, parameters, memory, draws)
        update = experience(algorithm, parameters, world, self._gauge, memory, move, coin, draws)

        # The rule's rows are views of the tables. Give them a copy, with the write taken back.
        rows = update.lookup.updated.tables
        seen = self._copied(move.state if move.next == END else move.next)
        if move.next in (END, move.state):
            seen.values[move.action * rows.count + update.lookup.updated.index] = update.old
        rows.values, rows.first_entry = seen.values, 0
        truncated = tally[EPISODE_STEP] == 0 and move.next != END
        member = self.member
        return Record(
            member.world, member.learner, tally[STEP], episode, move, update, coin, truncated, acting_row
        )

    def start_value(self) -> float:
        return start_value(self.member.algorithm, self._world, self.memory)

    def _copied(self, state: int) -> Tables:
        rows = tables_at(self.member.algorithm, self._world, self.memory, state, 0, 0)
        first = rows.first_entry * rows.count
        rows.values, rows.first_entry = rows.values[first : first + rows.actions * rows.count].tolist(), 0
        return rows
