"""What a user should be told about their own rules."""

from contextlib import suppress

from tui_dq.learning import kernels
from tui_dq.learning.guarding import RuleError
from tui_dq.learning.learner import Learner
from tui_dq.level.wording import listed
from tui_dq.runs.team import Team


def idle_note(learner: Learner) -> str:
    from tui_dq.learning.diagnosis import idle_tables

    idle = idle_tables(learner)
    return f"{learner.label} never updates {listed(idle, 'and')}, whatever the coin says." if idle else ""


def notes_on(team: Team) -> list[str]:
    notes = []
    for member in team.members:
        if not member.learner.is_built_in:
            with suppress(RuleError):  # A run reports an error if it really meets it.
                notes.append(idle_note(member.learner))
            if reason := kernels.refusal(member.algorithm):
                notes.append(f"{member.learner.label} runs slowly, uncompiled: {reason}.")
    return list(filter(None, notes))
