"""Single steps in plain Python, which wait for no compiler and keep everything that the rule returned."""

from tui_dq.compilable import view
from tui_dq.learning.gauge import remeasure, start_value
from tui_dq.learning.guarding import RuleError
from tui_dq.learning.learner import Learner
from tui_dq.learning.loop import experience, next_draws, write_down
from tui_dq.learning.memory import EPISODE_STEP, EPISODES, STATE, STEP
from tui_dq.learning.rows import Tables
from tui_dq.learning.step import Move, act, move_by, tables_at, toss
from tui_dq.learning.tape import NO_TAPE, Tape
from tui_dq.mdp.dynamics import END
from tui_dq.runs.events import SetValue
from tui_dq.runs.record import Record
from tui_dq.runs.team import Member


class Stepper:
    """Steps the first lane of a team's member."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.memory = view(member.memory, 0)
        self._world = view(member.world.dynamics, 0)
        self._gauge = view(member.gauge, 0)
        self._parameters = view(member.parameters, 0)

    def __reduce__(self) -> tuple[type["Stepper"], tuple[Member]]:
        """A copy needs views of its own member's arrays."""
        return Stepper, (self.member,)

    def become(self, learner: Learner) -> None:
        """Take on other settings of the same rule."""
        if learner != self.member.learner:
            self.member.learner, self.member.parameters = learner, learner.parameters()
            self._parameters = view(self.member.parameters, 0)

    def step(
        self, lead: Move | None, action: str | None = None, table: str | None = None, tape: Tape = NO_TAPE
    ) -> Record:
        """Act, or follow another learner's move, and learn. The action and the coin's table may be forced."""
        member, parameters, world, memory = self.member, self._parameters, self._world, self.memory
        algorithm, tally, draws = member.algorithm, memory.tally, next_draws(memory)
        episode, state = tally[EPISODES] + 1, tally[STATE]
        is_driven = action is not None and lead is None and action in member.world.action_names(state)
        acting_row = None if lead or is_driven else algorithm.acts_on(self._copied(state))
        if is_driven:
            move = move_by(world, state, member.world.action_names(state).index(action or ""), False, draws)
        else:
            move = lead or act(algorithm, parameters, world, memory, draws)
        is_forced = table is not None and table in member.learner.table_names
        coin = (
            member.learner.table_names.index(table or "")
            if is_forced
            else toss(algorithm, parameters, memory, draws)
        )
        try:
            update = experience(algorithm, parameters, world, self._gauge, memory, move, coin, draws)
        except RuleError as error:
            raise error.at(tally[STEP] + 1) from None
        if len(tape):
            write_down(tape[0, 0], algorithm, world, memory, move, update, True)

        # The rule's rows are views of the tables. Give them a copy, with the write taken back.
        rows = update.lookup.updated.tables
        seen = self._copied(state if move.next == END else move.next)
        if move.next in (END, state):
            seen.values[move.action * rows.count + update.lookup.updated.index] = update.old
        rows.values, rows.first_entry = seen.values, 0
        truncated = tally[EPISODE_STEP] == 0 and move.next != END
        return Record(
            member.world,
            member.learner,
            tally[STEP],
            episode,
            move,
            update,
            coin,
            truncated,
            acting_row,
            is_driven,
            is_forced,
        )

    def set_value(self, event: SetValue) -> None:
        member = self.member
        state = int(member.world.state_grid[event.cell])
        entry = member.world.row(state).start + member.world.action_names(state).index(event.action)
        member.values[0, entry, member.learner.table_names.index(event.table)] = event.value
        remeasure(member.algorithm, self._world, self._gauge, self.memory, state)

    def start_value(self) -> float:
        return start_value(self.member.algorithm, self._world, self.memory)

    def _copied(self, state: int) -> Tables:
        rows = tables_at(self.member.algorithm, self._world, self.memory, state, 0, 0)
        first = rows.first_entry * rows.count
        rows.values, rows.first_entry = rows.values[first : first + rows.actions * rows.count].tolist(), 0
        return rows
