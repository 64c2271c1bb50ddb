"""What takes the place of the update cards at step 0: the level, the learners and the first keys."""

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.scene import Scene
from tui_dq.drawing.styles import Role
from tui_dq.drawing.text import Block, cut, heading, padded, space, width_of, wrapped
from tui_dq.formatting import number

MOST_LISTED = 4
NARROWEST_SUMMARY, WIDEST_TEXT = 20, 118
WELCOME_LINES = 6  # besides the level's description and the learners
COIN = "With two or more tables, a coin gives them their roles at each step."
ROLE_MEANINGS = {
    Role.SELECT: "will mark the action selected at the next cell,",
    Role.EVALUATE: "the value looked up for it,",
    Role.WRITE: "and the value written for the action just taken.",
}
HINTS = (
    {"space": "makes one update", "s": "takes it slowly", "p": "plays", "l": "picks a level"},
    {"1 2 3": "change the view", "/": "or a click explains a number"},
    {"L": "starts a short guided lesson", "e": "edits the level"},
)


def draw_welcome(scene: Scene, width: int, height: int) -> Block:
    run, styles, level = scene.run, scene.styles, scene.run.world.level
    truth = f"the start is truly worth {number(run.solution.start_value)}" if run.solution else ""
    learners: Block = []
    listed = run.learners[:MOST_LISTED]
    names = [cut(scene.name(index), width // 2) for index in range(len(listed))]
    longest = max(map(cell_len, names))
    for index, learner in enumerate(listed):
        title = [Segment(set_cell_size(names[index], longest + 2), styles.learner(index, bold=True))]
        first, *rest = wrapped(
            learner.rule.summary, max(width - width_of(title), NARROWEST_SUMMARY), styles.dim
        )
        learners.append(title + first)
        if len(learners) + len(rest) + len(listed) - index - 1 <= height - WELCOME_LINES:
            learners += [[space(width_of(title), styles), *line] for line in rest]
        elif rest:
            learners[-1] = [*title, Segment(learner.rule.summary, styles.dim)]
    if any(learner.tables > 1 for learner in listed) and len(learners) + 1 < height - WELCOME_LINES - 2:
        learners.append([Segment(COIN, styles.dim)])
    keys: Block = []
    for hints in () if scene.hides_hints else HINTS:
        keys.append([])
        for key, words in hints.items():
            keys[-1] += [Segment(key, styles.key), Segment(f" {words}   ", styles.text)]
    about = wrapped(level.about, min(width, WIDEST_TEXT), styles.text) if level.about else []
    if run.solution is None:
        about += wrapped(scene.no_truth, width, styles.warning if scene.problem else styles.dim)
    room = height - len(learners) - WELCOME_LINES
    block = [heading(level.name, width, styles, truth), *about[:room], [], *learners, [], *keys]
    if len(block) + len(ROLE_MEANINGS) < height:
        block.append([])
        for role, words in ROLE_MEANINGS.items():
            block.append(
                [Segment("1.00".join(role.value), styles.chip[role]), Segment(f" {words}", styles.dim)]
            )
    return padded(block, height)
