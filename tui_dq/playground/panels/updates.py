"""The panel of updates: a card for each learner."""

from rich.segment import Segment

from tui_dq.drawing.card.card import CARD_GAP, SENTENCE_LINES, Card, CardForm, narrated
from tui_dq.drawing.text import Block, beside, fit, padded, space
from tui_dq.playground.panels.progress import standing
from tui_dq.playground.scene import Scene

WIDEST_CARD, NAME_WIDTH = 56, 18


def draw_updates(scene: Scene, form: CardForm, across: int, width: int) -> Block:
    run, styles = scene.run, scene.styles
    if not run.records:
        return []
    each_width = (width + CARD_GAP) // across - CARD_GAP
    card_width = min(each_width, WIDEST_CARD)
    indent = space((each_width - card_width) // 2, styles)
    mentions_coin = not scene.is_focused or any(run.learners[each].tables > 1 for each in scene.shown)

    def draw_card(learner: int) -> Block:
        record = run.records[learner]
        card = Card(record, learner, run.solution, card_width, styles, scene.name(learner), mentions_coin)
        figures = standing(scene, learner, card_width) if form.has_standing else []
        block = card.draw(scene.phase, run.tosses(learner), figures, form, scene.shows_rows_early)
        return [[indent, *line] for line in block]

    cards = [draw_card(learner) for learner in scene.shown]
    rows = (
        beside(cards[first : first + across], each_width, CARD_GAP, styles)
        for first in range(0, len(cards), across)
    )
    return [line for row in rows for line in row]


def draw_sentences(scene: Scene, width: int) -> Block:
    """Slow mode's sentence for each learner, where there is no room for cards."""
    if scene.phase is None or not scene.run.records:
        return []
    styles, block = scene.styles, Block()
    for learner in scene.shown:
        name = [Segment(scene.name(learner), styles.learner(learner, bold=True))]
        words = narrated(scene.run.records[learner], scene.phase, width - NAME_WIDTH - 1, styles)
        for index, line in enumerate(padded(words, SENTENCE_LINES)):
            block.append([*fit([] if index else name, NAME_WIDTH, styles), space(1, styles), *line])
    return block
