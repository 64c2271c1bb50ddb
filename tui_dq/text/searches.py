"""Searches through a run, in words."""

from tui_dq.formatting import place
from tui_dq.runs.search import Destination, Goal, NoMatchError

# By the goal's name: what is looked for, and why a run may have no such step at all.
WORDS = {
    "different actions": ("the learners act differently in the same cell", "Only one learner acts."),
    "cell updated": ("the cell {cell} is updated", "That cell has no entries."),
    "episode end": ("an episode ends", "Episodes never end on this level."),
    "greedy change": ("a greedy action changes", ""),
    "disagreement": ("A and B disagree on the argmax", "No learner has two tables."),
}


def destination_in_words(destination: Destination) -> str:
    return f"episode {destination.number:,}" if destination.is_episode else f"{destination.number:,}"


def goal_in_words(goal: Goal) -> str:
    return WORDS[goal.name][0].format(cell=place(goal.cell) if goal.cell else "")


def why_no_match(goal: Goal, error: NoMatchError) -> str:
    if not goal.is_possible:
        return WORDS[goal.name][1]
    return f"There is no {error.searched} at which {goal_in_words(goal)}."
