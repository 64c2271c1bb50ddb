"""The panel of updates: a card for each learner, or at step 0 a welcome."""

from collections.abc import Sequence

from rich.segment import Segment

from tui_dq.drawing.card import CARD_HEIGHT, Card
from tui_dq.drawing.progress import standing
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.text import Block, Line, badge, beside, heading, padded, space, width_of, wrapped
from tui_dq.formatting import number

CARD_GAP = 2
MOST_LISTED = 4
NARROWEST_SUMMARY = 20
WELCOME_LINES = 5  # besides the level's description and the learners


def draw_updates(scene: Scene, worths: Sequence[float | None], across: int, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    if not run.records:
        return [] if run.step else _welcome(scene, width, height)
    card_width = (width + CARD_GAP) // across - CARD_GAP
    is_brief = len(scene.shown) > across * (height // CARD_HEIGHT)

    def draw_card(learner: int) -> Block:
        card = Card(run.records[learner], learner, run.solution, card_width, styles)
        if is_brief:
            return card.draw_brief()
        figures = standing(scene, learner, worths[learner], card_width)
        return card.draw(scene.phase, run.tosses(learner), figures, scene.is_slow, scene.is_asking)

    cards = [draw_card(learner) for learner in scene.shown]
    rows = (
        beside(cards[first : first + across], card_width, CARD_GAP, styles)
        for first in range(0, len(cards), across)
    )
    return [line for row in rows for line in row]


def _welcome(scene: Scene, width: int, height: int) -> Block:
    run, styles, level = scene.run, scene.styles, scene.run.world.level
    truth = f"the start is truly worth {number(run.solution.start_value)}" if run.solution else ""
    learners: Block = []
    listed = run.learners[:MOST_LISTED]
    for index, learner in enumerate(listed):
        name = Segment(f" {learner.title}", styles.learner(index, bold=True))
        title = [badge(index, styles), name, space(2, styles)]
        first, *rest = wrapped(
            learner.rule.summary, max(width - width_of(title), NARROWEST_SUMMARY), styles.dim
        )
        learners.append(title + first)
        if len(learners) + len(rest) + len(listed) - index - 1 <= height - WELCOME_LINES:
            learners += [[space(width_of(title), styles), *line] for line in rest]
        elif rest:
            learners[-1] = [*title, Segment(learner.rule.summary, styles.dim)]
    hints: Line = []
    for key, words in (
        ("space", "makes one update"),
        ("s", "takes it slowly"),
        ("p", "plays"),
        ("l", "picks a level"),
    ):
        hints += [Segment(key, styles.key), Segment(f" {words}   ", styles.text)]
    offer = [
        Segment("New to this? ", styles.text),
        Segment("L", styles.key),
        Segment(" starts six short guided lessons.", styles.text),
    ]
    about = wrapped(level.about, width, styles.text) if level.about else []
    if run.solution is None:
        about += wrapped(scene.no_truth, width, styles.warning if scene.problem else styles.dim)
    room = height - len(learners) - WELCOME_LINES
    keys = [] if scene.is_guided else [hints, offer]
    return padded(
        [heading(level.name, width, styles, truth), *about[:room], [], *learners, [], *keys], height
    )
