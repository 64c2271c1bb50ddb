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
from tui_dq.playground.scene import Scene
from tui_dq.runs.narration import Phase, sentence
from tui_dq.runs.record import Record

WIDEST_CARD, WIDTH_FOR_NARRATION = 56, 90


def draw_updates(scene: Scene, form: CardForm, across: int, width: int) -> Block:
    run, styles = scene.run, scene.styles
    if not run.records:
        return []
    each_width = (width + CARD_GAP) // across - CARD_GAP
    if scene.is_focused:
        each_width = min(each_width, WIDEST_CARD)
    margin = space((width + CARD_GAP - across * (each_width + CARD_GAP)) // 2, styles)
    has_narration = each_width >= WIDTH_FOR_NARRATION and not scene.is_focused
    card_width = min(each_width, WIDEST_CARD)
    mentions_coin = not scene.is_focused or any(run.learners[each].tables > 1 for each in scene.shown)

    def draw_card(learner: int) -> Block:
        record = run.records[learner]
        card = Card(record, learner, run.solution, card_width, styles, scene.name(learner), mentions_coin)
        figures = standing(scene, learner, card_width) if form.has_standing else []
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
