"""Each target's error against Q*, split into three parts that add up to it."""

from functools import partial

from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.text import Block, Line, cut, heading, right, space, width_of, wrapped
from tui_dq.playground.scene import Scene
from tui_dq.runs.narration import Phase
from tui_dq.support.words import compact

PARTS = {
    "luck": "of the reward and next cell",
    "selection": "cost of not picking the best",
    "lookup": "error of the value looked up",
    "total": "the target less its true value",
}
LABEL_WIDTH, COLUMN_WIDTH = 9, 7


def draw_split(scene: Scene, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    title = heading("Target minus Q*", width, styles)
    if run.solution is None or not run.records:
        return [
            title,
            *wrapped("It is split here, from step 1." if run.solution else scene.no_truth, width, styles.dim),
        ]
    fitting = max((width - LABEL_WIDTH) // (2 * COLUMN_WIDTH), 1)
    learners = range(len(run.learners)) if len(run.learners) <= fitting else scene.shown[:fitting]
    column = min((width - LABEL_WIDTH) // (2 * len(learners)), COLUMN_WIDTH + 2)
    names: Line = [space(LABEL_WIDTH, styles)]
    kinds: Line = [space(LABEL_WIDTH, styles)]
    rows: Block = [
        [Segment(part.ljust(LABEL_WIDTH), styles.bold if part == "total" else styles.dim)] for part in PARTS
    ]
    for learner in learners:
        name = scene.name(learner, is_short=True)
        names.append(
            Segment(right(cut(name, 2 * column - 1), 2 * column), styles.learner(learner, bold=True))
        )
        kinds.append(Segment("now".rjust(column) + "mean".rjust(column), styles.dim))
        now, mean = run.records[learner].split(run.solution), run.mean_split(learner)
        for part, row, latest, average in zip(PARTS, rows, (*now, sum(now)), (*mean, sum(mean)), strict=True):
            texts = _as_text(latest) if scene.reached >= Phase.EVALUATE else "", _as_text(average)
            for text, is_mean in zip(texts, (False, True), strict=True):
                row.append(space(column - len(text), styles))
                if text:
                    style = styles.learner(learner, bold=True) if is_mean else styles.text
                    row.append(
                        figure(text, style, partial(explanations.part_of_error, name, part, text, is_mean))
                    )
    # A lesson on a small screen leaves no line for the title, and perhaps none for the total.
    top = [title, names, kinds] if height > len(rows) + 2 else [names, kinds]
    rows = rows[: max(height - len(top), 1)]
    if width_of(rows[0]) + 2 + max(map(len, PARTS.values())) <= width:
        return [
            *top,
            *(
                [*row, Segment(f"  {words}", styles.dim)]
                for row, words in zip(rows, PARTS.values(), strict=False)
            ),
        ]
    notes = [line for part, words in PARTS.items() for line in wrapped(f"{part}: {words}", width, styles.dim)]
    table = [*top, *rows]
    with_notes = [*table, [], *notes]
    return with_notes if len(with_notes) <= height else table


def _as_text(value: float) -> str:
    return compact(value if abs(value) > 1e-12 else 0.0, COLUMN_WIDTH - 1)
