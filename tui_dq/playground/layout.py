"""Which of the playground's panels are seen, how tall each is, and what each draws."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tui_dq.drawing.card.card import CARD_GAP, CARD_WIDTH, SENTENCE_LINES, CardForm
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import MARGIN, Block, side_by_side, wrapped
from tui_dq.playground.controller import Snapshot
from tui_dq.playground.panels.bars import draw_explanation, draw_status, draw_timeline
from tui_dq.playground.panels.inspector import draw_inspector, inspector_height
from tui_dq.playground.panels.log import HEADING_LINES, draw_log
from tui_dq.playground.panels.split import draw_split
from tui_dq.playground.panels.welcome import draw_welcome
from tui_dq.playground.scene import Scene, Tab

SHORTEST_MAPS = 9
CARD_BESIDE_WORLD = 50  # columns
MAPS_BEFORE_MORE_CARDS = 12  # the lines that the maps keep before a second row of cards is added
BAR_LINES = 3  # the status line, the timeline and the footer
GAP_LINES = 3  # on a tall screen: above the maps, and above and below the cards
HEIGHT_FOR_GAP_BELOW, HEIGHT_FOR_GAPS, HEIGHT_FOR_ROOMY_CARDS = 30, 34, 44


class CardGrid(Struct, frozen=True):
    learners: int
    across: int
    down: int

    @classmethod
    def fitting(cls, learners: int, card_height: int, width: int, height: int) -> "CardGrid":
        """In a space that the maps share. There is always one row of cards."""
        across = max(1, min(learners, (width + CARD_GAP) // (CARD_WIDTH + CARD_GAP)))
        down = max(1, min(-(-learners // across), (height - MAPS_BEFORE_MORE_CARDS) // card_height))
        return cls(learners, min(across, -(-learners // down)), down)

    @property
    def cards(self) -> int:
        return min(self.learners, self.across * self.down)

    def pages(self) -> list[range]:
        learners, cards = self.learners, self.cards
        firsts = [min(first, learners - cards) for first in range(0, learners, cards)]
        return [range(first, first + cards) for first in firsts]

    def page_of(self, learner: int) -> int:
        """The first page that has this learner's card."""
        return next(index for index, page in enumerate(self.pages()) if learner in page)


class CardPlan(Struct, frozen=True):
    """What form the update cards take on a screen, and how many fit."""

    form: CardForm
    grid: CardGrid
    caption_height: int
    has_gaps: bool
    has_gap_below: bool  # between the cards and the timeline
    above_cards: int  # the lines that are left for the maps


@lru_cache(maxsize=16)
def plan_cards(
    learners: int, width: int, height: int, caption_height: int, form: CardForm, is_slow: bool
) -> CardPlan:
    """Blank lines come only where they push no card off the screen. Slow mode keeps the same cards."""
    if caption_height:
        height -= caption_height - 2  # It takes the place of the timeline and the footer.
    inner, room = width - 2 * MARGIN, height - BAR_LINES
    grid = CardGrid.fitting(learners, form.height, inner, room)
    has_gaps = (
        height >= HEIGHT_FOR_GAPS and CardGrid.fitting(learners, form.height, inner, room - GAP_LINES) == grid
    )
    if height >= HEIGHT_FOR_ROOMY_CARDS and grid.down == 1:
        form = replace(form, is_roomy=True)
    form = replace(form, narrates=is_slow)
    # Slow mode's sentence takes the gap below the cards first.
    has_gap_below = not is_slow and (has_gaps or (height >= HEIGHT_FOR_GAP_BELOW and not caption_height))
    room -= grid.down * form.height + (GAP_LINES - 1) * has_gaps + has_gap_below
    return CardPlan(form, grid, caption_height, has_gaps, has_gap_below, room)


class Detail(Enum):
    """What is asked for beside the maps, or on a narrow screen in their place."""

    NONE = "all"
    LOG = "log"
    SPLIT = "split"
    CURVES = "curves"  # above the updates; no key chooses this


Subject = Literal["exhibit", "maps", "update", "curves", "table", "split", "log"]


class Focus(NamedTuple):
    """Narrows the playground to one subject, until a key asks for more. The defaults show everything."""

    subject: Subject | None = None
    only_learner: int | None = None
    numbers_learners: bool = False  # whether each learner's name follows its number

    def widened(self) -> "Focus":
        return Focus(numbers_learners=self.numbers_learners)

    def shown(self, learners: int) -> range | None:
        """Which of so many learners are shown, or None if that depends on how many cards fit."""
        if self.only_learner is not None:
            return range(self.only_learner, self.only_learner + 1)
        return None if self.subject in (None, "update") else range(learners)


class Presentation(NamedTuple):
    """Panels that are drawn by code outside the playground."""

    # In place of the timeline and the keys, and as tall as its drawing. It is given the screen's size.
    caption: Callable[[int, int, Styles], Block]
    exhibit: Callable[[Scene, int, int], Block]  # in place of the main area, or beside a lone card
    always_exhibits: bool = False  # whatever the subject
    status: Callable[[int, Styles], Block] | None = None  # in place of the status line
    shows_rows_early: bool = False  # as in `Scene`


class Content(NamedTuple):
    """What the panels show in one frame."""

    snapshot: Snapshot
    scene: Scene
    plan: CardPlan
    tab: Tab
    detail: Detail
    action: int | None  # the inspected one
    presentation: Presentation | None
    subject: Subject | None
    screen_height: int


def _status(content: Content, width: int, _: int) -> Block:
    scene, state = content.scene, content.snapshot.state
    if content.presentation and content.presentation.status:
        return content.presentation.status(width, scene.styles)
    if scene.is_focused and state.startswith("paused"):
        state = "paused"  # without the speed
    return draw_status(scene, state, content.tab, content.plan.grid.cards, width)


