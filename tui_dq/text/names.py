"""What learners are called beside each other, on every screen and chart."""

from collections.abc import Sequence

from tui_dq.learning.learner import Learner


def full_names(learners: Sequence[Learner]) -> list[str]:
    """Each learner's title, or its label if another has the same title."""
    return _told_apart([each.title for each in learners], learners)


def short_names(learners: Sequence[Learner]) -> list[str]:
    """Likewise, with `Double Q` for `Double Q-learning`."""
    return _told_apart([name.replace(" Q-learning", " Q") for name in full_names(learners)], learners)


def _told_apart(names: list[str], learners: Sequence[Learner]) -> list[str]:
    return [
        name if names.count(name) == 1 else each.label for name, each in zip(names, learners, strict=True)
    ]
