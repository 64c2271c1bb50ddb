"""The panel of updates: a card for each learner."""

from tui_dq.drawing.card.card import CARD_GAP, Card, CardForm
from tui_dq.drawing.text import (
    Block,
    beside,
    heading,
    side_by_side,
    space,
    wrapped,
)
from tui_dq.playground.panels.progress import standing
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.narration import Phase, sentence
from tui_dq.runs.record import Record

ROOMY_CARD, WIDEST_CARD, WIDTH_FOR_NARRATION = 50, 56, 78


def draw_updates(scene: Scene, form: CardForm, across: int, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    if not run.records:
        return []
    each_width = (width + CARD_GAP) // across - CARD_GAP
    if scene.is_focused:
        each_width = min(each_width, WIDEST_CARD)
    margin = space((width + CARD_GAP - across * (each_width + CARD_GAP)) // 2, styles)
    is_brief = len(scene.shown) > across * (height // form.height)
    has_narration = each_width >= WIDTH_FOR_NARRATION and not is_brief and not scene.is_focused
    card_width = min(each_width * 5 // 9, WIDEST_CARD) if has_narration else each_width
    if across > 1 and each_width > ROOMY_CARD and not has_narration:
        card_width -= CARD_GAP
    solution = None if scene.is_focused and scene.map_layer is not MapLayer.TRUTH else run.solution
    mentions_coin = not scene.is_focused or any(run.learners[each].tables > 1 for each in scene.shown)

    def draw_card(learner: int) -> Block:
        record = run.records[learner]
        card = Card(record, learner, solution, card_width, styles, scene.name(learner), mentions_coin)
        if is_brief:
            return card.draw_brief()
        figures = [] if scene.is_focused else standing(scene, learner, card_width, form.is_roomy)
        block = card.draw(scene.phase, run.tosses(learner), figures, form, scene.shows_rows_early)
        if not has_narration:
            return block
        words = _narration(record, scene, each_width - card_width - 2 * CARD_GAP - 1, form.height)
        return side_by_side(block, card_width + CARD_GAP + 1, words, styles)

    cards = [draw_card(learner) for learner in scene.shown]
    rows = (
        beside(cards[first : first + across], each_width, CARD_GAP, styles)
        for first in range(0, len(cards), across)
    )
    return [[margin, *line] if margin.text else line for row in rows for line in row]


def _narration(record: Record, scene: Scene, width: int, height: int) -> Block:
    """The phases so far in words, spaced out if they fit so."""
    styles, phases = scene.styles, [phase for phase in Phase if phase <= scene.reached]
    paragraphs = [wrapped(sentence(record, phase), width, styles.dim) for phase in phases]
    gap: Block = [[]] if sum(map(len, paragraphs)) + len(paragraphs) <= height else []
    block = [heading("In words", width, styles)]
    for paragraph in paragraphs:
        if len(block) + len(paragraph) <= height:
            block += paragraph + gap
    return block[:height]