def _notice(content: Content, width: int, height: int) -> Block:
    return wrapped(content.snapshot.notice, max(width, 2), content.scene.styles.warning)[:height]


def _standings(content: Content, width: int, _: int) -> Block:
    from tui_dq.playground.panels.progress import draw_standings

    return draw_standings(content.scene, width)


def _curves(content: Content, width: int, height: int) -> Block:
    from tui_dq.playground.panels.progress import draw_curves

    return draw_curves(content.scene, width, height)


def _updates(content: Content, width: int, height: int) -> Block:
    scene, plan = content.scene, content.plan
    if scene.run.step == 0 and not scene.run.records:
        return draw_welcome(scene, width, height)
    from tui_dq.playground.panels.updates import draw_sentences, draw_updates

    if content.tab is Tab.TABLE and content.subject is None and height < plan.grid.down * plan.form.height:
        return draw_sentences(scene, width)
    if content.subject == "update" and plan.grid.learners == 1 and plan.above_cards < SHORTEST_MAPS:
        beside = width - CARD_BESIDE_WORLD - CARD_GAP  # The maps have no room above, so the world goes here.
        card = draw_updates(scene, plan.form, 1, CARD_BESIDE_WORLD)
        return side_by_side(_exhibit(content, beside, height), beside + CARD_GAP, card, scene.styles)
    return draw_updates(scene, plan.form, plan.grid.across, width)


def _timeline(content: Content, width: int, _: int) -> Block:
    return draw_timeline(content.scene.run, content.tab, width, content.scene.styles)


def _caption(content: Content, width: int, _: int) -> Block:
    if content.presentation is None:
        return []
    return content.presentation.caption(width, content.screen_height, content.scene.styles)


def _exhibit(content: Content, width: int, height: int) -> Block:
    return content.presentation.exhibit(content.scene, width, height) if content.presentation else []


# By the panel's name. The view draws the maps, the table and the explanation, which need its state.
DRAWERS: dict[str, Callable[[Content, int, int], Block]] = {
    "status": _status,
    "notice": _notice,
    "standings": _standings,
    "curves": _curves,
    "inspector": lambda content, width, height: draw_inspector(content.scene, content.action, width, height),
    "split": lambda content, width, height: draw_split(content.scene, width, height),
    "log": lambda content, width, height: draw_log(content.scene, width, height),
    "updates": _updates,
    "timeline": _timeline,
    "caption": _caption,
    "exhibit": _exhibit,
}


NOTICE_LINES, EXPLANATION_LINES, SPLIT_LINES = 4, 3, 13
WIDTH_FOR_DETAILS = 120  # The log or the split then fits beside the maps.
Heights = dict[str, int | None]  # by the panel's name; None takes what is left


def panel_heights(content: Content, width: int, explanation: str | None) -> Heights:
    plan, presentation = content.plan, content.presentation
    heights: Heights = {"status": 1}
    heights |= {"caption": plan.caption_height} if presentation else {"timeline": 1}
    if content.subject == "exhibit" or (presentation and presentation.always_exhibits):
        return heights | {"exhibit": None}
    room, inner = plan.above_cards, width - 2 * MARGIN
    if content.snapshot.notice:
        notice = min(len(DRAWERS["notice"](content, inner, NOTICE_LINES)), max(room // 2, 1))
        heights["notice"] = notice
        room -= notice
    if explanation is not None:
        lines = max(len(draw_explanation(explanation, inner, content.scene.styles)), EXPLANATION_LINES)
        heights["explanation"] = lines
        room -= lines
    if content.tab is Tab.CURVES:
        standings = len(DRAWERS["standings"](content, inner, room))
        return heights | {"standings": standings if plan.has_gaps else standings + 1, "curves": None}
    cards_height = plan.grid.down * plan.form.height + min(plan.above_cards, 0)  # A tall caption cuts them.
    cards_height = max(cards_height, 0)
    if content.subject == "update":
        return heights | {"updates": cards_height} | ({"maps": None} if room >= SHORTEST_MAPS else {})
    if content.subject is not None:
        return heights | {content.subject: None}
    if content.tab is Tab.TABLE:
        from tui_dq.playground.panels.table import leaves_room_for_cards

        if leaves_room_for_cards(content.scene, inner, room):
            heights["updates"] = cards_height
        elif plan.form.narrates and content.scene.run.records:
            heights["updates"] = min(SENTENCE_LINES * len(content.scene.shown), cards_height - 1)
        return heights | {"table": None}
    if content.tab is Tab.UPDATE:
        heights["updates"] = cards_height
    else:
        room += cards_height
    return heights | _top_heights(content, width, room) if room > 2 else heights


def _top_heights(content: Content, width: int, room: int) -> Heights:
    """The maps and the details. The log fills what an inspector or a split leaves of their column."""
    detail = content.detail
    details: Heights = {}
    if content.scene.cursor is not None:
        details["inspector"] = inspector_height(content.scene) + 1
    if detail is Detail.SPLIT:
        details["split"] = SPLIT_LINES
    is_alone = detail in (Detail.LOG, Detail.SPLIT) and width < WIDTH_FOR_DETAILS
    spare = room - sum(filter(None, details.values()))
    if is_alone or spare < 2 * HEADING_LINES + 1:
        details = dict.fromkeys(details)
    if detail is Detail.LOG or any(details.values()):
        details["log"] = None
    if is_alone:
        return details
    return details | {"curves" if detail is Detail.CURVES else "maps": None}
