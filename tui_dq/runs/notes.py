"""What a user should be told about their own rules."""

from functools import lru_cache

from tui_dq.jit import kernels
from tui_dq.learning.guarding import RuleError
from tui_dq.learning.learner import Learner
from tui_dq.runs.team import Team
from tui_dq.wording import listed


def idle_note(learner: Learner) -> str:
    from tui_dq.learning.diagnosis import idle_tables

    idle = idle_tables(learner)
    return f"{learner.label} never updates {listed(idle, 'and')}, whatever the coin says." if idle else ""


@lru_cache(maxsize=64)  # An endless rule takes seconds to fail.
def _idle_note_if_sound(learner: Learner) -> str:
    try:
        return idle_note(learner)
    except RuleError:  # A run reports the error if it really meets it.
        return ""


def notes_on(team: Team) -> list[str]:
    notes = []
    for member in team.members:
        if not member.learner.is_built_in:
            notes.append(_idle_note_if_sound(member.learner))
            if reason := kernels.refusal(member.algorithm):
                notes.append(f"{member.learner.label} runs slowly, uncompiled: {reason}.")
    return list(filter(None, notes))
