"""The log: the latest updates, newest first."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.figures import figure
from tui_dq.drawing.text import Block, Line, cut, heading, right, space
from tui_dq.playground.scene import Scene
from tui_dq.runs.narration import Phase
from tui_dq.runs.record import Record
from tui_dq.runs.replay import RECORDED
from tui_dq.support.words import number, place, signed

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
