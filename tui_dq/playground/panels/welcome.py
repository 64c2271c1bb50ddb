"""What takes the place of the update cards at step 0: the level, the learners and two ways to begin."""

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.text import Block, cut, heading, padded, wrapped
from tui_dq.playground.scene import Scene
from tui_dq.support.words import number

MOST_LISTED, WIDEST_TEXT = 4, 118


def draw_welcome(scene: Scene, width: int, height: int) -> Block:
    run, styles, level = scene.run, scene.styles, scene.run.world.level
    truth = f"the start is truly worth {number(run.solution.start_value)}" if run.solution else ""
    about = wrapped(level.about, min(width, WIDEST_TEXT), styles.text) if level.about else []
    if run.solution is None:
        about += wrapped(scene.no_truth, width, styles.warning if scene.problem else styles.dim)
    hints: Block = [
        [
            Segment("Press ", styles.text),
            Segment("space", styles.key),
            Segment(" to make one update.", styles.text),
        ],
        [
            Segment("New to Q-learning? Press ", styles.text),
            Segment("L", styles.key),
            Segment(" for lesson 0, which starts from nothing.", styles.text),
        ],
    ]
    below = [] if scene.hides_hints else [[], *hints]
    above = [heading(level.name, width, styles, truth), *about][: height - len(below)]
    learners = _learners(scene, width)
    if len(above) + len(learners) + len(below) < height:
        above += [[], *learners]
    return padded([*above, *below], height)


def _learners(scene: Scene, width: int) -> Block:
    """Each learner's name, and what its rule does."""
    styles, listed = scene.styles, scene.run.learners[:MOST_LISTED]
    names = [cut(scene.name(index), width // 2) for index in range(len(listed))]
    longest = max(map(cell_len, names)) + 2
    block: Block = []
    for index, (name, learner) in enumerate(zip(names, listed, strict=True)):
        for row, line in enumerate(wrapped(learner.rule.summary, width - longest, styles.dim)):
            block.append(
                [
                    Segment(set_cell_size("" if row else name, longest), styles.learner(index, bold=True)),
                    *line,
                ]
            )
    return block
