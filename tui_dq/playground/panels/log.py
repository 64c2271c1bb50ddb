"""The latest updates, newest first; and each target's error against Q*, in three parts that add up."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.text import Block, Line, cut, heading, right, space, width_of, wrapped
from tui_dq.runs.narration import Phase
from tui_dq.runs.record import Record
from tui_dq.runs.replay import RECORDED
from tui_dq.support.words import compact, number, place, signed

HEADING_LINES = 2
LONGEST_NAME = 18
EXPLAINED: dict[str, Callable[[Record], str]] = {
    "reward": explanations.reward,
    "lookup": explanations.lookup,
    "old": explanations.old_value,
    "new": explanations.new_value,
}


def logged(scene: Scene, height: int) -> list[tuple[int, Record]]:
    """The learner and record of each line under the headings."""
    steps = islice(reversed(scene.run.recent), int(scene.reached < Phase.WRITE), RECORDED)
    lines = (line for records in steps for line in enumerate(records))
    return list(islice(lines, max(height - HEADING_LINES, 0)))


def draw_log(scene: Scene, width: int, height: int) -> Block:
    styles, lines = scene.styles, logged(scene, height)
    if not lines:
        return [heading("Log", width, styles), [Segment("Updates will be listed here.", styles.dim)]]
    records = [record for _, record in lines]
    columns = {
        "step": [f"{record.step:,}" for record in records],
        "learner": [cut(scene.name(learner, is_short=True), LONGEST_NAME) for learner, _ in lines],
        "table": [record.updated for record in records],
        "cell": [place(record.state) for record in records],
        "action": [cut(record.action, 12) for record in records],
        "reward": [signed(record.reward) for record in records],
        "lookup": [number(record.looked_up) if record.lookup else "end" for record in records],
        "old": [number(record.update.old) for record in records],
        "new": [number(record.update.new) for record in records],
    }
    widths = {name: max(len(name), *map(cell_len, texts)) for name, texts in columns.items()}
    for name in ("lookup", "old", "table", "reward", "action"):
        if sum(widths.values()) + len(widths) - 1 > width:
            del widths[name]
    gap = " " * (2 if sum(widths.values()) + 2 * len(widths) - 2 <= width else 1)

    def aligned(name: str, text: str) -> str:
        return (set_cell_size if name in ("learner", "table", "cell", "action") else right)(
            text, widths[name]
        )

    block = [
        heading("Log", width, styles),
        [Segment(gap.join(aligned(name, name) for name in widths), styles.dim)],
    ]
    for row, (learner, record) in enumerate(lines):
        step, who, *rest = (aligned(name, columns[name][row]) for name in widths)
        line: Line = [Segment(step + gap, styles.dim), Segment(who, styles.learner(learner))]
        if record.step != records[0].step:
            block.append([*line, Segment(gap + gap.join(rest), styles.dim)])
            continue
        # Only the newest step has figures, so that / does not have hundreds to go through.
        for name, text in zip(list(widths)[2:], rest, strict=True):
            if name in EXPLAINED:
                shown = columns[name][row]
                explain = partial(_explain, scene, learner, name, record)
                line += [
                    space(len(gap) + len(text) - len(shown), styles),
                    figure(shown, styles.text, explain),
                ]
            else:
                line.append(Segment(gap + text, styles.text))
        block.append(line)
    return block


def _explain(scene: Scene, learner: int, column: str, record: Record) -> str:
    return f"{scene.name(learner)}, step {record.step:,}: {EXPLAINED[column](record)}"


PARTS = {
    "luck": "of the reward and next cell",
    "selection": "cost of not picking the best",
    "lookup": "error of the value looked up",
    "total": "the target less its true value",
}
LABEL, COLUMN = 9, 7


def draw_split(scene: Scene, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    title = heading("Target minus Q*", width, styles)
    if run.solution is None or not run.records:
        return [
            title,
            *wrapped("It is split here, from step 1." if run.solution else scene.no_truth, width, styles.dim),
        ]
    fitting = max((width - LABEL) // (2 * COLUMN), 1)
    learners = range(len(run.learners)) if len(run.learners) <= fitting else scene.shown[:fitting]
    column = min((width - LABEL) // (2 * len(learners)), COLUMN + 2)
    names: Line = [space(LABEL, styles)]
    kinds: Line = [space(LABEL, styles)]
    rows: Block = [
        [Segment(part.ljust(LABEL), styles.bold if part == "total" else styles.dim)] for part in PARTS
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
    return compact(value if abs(value) > 1e-12 else 0.0, COLUMN - 1)
