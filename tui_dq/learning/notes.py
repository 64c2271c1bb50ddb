"""Warnings about a user's rule: that it keeps state, never updates a table, or cannot be compiled."""

from collections.abc import Sequence
from functools import lru_cache

from tui_dq.learning.jit.kernels import LearningKernel
from tui_dq.learning.learner import Learner
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.support.words import listed


def idle_note(learner: Learner, tables: str) -> str:
    return f"{learner.label} never updates {listed(tables, 'and')}, whatever the coin says."


def state_note(learner: Learner) -> str:
    return (
        f"{learner.label} keeps state: it gave two answers to the same update, so its run cannot be replayed."
    )


@lru_cache(maxsize=64)  # An endless rule takes seconds to fail.
def _fault_note(learner: Learner) -> str:
    from tui_dq.learning.rule_checks.diagnosis import idle_tables, keeps_state

    try:
        if keeps_state(learner):
            return state_note(learner)
        idle = idle_tables(learner)
    except RuleError:  # A run reports the error if it really meets it.
        return ""
    return idle_note(learner, idle) if idle else ""


def notes_on(kernels: Sequence[LearningKernel]) -> list[str]:
    """The warnings about these kernels' rules, each once."""
    notes = []
    for kernel in kernels:
        if not kernel.learner.is_built_in:
            notes.append(_fault_note(kernel.learner))
            if kernel.refusal:
                notes.append(f"{kernel.learner.label} runs slowly, uncompiled: {kernel.refusal}.")
    return list(filter(None, dict.fromkeys(notes)))
