"""What a user should be told about their own rules."""

from collections.abc import Sequence
from functools import lru_cache

from tui_dq.jit.kernels import Kernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.wording import listed


def idle_note(learner: Learner) -> str:
    from tui_dq.learning.user_rules.diagnosis import idle_tables

    idle = idle_tables(learner)
    return f"{learner.label} never updates {listed(idle, 'and')}, whatever the coin says." if idle else ""


@lru_cache(maxsize=64)  # An endless rule takes seconds to fail.
def _idle_note_if_sound(learner: Learner) -> str:
    try:
        return idle_note(learner)
    except RuleError:  # A run reports the error if it really meets it.
        return ""


def notes_on(kernels: Sequence[Kernel]) -> list[str]:
    notes = []
    for kernel in kernels:
        if not kernel.learner.is_built_in:
            notes.append(_idle_note_if_sound(kernel.learner))
            if kernel.refusal:
                notes.append(f"{kernel.learner.label} runs slowly, uncompiled: {kernel.refusal}.")
    return list(filter(None, dict.fromkeys(notes)))
