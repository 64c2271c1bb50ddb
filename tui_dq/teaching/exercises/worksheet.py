"""Exercises as a Markdown page, with or without their key."""

from collections.abc import Iterator, Sequence

from tui_dq.teaching.exercises.exercise import UPDATE, Exercise


def worksheet_text(exercises: Sequence[Exercise], seed: int, has_key: bool) -> str:
    paragraphs = [
        f"# Worksheet {seed}",
        f"Each exercise is one update, and stands alone. In all of them, {UPDATE}. "
        "Here r is the reward, γ the discount and α the step size. Where an episode ends, the lookup is 0. "
        "No answer needs more than three decimals.",
    ]
    for number, exercise in enumerate(exercises, 1):
        paragraphs += _exercise(exercise, number)
    if has_key:
        paragraphs.append(f"# Key to worksheet {seed}")
        for number, exercise in enumerate(exercises, 1):
            paragraphs += _key(exercise, number)
    return "\n\n".join(paragraphs) + "\n"


def _exercise(exercise: Exercise, number: int) -> Iterator[str]:
    yield f"## {number}. {exercise.record.learner.title}"
    yield exercise.rule
    yield exercise.situation
    yield "\n".join(f"- {given}" for given in exercise.givens)
    yield _table(exercise.table)
    yield from exercise.notes
    yield f"What is the new {exercise.entry}?"


def _key(exercise: Exercise, number: int) -> Iterator[str]:
    yield f"## Answer {number}: {exercise.value(exercise.record.new)}"
    yield "\n".join(f"- {step}" for step in exercise.steps)
    yield _table([["Mistake", "Gives"], *([name, exercise.value(new)] for name, new in exercise.mistakes)])


def _table(lines: list[list[str]]) -> str:
    """Its columns line up as plain text too: the first on the left, and the rest on the right."""
    first, *widths = (max(3, *map(len, column)) for column in zip(*lines, strict=True))
    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    padded = (
        [label.ljust(first), *map(str.rjust, cells, widths)] for label, *cells in [lines[0], rule, *lines[1:]]
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
