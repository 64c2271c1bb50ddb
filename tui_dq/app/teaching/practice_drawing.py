"""An exercise as the practice screen shows it, and what came of the answer."""

from collections.abc import Iterator
from decimal import Decimal

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, cut, first_fit, right, ruled, width_of, wrapped
from tui_dq.formatting import place
from tui_dq.teaching.exercises.answers import precision
from tui_dq.teaching.exercises.exercise import UPDATE, Exercise
from tui_dq.teaching.exercises.practice import Practice
from tui_dq.wording import listed

GAP = 3


def draw_title(practice: Practice, width: int, styles: Styles) -> Block:
    record, tally = practice.exercise.record, practice.tally
    score = f"{tally.right} of {tally.answered} right" if tally.answered else ""
    name = Segment(cut(record.learner.title, width // 3), styles.learner(practice.learner, bold=True))
    cells = f"  s = {place(record.state)}" + ("" if record.next is None else f"  s′ = {place(record.next)}")
    start = [Segment("Practice  ", styles.bold), name, Segment(f"  step {record.step:,}", styles.dim)]
    title = first_fit(width - len(score) - 4, [[*start, Segment(cells, styles.dim)], start])
    return [ruled(title, width, styles, score)]


def draw_exercise(exercise: Exercise, width: int, styles: Styles) -> Block:
    block = [*wrapped(exercise.situation, width, styles.text), *_givens(exercise, width, styles), []]
    block += _table(_with_points_aligned(exercise.table), width, styles)
    if notes := exercise.notes:
        block += wrapped(" ".join(notes), width, styles.text)
    update = wrapped(f"Then {UPDATE}.", width, styles.dim)
    return [
        *block,
        [],
        *wrapped(f"{exercise.rule} Nothing is looked up at an ending.", width, styles.dim),
        *update,
    ]


def draw_question(exercise: Exercise, width: int, styles: Styles) -> Block:
    return wrapped(f"What is the new {exercise.entry}, {precision(exercise)}?", width, styles.bold)


def draw_result(practice: Practice, width: int, styles: Styles) -> Block:
    feedback, exercise = practice.feedback, practice.exercise
    if feedback is None:
        return []
    if feedback.is_right is None:
        block: Block = []
    elif feedback.is_right:
        block = [[Segment("Right.", styles.good)]]
    else:
        cause = f" Yours comes from {listed(feedback.mistakes)}." if feedback.mistakes else ""
        if len(feedback.mistakes) > 1:
            cause = f" Several mistakes give yours: {listed(feedback.mistakes)}."
        block = wrapped(f"✗ The answer is {exercise.value(exercise.record.new)}.{cause}", width, styles.bad)
    for step in exercise.steps:
        block += wrapped(step, width, styles.text)
    sum_, space, result = block[-1][0].text.rpartition(" ")
    block[-1] = [Segment(sum_ + space, styles.text), Segment(result, styles.chip[Role.WRITE])]
    return block


def _givens(exercise: Exercise, width: int, styles: Styles) -> Block:
    block: Block = [[]]
    for given in exercise.givens:
        if block[-1] and width_of(block[-1]) + cell_len(given) > width:
            block.append([])
        name, _, value = given.rpartition(" = ")
        label = cut(name, width - len(value) - 3)
        block[-1] += [Segment(f"{label} = ", styles.dim), Segment(value + " " * GAP, styles.bold)]
    return block


def _with_points_aligned(table: list[list[str]]) -> list[list[str]]:
    """Every number with as many decimals as the longest, unless some have an exponent."""
    heading, *lines = table
    numbers = [text for _, *texts in lines for text in texts]
    if any("e" in text for text in numbers):
        return table
    decimals = max(len(text.partition(".")[2]) for text in numbers)
    return [
        heading,
        *([label, *(f"{Decimal(text):.{decimals}f}" for text in texts)] for label, *texts in lines),
    ]


def _table(table: list[list[str]], width: int, styles: Styles) -> Iterator[Line]:
    """Columns that do not fit go into another table below."""
    labels, *columns = zip(*table, strict=True)
    label_width = max(map(cell_len, labels))
    parts: list[list[list[str]]] = [[]]
    for column in columns:
        each_width = min(max(map(cell_len, column)), width - label_width - GAP)
        if label_width + sum(cell_len(each[0]) for each in parts[-1]) + each_width + GAP > width:
            parts.append([])
        parts[-1].append([right(cut(text, each_width), each_width + GAP) for text in column])
    for part in parts:
        for index, label in enumerate(labels):
            cells = "".join(column[index] for column in part)
            style = styles.bold if index else styles.dim
            yield [Segment(label.ljust(label_width), styles.dim), Segment(cells, style)]
