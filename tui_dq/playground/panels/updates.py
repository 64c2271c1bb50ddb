"""The panel of updates: a card for each learner, or at step 0 the level, the learners and the first keys."""

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tui_dq.drawing.card.card import CARD_GAP, Card, CardForm
from tui_dq.drawing.styles import Role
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
from tui_dq.playground.panels.progress import standing
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.narration import Phase, sentence
from tui_dq.runs.record import Record
from tui_dq.support.words import number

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
