"""The panel of updates: a card for each learner, or at step 0 a welcome."""

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.card import Card, CardForm
from tui_dq.drawing.progress import standing
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.text import (
    Block,
    beside,
    cut,
    heading,
    padded,
    side_by_side,
    space,
    width_of,
    wrapped,
)
from tui_dq.formatting import number
from tui_dq.runs.record import Record
from tui_dq.text.narration import Phase, sentence

CARD_GAP = 2
ROOMY_CARD, WIDEST_CARD, WIDTH_FOR_STORY = 50, 56, 78
MOST_LISTED = 4
NARROWEST_SUMMARY, WIDEST_TEXT = 20, 118
WELCOME_LINES = 6  # besides the level's description and the learners
COIN = "With two or more tables, a coin gives them their roles at each step."
HINTS = (
    {"space": "makes one update", "s": "takes it slowly", "p": "plays", "l": "picks a level"},
    {"1 2 3": "change the view", "/": "or a click explains a number"},
    {"L": "starts six short guided lessons"},
)


def draw_updates(scene: Scene, form: CardForm, across: int, width: int, height: int) -> Block:
    run, styles = scene.run, scene.styles
    if not run.records:
        return [] if run.step else _welcome(scene, width, height)
    each_width = (width + CARD_GAP) // across - CARD_GAP
    is_brief = len(scene.shown) > across * (height // form.height)
    has_story = each_width >= WIDTH_FOR_STORY and not is_brief
    card_width = min(each_width * 5 // 9, WIDEST_CARD) if has_story else each_width
    if across > 1 and each_width > ROOMY_CARD and not has_story:
        card_width -= CARD_GAP

    def draw_card(learner: int) -> Block:
        record = run.records[learner]
        card = Card(record, learner, run.solution, card_width, styles, scene.name(learner))
        if is_brief:
            return card.draw_brief()
        figures = standing(scene, learner, card_width, form.is_roomy)
        block = card.draw(scene.phase, run.tosses(learner), figures, form, scene.is_asking)
        if not has_story:
            return block
        story = _story(record, scene, each_width - card_width - 2 * CARD_GAP - 1, form.height)
        return side_by_side(block, card_width + CARD_GAP + 1, story, styles)

    cards = [draw_card(learner) for learner in scene.shown]
    rows = (
        beside(cards[first : first + across], each_width, CARD_GAP, styles)
        for first in range(0, len(cards), across)
    )
    return [line for row in rows for line in row]


def _story(record: Record, scene: Scene, width: int, height: int) -> Block:
    """The phases so far in words, spaced out if they fit so."""
    styles, phases = scene.styles, [phase for phase in Phase if phase <= scene.reached]
    paragraphs = [wrapped(sentence(record, phase), width, styles.dim) for phase in phases]
    gap: Block = [[]] if sum(map(len, paragraphs)) + len(paragraphs) <= height else []
    block = [heading("In words", width, styles)]
    for paragraph in paragraphs:
        if len(block) + len(paragraph) <= height:
            block += paragraph + gap
    return block[:height]


def _welcome(scene: Scene, width: int, height: int) -> Block:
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
    for hints in () if scene.is_guided else HINTS:
        keys.append([])
        for key, words in hints.items():
            keys[-1] += [Segment(key, styles.key), Segment(f" {words}   ", styles.text)]
    about = wrapped(level.about, min(width, WIDEST_TEXT), styles.text) if level.about else []
    if run.solution is None:
        about += wrapped(scene.no_truth, width, styles.warning if scene.problem else styles.dim)
    room = height - len(learners) - WELCOME_LINES
    return padded(
        [heading(level.name, width, styles, truth), *about[:room], [], *learners, [], *keys], height
    )
