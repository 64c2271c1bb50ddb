"""The latest updates, newest first."""

from itertools import islice

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.scene import Scene
from tui_dq.drawing.text import Block, cut, heading, right
from tui_dq.formatting import number, place, signed
from tui_dq.runs.record import Record
from tui_dq.runs.replay import RECORDED
from tui_dq.text.narration import Phase

HEADING_LINES = 2
LONGEST_NAME = 18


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
        plain = styles.text if record.step == records[0].step else styles.dim
        block.append(
            [
                Segment(step + gap, styles.dim),
                Segment(who, styles.learner(learner)),
                Segment(gap + gap.join(rest), plain),
            ]
        )
    return block
